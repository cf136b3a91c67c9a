"""Small scripts with no model."""

from collections import defaultdict

from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.values import Esd, Scenario, Step, StepKey

DOUBTFUL = 0.3


def script_of_letters(*esds, **options):
    """Each letter is a step, and equal letters are one event. A capital is a step of low confidence."""
    groups = defaultdict(dict)
    for esd, letters in enumerate(esds):
        for number, letter in enumerate(letters):
            groups[letter.lower()][StepKey(str(esd), number)] = DOUBTFUL if letter.isupper() else 1
    steps = (tuple(Step(number, letter.lower()) for number, letter in enumerate(esd)) for esd in esds)
    scenario = Scenario("tea", tuple(Esd(str(number), some) for number, some in enumerate(steps)))
    return assemble_script(scenario, list(groups.values()), **options)
