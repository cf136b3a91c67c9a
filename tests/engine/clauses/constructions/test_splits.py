"""Model-written sentences, through the shipped encoder."""

import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom import Construction, InputError, simplify
from scriptloom.engine.clauses.analysis import NOT_ASKED, analyse
from scriptloom.engine.clauses.constructions import (
    appositions,
    concessions,
    coordination,
    scope,
    verb_phrases,
)
from scriptloom.engine.clauses.constructions.splits import rewrite_with
from scriptloom.engine.clauses.rewrite.refusals import QUESTION, RESTRICTIVE
from scriptloom.engine.clauses.rewrite.sentences import SEPARATED
from scriptloom.engine.clauses.values import KINDS, Analysis

SPLITS = {
    "coordination": [
        ("In May, it rains, and in June, it is dry.", "In May, it rains. In June, it is dry."),
        ("Ada sang, but Bob left.", "Ada sang. But Bob left."),
        ("The rain stopped, and we went out.", "The rain stopped. We went out."),
        ("The road was shut, so we took the train.", "The road was shut. So we took the train."),
        ("Ada sang, Bob danced, and Eve played the drums.", "Ada sang. Bob danced. Eve played the drums."),
        ("Wash the rice, and then boil it.", "Wash the rice. Then boil it."),
        ('She called it "a mess," but we liked it.', 'She called it "a mess." But we liked it.'),
        ("The firm grew,[2] but its debts rose.[3]", "The firm grew.[2] But its debts rose.[3]"),
        ("He moved to the U.S., but she stayed.", "He moved to the U.S. But she stayed."),
        ("The firm grew — but its debts rose.", "The firm grew. But its debts rose."),
        ("The firm grew,\nand **its debts** rose.", "The firm grew.\n**Its debts** rose."),
    ],
    "verb-phrase": [
        ("She sold the farm and moved to York.", "She sold the farm. She moved to York."),
        ("He left school, and in 1990 joined the navy.", "He left school. In 1990 he joined the navy."),
        (
            "In 1990 he sold the farm and later moved to York.",
            "In 1990 he sold the farm. He later moved to York.",
        ),
        (
            "Sodium occurs in seawater, but is now made in factories.",
            "Sodium occurs in seawater. But sodium is now made in factories.",
        ),
        ("These are very cheap and can last for years.", "These are very cheap. They can last for years."),
        (
            "The rest stayed at home and kept the shops open.",
            "The rest stayed at home. The rest kept the shops open.",
        ),
        ("We will sell the farm and move to York.", "We will sell the farm. We will move to York."),
        (
            "The workers left the mill but kept their pay.",
            "The workers left the mill. But they kept their pay.",
        ),
        ("The firm bought a mill and hired ten men.", "The firm bought a mill. The firm hired ten men."),
    ],
    "apposition": [
        (
            "Sarah Cole, our finance director, wrote to you last week.",
            "Sarah Cole wrote to you last week. Cole is our finance director.",
        ),
        ("Ada, a nurse from York, sings.", "Ada sings. Ada is a nurse from York."),
        ("In 1850 he married Ada, a poet.", "In 1850 he married Ada. Ada was a poet."),
        ("We flew to Tartu, a city in Estonia.", "We flew to Tartu. Tartu is a city in Estonia."),
    ],
    "where-when": [
        ("She moved to York, where she taught music.", "She moved to York. There she taught music."),
        ("He ruled until 1820, when he died.", "He ruled until 1820. That was when he died."),
        ("York, where she was born, is small.", "York is small. York is where she was born."),
    ],
    "concession": [
        ("Although it rained, we went out.", "It rained. However, we went out."),
        ("Even though it rained, we went out.", "It rained. Even so, we went out."),
        ("Cats hunt alone, whereas wolves hunt in packs.", "Cats hunt alone. However, wolves hunt in packs."),
    ],
    "semicolon": [("The shop closed; nobody minded.", "The shop closed. Nobody minded.")],
}
SEVERAL = "Ada, who lives in Leeds, sold the farm, but Bob, a vet from York, kept the horses; nobody minded."


@pytest.mark.parametrize(
    ("kind", "text", "expected"), [(kind, *pair) for kind, pairs in SPLITS.items() for pair in pairs]
)
def test_a_construction_is_split_only_if_its_kind_is_asked_for(kind, text, expected):
    assert simplify(text, split=kind).simplified == expected
    assert simplify(text, split=set(KINDS) - {kind}).simplified == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("If it rains, the match is off and we stay at home.", scope.CONDITION),
        ("Ask her nicely, and she will help you.", scope.CONDITION),
        ("She said that the firm was sound, but its debts were rising.", scope.REPORTED),
        ("According to the police, he stole the car and drove it to York.", scope.REPORTED),
        ("He never paid the rent and cleaned the flat.", scope.NEGATION),
        ("In winter, bears sleep in dens and eat no food.", scope.SHARED),
        ("In 1950, the mill was closed and the school was opened.", scope.SHARED),
        ("In Spain, the roads were shut, and the schools were closed.", scope.SHARED),
        ("In 1990 he sold the farm and moved to York.", scope.SHARED),
        ("We grow oats and rye and barley is bought in.", coordination.WHICH_AND),
        ("Perhaps the train was late, and she missed the bus.", scope.SHARED),
        ("She not only wrote the book, but she also drew the maps.", scope.PAIRED),
        ("Ada sang, but Bob left?", QUESTION),
        ('"Ada sang, but Bob left."', scope.QUOTATION),
        ("**Ada sang, but Bob left.**", scope.ENCLOSED),
        ("Together with his friends he joined the club and learned to row.", scope.SHARED),
        ("Of the voters, most were old, and many were men.", scope.SHARED),
        ("They signed a deal to end the war, and set the country on a new road.", scope.SUBORDINATE),
        ("He meant the small one; i.e., he chose the van.", scope.NO_STATEMENT),
        ("She bought Tesla Roadster, a sports car.", appositions.TENSE),
        ("In many towns, where parking is banned, the shops are empty.", RESTRICTIVE),
        ("In severe cases, the throat swells, and the patient cannot breathe.", scope.SHARED),
        ("In rare cases, the rash spreads; the skin peels off.", scope.SHARED),
        ("The fee is waived, and the deposit is returned, if you cancel within a week.", scope.CONDITION),
        ("You may cancel the order, and we will refund it, provided that it is unused.", scope.CONDITION),
        ("The mayor reportedly took a bribe, and his deputy hid the money.", scope.REPORTED),
        ("The suspect is believed to have fled to Spain, where he owns a villa.", scope.REPORTED),
        ("He posed as Dr Lane, a surgeon from Leeds.", scope.REPORTED),
        ("Either party may end this agreement and may recover its costs.", verb_phrases.NO_SUBJECT),
        ("We left early so we could catch the train.", coordination.PURPOSE),
        ("Few people read the book and liked the ending.", verb_phrases.NO_SUBJECT),
        ("The two men wrote and directed the film.", verb_phrases.SHARED_WORDS),
        ("Although he was ill, Tom went to work.", concessions.POINTS_AHEAD),
        ("He met Bob, who plays the drums, and left the party.", SEPARATED),
    ],
)
def test_a_split_that_would_change_the_meaning_is_held_back(text, reason):
    (found,) = simplify(text, split="all", threshold=0).constructions

    assert (found.split, found.reason) == (False, reason)


@pytest.mark.parametrize(
    "text",
    [
        "Pay the rent, or you will lose the flat.",
        "She said that Ada sang and Bob left.",
        "We invited Ada, a doctor, and two nurses.",
        "We saw York, England; Cork, Ireland; and Rome.",
        "He runs Acme, a rival of the big shops, such as Bolt.",
        "He also owns the Acme server, a chess server which is a rival to the big servers, such as Bolt.",
        "He was arrested in May and charged with theft.",
        "The door opened, and in walked a man.",
        "Currents isolate the Sargasso Sea, a large body of water, with much salt.",
        "She is caught by Count Orlock (Tom Kirk), the last vampire.",
        "You can leave, when you are ready.",
        "The firm grew and its debts rose, she said.",
    ],
)
def test_what_only_looks_like_a_construction_stays(text):
    assert simplify(text, split="all", threshold=0).simplified == text


def test_a_surname_is_not_used_if_someone_else_in_the_text_has_it():
    sentence = "Margaret Holloway sold the farm and moved to York."

    assert simplify(sentence, split="all").sentences[-1] == "Holloway moved to York."
    both = f"Tom Holloway died in May.\n\nIt was a hard year. {sentence}"
    assert simplify(both, split="all").sentences[-1] == "Margaret Holloway moved to York."


def test_two_causes_of_one_result_stay_together():
    result = simplify("The road was wet, and the car was old, so the trip took all day.", split="all")

    assert result.sentences == ("The road was wet, and the car was old.", "So the trip took all day.")


def test_several_kinds_combine():
    assert simplify(SEVERAL, split="all", threshold=0).sentences == (
        "Ada sold the farm.",
        "Ada lives in Leeds.",
        "But Bob kept the horses.",
        "Bob was a vet from York.",
        "Nobody minded.",
    )


def test_any_subset_is_rewritten_from_what_was_stored():
    (sentence,) = analyse(SEVERAL, kinds="all", threshold=0)
    stored = json.loads(json.dumps([each.to_json() for each in (sentence.analysis, *sentence.constructions)]))
    analysis, found = Analysis.from_json(stored[0]), [Construction.from_json(each) for each in stored[1:]]
    decisions = [clause.decision for clause in sentence.clauses]

    assert (analysis, tuple(found)) == (sentence.analysis, sentence.constructions)
    assert rewrite_with(analysis, decisions, found).text == sentence.simplified
    for size in range(len(found) + 1):
        for chosen in combinations(found, size):
            result = rewrite_with(analysis, [], chosen)
            assert (len(result.sentences), result.failures) == (1 + size, {})


def test_an_analysis_stored_without_a_tree_still_rewrites_its_clauses():
    (sentence,) = analyse("Ada, who lives in Leeds, sings.")
    stored = {name: value for name, value in sentence.analysis.to_json().items() if name != "arcs"}

    result = rewrite_with(Analysis.from_json(stored), [sentence.clauses[0].decision], [])

    assert result.text == "Ada sings. Ada lives in Leeds."


def test_constructions_count_their_offsets_from_the_whole_text():
    (found,) = simplify("Hi. Ada sang, but Bob left.", split="all").constructions

    assert found == Construction("coordination", (14, 17), (14, 26), found.confidence, True, None)


def test_clauses_are_listed_even_if_they_are_not_asked_for():
    result = simplify("Ada, who lives in Leeds, sings.", split="semicolon")

    assert (result.simplified, [each.reason for each in result.clauses]) == (result.text, [NOT_ASKED])


@pytest.mark.parametrize("kinds", ["commas", "", "relative,", []])
def test_an_unknown_kind_is_refused_with_the_known_ones(kinds):
    with pytest.raises(InputError, match="must be all, or some of relative, coordination"):
        simplify("Hello.", split=kinds)


PIECES = [
    "Ada sang",
    " we left York",
    ", a nurse",
    ", but",
    " and",
    " sold it",
    "Although ",
    ", where",
    ", who",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, *',;.()"—*\n']), max_size=10).map("".join))
def test_a_jumble_changes_only_if_something_is_split(text):
    for sentence in analyse(text, kinds="all", threshold=0):
        found = [*sentence.clauses, *sentence.constructions]

        assert (sentence.simplified != sentence.text) == any(each.split for each in found)
        if sentence.analysis:  # A reviewer may overrule any rule.
            assert all(rewrite_with(sentence.analysis, [], sentence.constructions).sentences)
