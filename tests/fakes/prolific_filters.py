"""The fake Prolific's filters, and an invented population to apply them to."""

import random

COUNTRIES = {"0": "United Kingdom", "1": "United States", "2": "Ireland", "3": "Germany", "4": "Iceland"}
# English does not have the id that it has on the live service, so that no client can rely on that.
LANGUAGES = {"3": "German", "7": "English", "19": "Icelandic"}


def _select(name, title, question, choices, data_type="ChoiceID"):
    about = {"filter_id": name, "title": title, "description": "", "question": question}
    return about | {"type": "select", "data_type": data_type} | ({"choices": choices} if choices else {})


def _range(name, title, description, least, most, data_type="integer"):
    about = {"filter_id": name, "title": title, "description": description, "question": None}
    return about | {"type": "range", "data_type": data_type, "min": least, "max": most}


FILTERS = [
    _range("age", "Age", "What is your date of birth?", 18, 100),
    _range("approval_rate", "Approval Rate", "The share of submissions that were approved.", 0, 100),
    _range("approval_numbers", "Number of previous submissions", "Approved ones.", 0, 100_000),
    _range("joined_between", "Joined between", "When they joined.", "2014-01-01", None, "date"),
    _select("current-country-of-residence", "Current Country of Residence", "Where do you live?", COUNTRIES),
    _select("fluent-languages", "Fluent languages", "Which languages are you fluent in?", LANGUAGES),
    _select("previous_studies_blocklist", "Exclude participants of earlier studies", "", None, "StudyID"),
    _select("participant_group_blocklist", "Exclude participant groups", "", None, "ParticipantGroupID"),
    _select("participant_group_allowlist", "Only participant groups", "", None, "ParticipantGroupID"),
    _select("custom_allowlist", "Custom allowlist", "", None, "ParticipantID"),
]
# Anyone whom a test does not describe.
USUAL_PERSON = {
    "age": 30,
    "approval_rate": 99,
    "approval_numbers": 250,
    "joined_between": "2021-03-01",
    "current-country-of-residence": "1",
    "fluent-languages": "7",
}
_chance = random.Random(1)
POPULATION = [
    USUAL_PERSON
    | {
        "age": _chance.randint(18, 80),
        "approval_rate": _chance.randint(88, 100),
        "approval_numbers": _chance.randint(0, 2000),
        "current-country-of-residence": _chance.choices(list(COUNTRIES), (80, 100, 10, 10, 1))[0],
        "fluent-languages": _chance.choices(list(LANGUAGES), (10, 100, 1))[0],
    }
    for _ in range(2000)
]


def fault_in(rule):
    """Why Prolific would refuse this filter, if it would."""
    known = next((item for item in FILTERS if item["filter_id"] == rule["filter_id"]), None)
    if known is None:
        return f"{rule['filter_id']} is not a filter."
    if known["type"] == "select":
        values = rule.get("selected_values")
        if not values or not all(
            isinstance(value, str) and value in known.get("choices", values) for value in values
        ):
            return f"{rule['filter_id']} needs the ids of its choices."
        return None
    bounds = rule.get("selected_range") or {}
    if not bounds or any(type(bound) is not type(known["min"]) for bound in bounds.values()):
        return f"{rule['filter_id']} needs a range of type {known['data_type']}."
    ends = [known["min"], bounds.get("lower"), bounds.get("upper"), known["max"]]
    ends = [end for end in ends if end is not None]
    return None if ends == sorted(ends) else f"{rule['filter_id']} is out of range."


def matches(person, rule):
    """Filters that name ids say nothing about a person's answers, and let everyone pass here."""
    if (answer := person.get(rule["filter_id"])) is None:
        return True
    if bounds := rule.get("selected_range"):
        return bounds.get("lower", answer) <= answer <= bounds.get("upper", answer)
    return answer in rule["selected_values"]
