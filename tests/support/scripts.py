"""Small model-written scenarios for the clustering methods."""

from scriptloom.engine.scripts.values import Answer, Esd, GoldStep, Question, Scenario, Step, StepKey

# Each row is one event, and each column one ESD.
TEA_EVENTS = {
    "boil": ["boil water", "Boil the water.", "boil some water in a kettle", "boil the kettle"],
    "cup": ["get a cup", "take a cup", "get a mug", "take out a cup"],
    "bag": ["add a tea bag", "put in the tea bag", "add tea bag", "put a tea bag in"],
    "pour": ["pour the water", "pour water in", "pour the hot water", "pour in the water"],
    "drink": ["drink", "drink the tea", "drink it", "drink your tea"],
}


def scenario_of(*esds, name="tea"):
    """ESDs `a`, `b` and so on, with steps counted from 1."""
    return Scenario(
        name,
        tuple(
            Esd(chr(ord("a") + index), tuple(Step(number, text) for number, text in enumerate(texts, 1)))
            for index, texts in enumerate(esds)
        ),
    )


TEA_ESDS = [list(texts) for texts in zip(*TEA_EVENTS.values(), strict=True)]
TEA = scenario_of(*TEA_ESDS)
TEA_GOLD = [GoldStep("tea", esd, step, event) for esd in "abcd" for step, event in enumerate(TEA_EVENTS, 1)]
TEA_GROUPS = {frozenset(f"{esd}{step}" for esd in "abcd") for step in range(1, 6)}


def key(name):
    """`key("a2")` is step 2 of ESD `a`."""
    return StepKey(name[0], int(name[1:]))


def question(source, target):
    return Question("tea", *key(source), target)


def votes(source, target, *choices):
    """One answer from each of the workers `w0`, `w1` and so on."""
    return [Answer(question(source, target), f"w{n}", str(choice)) for n, choice in enumerate(choices)]


def groups(script):
    return {frozenset(f"{one.esd}{one.step}" for one in event.descriptions) for event in script.events}


def together(script, first, second):
    return any({first, second} <= group for group in groups(script))
