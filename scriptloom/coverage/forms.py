from typing import Any

from django import forms
from django.http import QueryDict

from scriptloom.coverage.samples import MOST_STORIES, USUAL_SIZE
from scriptloom.coverage.verdicts import CENTRAL, TOUCHED, make_verdict
from scriptloom.engine.errors import InputError
from scriptloom.engine.files.limits import MAX_FILE_BYTES
from scriptloom.engine.files.records import clean_name
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.stories import read_stories
from scriptloom.platform.bad_input import read_id
from scriptloom.review.kinds import Verdict

_LONGEST_TITLE = 200
_LARGEST_SEED = 2**31 - 1


class SampleForm(forms.Form):
    upload = forms.FileField(
        required=False,
        label="Choose a file",
        widget=forms.FileInput({"accept": ".txt,.csv,.tsv,.xlsx,.jsonl"}),
        help_text="Text with one story on each line, or a table (.csv, .xlsx, .jsonl) with a column “text”.",
    )
    text = forms.CharField(
        required=False,
        label="Or paste stories",
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line.",
    )
    title = forms.CharField(required=False, max_length=_LONGEST_TITLE, help_text="If empty, the file's name.")
    size = forms.IntegerField(
        label="Stories to draw",
        initial=USUAL_SIZE,
        min_value=1,
        max_value=MOST_STORIES,
        help_text="500 tell coverage to within about 4 points. If there are fewer, all are taken.",
    )
    seed = forms.IntegerField(
        initial=0,
        min_value=0,
        max_value=_LARGEST_SEED,
        help_text="The same file and seed give the same sample.",
    )
    annotators = forms.TypedChoiceField(
        coerce=int,
        choices=[(3, "Three"), (2, "Two"), (1, "One")],
        label="Independent annotators for each story",
        help_text="Each is another member of the project. With one, agreement cannot be measured.",
    )

    def clean(self) -> None:
        if self.errors:
            return
        upload, text = self.cleaned_data["upload"], self.cleaned_data["text"]
        if bool(upload) == bool(text):
            raise forms.ValidationError("Either choose a file or paste stories.")
        try:
            if upload:
                file = SourceFile(upload.name, upload.read(MAX_FILE_BYTES + 1))
            else:
                file = SourceFile("pasted.txt", text.encode())
            self.cleaned_data["stories"] = read_stories(file)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        fallback = upload.name[:_LONGEST_TITLE] if upload else "Pasted stories"
        self.cleaned_data["title"] = self.cleaned_data["title"] or fallback

    def arguments(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("title", "stories", "size", "seed", "annotators")}


def posted_ids(values: list[str]) -> list[int]:
    return [number for number in map(read_id, values) if number is not None]


def posted_verdict(posted: QueryDict) -> Verdict:
    """Each marked scenario comes as `mark-<id>`, and the missing ones as names between semicolons."""
    marks = {name.removeprefix("mark-"): posted[name] for name in posted if name.startswith("mark-")}
    central, touched = (
        posted_ids([each for each in marks if marks[each] == label]) for label in (CENTRAL, TOUCHED)
    )
    names = posted.get("missing", "").split(";")
    return make_verdict(central, touched, filter(None, map(clean_name, names)))
