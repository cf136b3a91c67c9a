"""The demo's document. Its text is model-written, and its town and people are made up."""

from scriptloom.platform.models import Project
from scriptloom.simplification.documents import add_document
from scriptloom.simplification.models import Document

TITLE = "The ferry at Skerrow (model-written example)"
TEXT = """\
The ferry at Skerrow

For sixty years one small boat has tied the island to the mainland. The ferry, which carries twelve cars, \
leaves at seven each morning. Its captain is Maren Holt, who grew up above the chandlery. Passengers who \
miss it wait until noon.

Last spring the council ordered a survey of the pier, which had begun to lean. The report from the \
engineers, which ran to ninety pages, was blunt. They tested forty timber piles, nine of which were rotten. \
The first plan, which the council rejected in May, would have closed the crossing for a year.

The islanders met in the old net loft, where the school holds its concerts. Tomas Reed, whose bakery \
supplies two mainland hotels, spoke first. He read out a letter from the daughter of the harbour master, \
who now builds bridges in Norway. She proposed a floating ramp, which is cheap, light and quick to build, \
and offered to draw it for nothing. Nobody had expected an answer so soon, which lifted the mood.

Not everyone was won over. “The ramp, which nobody has tested, will not last a winter,” said one fisherman. \
Would the insurers, who had already raised their price, agree to it? The treasurer, a retired teacher from \
Leeds, who distrusts round numbers, asked for a second estimate.

Work began in August. The builders borrowed a barge, on which they stored the steel. Ines Carvalho, who led \
the crew, and who had never worked at sea, finished a week early. The new ramp, which rises with the tide, \
opened on a wet Tuesday. The first car across belonged to the district nurse, who was late for her rounds.

The winter was the roughest in years, but the ramp held. The old pier still stands; the gulls have it to \
themselves. Although the fares rose in January, the boat is fuller than ever.
"""


def add_documents(project: Project) -> list[Document]:
    """The document waits for review once the job that this queues has analysed it."""
    return [add_document(project, TITLE, TEXT)]
