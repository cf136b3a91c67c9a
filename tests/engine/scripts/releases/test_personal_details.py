"""The examples are model-written, and the people in them are made up."""

from scriptloom.engine.scripts.releases.personal_details import find_details

PERSONAL = {
    "mail kit.lowe+tea@mail.example.org now": "e-mail address",
    "kit at example dot org": "e-mail address",
    "kit(at)example.org": "e-mail address",
    "results_A3KQ9ZP27XW1LM": "worker’s id",
    "id: 5f8a1c2b9d3e4f6a7b8c9d0e": "worker’s id",
    "student 482913": "worker’s id",
    "ring +44 (0)20 7946 0018": "phone number",
    "Give the keys to Oluwaseun.": "name",
    "thank_oluwaseun": "name",
    "Tom Baker brings the cake": "name",
    "my name is priya": "name",
    "Call Grace": "name",
}
ORDINARY = [
    "Cook the pasta for 8-10 minutes at 350.5 degrees",
    "Mark the punctured area",
    "Wait. Then stir at 2 o'clock",
    "Boil the Water",
    "pour the water",
    "add water",
    "drain the water",
    "appropriately dispose of it",
]


def test_personal_details_are_found_and_ordinary_steps_are_not():
    found = find_details([*PERSONAL, *ORDINARY], worker_ids=["350", "it", "482913"])

    assert {text: {kind for kind, _ in details} for text, details in found.items()} == {
        text: {kind} for text, kind in PERSONAL.items()
    }
