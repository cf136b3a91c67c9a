"""The demo's stories. They are model-written, and some are about none of its scenarios."""

from scriptloom.coverage.samples import create_sample, start_sample
from scriptloom.platform.models import Project

TITLE = "Small days (model-written stories)"
STORIES = [
    "On Sunday I woke before everyone else and decided on pancakes. I whisked flour, eggs and milk into a "
    "batter while the butter melted in the pan. The first one tore when I flipped it, so the dog got that. "
    "The rest went to the table with syrup.",
    "Halfway to work my back tyre went soft. I turned the bike over, levered the tyre off and pulled out "
    "the inner tube. A puddle showed me where the bubbles came from. I stuck on a patch, pumped the tyre "
    "up again and was only ten minutes late.",
    "My niece had left her boots at our house. I found a box that nearly fitted, padded it with newspaper "
    "and taped it shut. At the post office the clerk weighed the parcel and asked what was inside. I paid "
    "the postage and kept the receipt for its tracking number.",
    "After a week of farm tracks the car was brown to the windows. I hosed off the worst, filled a bucket "
    "with soapy water and sponged it from the roof down. I had just finished drying it when the rain began.",
    "We reached the campsite at dusk and pitched the tent by torchlight. The poles went into the wrong "
    "sleeves twice, and half the pegs bent in the stony ground. It stayed up all night, though, and in the "
    "morning we made pancakes on the little stove.",
    "The children wanted pocket money, so I handed them two sponges and pointed at the car. They soaped "
    "the doors, scrubbed the wheels and rinsed each other more than the bonnet. It came out striped, but I "
    "paid them anyway.",
    "I had put off the dentist for two years. On the way there I dropped a parcel at the post office, "
    "mostly to delay things. She tipped the chair back, counted my teeth and took an X-ray. One small "
    "filling later I was outside again with a numb lip.",
    "Nothing much happened on the last evening of the holiday. We sat on the harbour wall and watched the "
    "light go. Somebody said that we should come back next year, and nobody answered.",
]


def add_stories(project: Project) -> None:
    """One annotator settles a story, since the demo has one member. Its first verdict gives a result."""
    start_sample(create_sample(project, TITLE, STORIES, seed=1, annotators=1))
