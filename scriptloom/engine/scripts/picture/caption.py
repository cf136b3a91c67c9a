"""What a picture says in words: how to read it, what it leaves out, and the counts of flexible pairs."""

from scriptloom.engine.scripts.picture.arrows import esd_count, order_counter
from scriptloom.engine.scripts.picture.outline import Outline
from scriptloom.engine.scripts.values import Script

MOST_LISTED_PAIRS = 30


def caption(script: Script, outline: Outline, *, order_counts: bool) -> list[str]:
    """Paragraphs on just what this picture has: how to read it, its notes, and what it leaves out."""
    esds = esd_count(script)
    sentences = [
        f"Percentages: how many of {esds:,} ESD{'s' * (esds != 1)} mention the event (shaded from 50%)."
    ]
    if any(len(stage.events) > 1 for stage in outline.stages):
        sentences.append("In a dashed box, only the arrows fix the order.")
    if any(link.weak for link in outline.links) or any(stage.weak_arrows for stage in outline.stages):
        sentences.append("A dashed arrow rests on a majority of one ESD.")
    if any(stage.rare for stage in outline.stages):
        sentences.append("Rare events stand beside the main line, about where they happen.")
    if order_counts:
        sentences.append("An arrow counts the ESDs with its order, of those that mention both ends.")
    labels = {event.id: event.label for event in outline.events}
    if corrected := sum(labels.keys() >= set(pair) for pair in script.corrected_pairs):
        sentences.append(
            f"A researcher has set the order of {corrected:,} pair{'s' * (corrected != 1)} of events."
        )
    notes = (
        f"[{number}] “{labels[a]}” and “{labels[b]}” go in either order, despite the arrows."
        for number, (a, b) in enumerate(outline.exceptions, start=1)
    )
    return [" ".join(sentences), *notes, _left_out(script, outline)]


def flexible_counts(script: Script, outline: Outline) -> list[str]:
    """A line for each flexible pair of the main line, which has no arrow to carry its count."""
    labels = {event.id: event.label for stage in outline.stages for event in stage.events}
    counts = order_counter(script)
    rows = []
    for pair in script.flexible:
        if labels.keys() >= set(pair):
            a, b = max(pair, pair[::-1], key=counts.__getitem__)
            rows.append((counts[a, b] + counts[b, a], counts[a, b], labels[a], labels[b]))
    rows.sort(key=lambda row: -row[0])
    lines = [
        f"“{a}” before “{b}”: {usual:,} of {both:,}" if both else f"“{a}” and “{b}”: no ESD has both"
        for both, usual, a, b in rows[:MOST_LISTED_PAIRS]
    ]
    if rest := rows[MOST_LISTED_PAIRS:]:
        lines.append(f"… and {len(rest):,} more in the script's JSON")
    return lines


def _left_out(script: Script, outline: Outline) -> str:
    shown = {event.id for event in outline.events}
    hidden = [event for event in script.events if event.id not in shown]
    if not hidden:
        return "No event is left out."
    steps, all_steps = (sum(len(event.descriptions) for event in some) for some in (hidden, script.events))
    return (
        f"Left out: {len(hidden):,} of {len(script.events):,} events, with {steps:,} of {all_steps:,} steps."
    )
