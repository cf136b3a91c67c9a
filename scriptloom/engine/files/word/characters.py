"""Unicode for what Word shows by a font or a position. Each character becomes exactly one."""

# Adobe's Symbol encoding, from 0x20 and from 0xA0. A question mark in the second half has no character.
_SYMBOL_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪?⟩∫"
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20))
    | {code: each for code, each in enumerate(_SYMBOL_HIGH, 0xA0) if each != "?"},
    "wingdings": {0x20: " "}
    | dict(zip(b"JKL\x6c\x6e\x6f\x9f\xa7\xa8\xab", "☺😐☹●■□•▪◻★", strict=True))
    | dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xfb\xfc\xfd\xfe", "←→↑↓⬅➔✗✓☒☑", strict=True)),
    "wingdings 2": {},
    "wingdings 3": {},
    "webdings": {},
}
# Word stores a symbol font's characters in the private use area, from here on.
_PRIVATE = 0xF000

_SHIFTED = {
    "superscript": dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True)),
    "subscript": dict(
        zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
    ),
}
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(font: str, code: int) -> str | None:
    """None if the character is not known."""
    if is_symbol_font(font):
        is_encoded = code < 0x100 or _PRIVATE <= code < _PRIVATE + 0x100
        if is_encoded:
            return _FONTS[font.lower()].get(code % 0x100)
    return chr(code) if chr(code).isprintable() else None


def shifted(text: str, position: str) -> str | None:
    """The text as `superscript` or `subscript`. None if Unicode lacks one of its letters in that form."""
    forms = _SHIFTED.get(position)
    # Word raises the end of "1st" by itself, and it means the same on the line.
    if not forms or text.strip() in _ORDINAL_ENDINGS or (text[0] == "[" and text[-1] == "]"):
        return text
    if any(each.isalnum() and each not in forms for each in text):
        return None
    return "".join(forms.get(each, each) for each in text)
