import random
from dataclasses import replace

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.engine.scripts.corrections import edits
from scriptloom.engine.scripts.corrections.constraints import check_corrections
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits, scenario_of
from scriptloom.engine.scripts.releases import files
from scriptloom.engine.scripts.releases.contents import Contents, renamed, without_texts
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Answer, Corrections, Question
from tests.support.letters import script_of_letters

ESDS = ("abcde", "bdfa", "c", "aceg")


def random_edits(script, chance):
    made = []
    for _ in range(6):
        first, second = chance.sample(apply_edits(script, made).events, 2)
        step = [chance.choice(first.descriptions).key]
        make = chance.choice([edits.merge_events, edits.fix_order, edits.allow_either_order, None])
        try:
            edit = make(first, second) if make else edits.move_steps(step, source=first, target=second)
            apply_edits(script, [*made, edit := replace(edit, esds=("0", "1", "2", "3"))])
        except InputError:
            continue
        made.append(edit)
    return tuple(made)


def test_whatever_is_left_out_the_rest_fits_together_and_survives_its_files():
    script = script_of_letters(*ESDS)
    scenario = scenario_of(script)
    for seed in range(40):
        chance = random.Random(seed)
        pairs = [chance.sample(scenario.esds, 2) for _ in range(12)]
        answers = tuple(
            Answer(
                Question("tea", source.id, chance.choice(source.steps).number, target.id),
                f"w{number}",
                chance.choice(possible_choices([step.number for step in target.steps])),
            )
            for number, (source, target) in enumerate(pairs)
        )
        corrections = Corrections(
            verdicts=((answers[0].question, answers[0].choice),), edits=random_edits(script, chance)
        )
        whole = Contents(scenario, answers, (), corrections, Settings(seed=seed))
        out = set(chance.sample("abcdefg", seed % 4))

        rest = without_texts(whole, step_is_out=out.__contains__, label_is_out=out.__contains__)
        assert out or rest == whole
        rest = renamed(rest, "=thé", {esd.id: f"esd-{esd.id}" for esd in rest.scenario.esds})

        assert {step.text for esd in rest.scenario.esds for step in esd.steps} == set("abcdefg") - out
        assert formats.known_answers(rest.answers, [rest.scenario]).warnings == ()
        check_corrections(rest.scenario, rest.corrections)
        assert {key for edit in rest.corrections.edits for keys in edit.events for key in keys} <= rest.steps
        written = files.input_files([rest], {})
        assert files.read_recipes(lambda name, written=written: SourceFile(name, written[name])) == [
            files.Recipe(rest.scenario, list(rest.answers), rest.corrections, rest.settings)
        ]
