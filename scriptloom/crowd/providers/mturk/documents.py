"""The XML and the qualification requirements that MTurk takes and gives."""

from typing import Any
from xml.sax.saxutils import escape

from defusedxml import ElementTree

from scriptloom.crowd.providers.values import PartSpec

RECEIPT_FIELD = "receipt"
_SCHEMAS = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas"
_APPROVAL_RATE = "000000000000000000L0"
_APPROVED_COUNT = "00000000000000000040"
_LOCALE = "00000000000000000071"


def external_question(url: str) -> str:
    return (
        f'<ExternalQuestion xmlns="{_SCHEMAS}/2006-07-14/ExternalQuestion.xsd">'
        f"<ExternalURL>{escape(url)}</ExternalURL><FrameHeight>0</FrameHeight></ExternalQuestion>"
    )


def read_receipt(answer: str) -> str:
    """The receipt in an assignment's answer. A worker controls that text, so anything odd gives none."""
    try:
        root = ElementTree.fromstring(answer, forbid_dtd=True)
    except (ElementTree.ParseError, ValueError):
        return ""
    for element in root.iterfind("{*}Answer"):
        if element.findtext("{*}QuestionIdentifier") == RECEIPT_FIELD:
            return str(element.findtext("{*}FreeText", "")).strip()
    return ""


def qualification_requirements(spec: PartSpec) -> list[dict[str, Any]]:
    wanted = spec.requirements
    rules: list[dict[str, Any]] = [{"QualificationTypeId": spec.exclusion_list, "Comparator": "DoesNotExist"}]
    for type_id, least in ((_APPROVAL_RATE, wanted.approval_rate), (_APPROVED_COUNT, wanted.approved_count)):
        if least:
            rules.append(
                {
                    "QualificationTypeId": type_id,
                    "Comparator": "GreaterThanOrEqualTo",
                    "IntegerValues": [least],
                }
            )
    if wanted.countries:
        locales = [{"Country": country} for country in wanted.countries]
        rules.append({"QualificationTypeId": _LOCALE, "Comparator": "In", "LocaleValues": locales})
    return [rule | {"ActionsGuarded": "DiscoverPreviewAndAccept"} for rule in rules]
