from dataclasses import replace
from typing import Any

from django import forms

from scriptloom.engine.clauses.constructions.kinds import LABELS
from scriptloom.engine.clauses.values import KINDS
from scriptloom.engine.errors import InputError
from scriptloom.engine.files.documents import is_word, looks_like_markdown, read_document
from scriptloom.engine.files.limits import MAX_FILE_BYTES
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import decode
from scriptloom.simplification.documents import LONGEST_TITLE, NewDocument, Plan
from scriptloom.simplification.verdicts import Reason

SUFFIXES = (".txt", ".md", ".docx")


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class _DocumentsField(forms.Field):
    widget = _ManyFiles({"accept": ",".join(SUFFIXES)})

    def to_python(self, value: Any) -> list[NewDocument]:
        documents = []
        try:
            for upload in value or ():
                file = SourceFile(upload.name, upload.read(MAX_FILE_BYTES + 1))
                if file.suffix not in SUFFIXES:
                    raise file.error("only .txt, .md and .docx files can be read; save it as one of those")
                documents.append(_uploaded(file))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return documents


def _uploaded(file: SourceFile) -> NewDocument:
    if is_word(file):
        return NewDocument(file.name, read_document(file), SourceFile("document.docx", file.content))
    # Markdown is slow to parse and cannot be malformed, so that waits for the analysis.
    return NewDocument(file.name, decode(file), file if file.suffix == ".md" else None)


def _pasted(title: str, text: str) -> NewDocument:
    is_markdown = looks_like_markdown(text)
    return NewDocument(
        title, text, SourceFile("document.md", text.encode(errors="replace")) if is_markdown else None
    )


class PassingForm(forms.Form):
    pass_above = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=100,
        label="Let splits pass from this confidence, in percent",
        help_text="Leave it empty to have every split reviewed. The confidence is about how the sentence "
        "is built, so even a split at 100% can change the meaning.",
    )
    sample_share = forms.IntegerField(
        min_value=1,
        max_value=100,
        initial=round(100 * Plan().sample_share),
        label="Of those, still review this many percent",
        help_text="They are drawn at random, so the accuracy of the whole document can be told from them.",
    )

    def passing(self) -> tuple[float | None, float]:
        above = self.cleaned_data["pass_above"]
        return None if above is None else above / 100, self.cleaned_data["sample_share"] / 100


class KindsForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label="What to split",
        choices=list(LABELS.items()),
        initial=KINDS,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    # A browser sends nothing for unticked boxes. This tells them from a client that knows of no kinds.
    kinds_offered = forms.BooleanField(initial=True, required=False, widget=forms.HiddenInput)

    def clean_kinds(self) -> list[str]:
        if not self.cleaned_data["kinds"] and "kinds_offered" in self.data:
            raise forms.ValidationError("Tick at least one kind of split.")
        return list(self.cleaned_data["kinds"] or KINDS)


class DocumentForm(KindsForm, PassingForm):
    text = forms.CharField(
        required=False, strip=False, label="Paste a text", widget=forms.Textarea({"rows": 7})
    )
    uploads = _DocumentsField(required=False, label="Or choose files", help_text=".txt, .md or .docx")
    title = forms.CharField(
        required=False, max_length=LONGEST_TITLE, help_text="If empty, the first words or the file's name."
    )
    reviews_wanted = forms.TypedChoiceField(
        coerce=int,
        choices=[(1, "One"), (2, "Two"), (3, "Three")],
        label="Independent reviews of each split",
        help_text="Each needs another member. Where they disagree, a researcher decides.",
    )
    field_order = ["text", "uploads", "title", "kinds", "reviews_wanted"]

    def clean(self) -> None:
        if not self.errors and not self.documents():
            raise forms.ValidationError("Paste a text or choose a file.")

    def documents(self) -> list[NewDocument]:
        title, pasted, files = (self.cleaned_data[name] for name in ("title", "text", "uploads"))
        if pasted.strip():
            return [_pasted(title, pasted.replace("\r\n", "\n")), *files]
        return [replace(files[0], title=title)] if title and len(files) == 1 else list(files)

    def plan(self) -> Plan:
        return Plan(self.cleaned_data["reviews_wanted"], *self.passing(), self.cleaned_data["kinds"])


class ChoiceForm(forms.Form):
    antecedent = forms.IntegerField(required=False)
    end = forms.IntegerField()


class VerdictForm(ChoiceForm):
    text = forms.CharField(required=False)
    reason = forms.ChoiceField(choices=Reason.choices, required=False)
