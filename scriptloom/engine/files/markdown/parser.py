"""The one dialect of Markdown that is read: CommonMark with the usual extensions."""

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin


def markdown_parser() -> MarkdownIt:
    """A new parser. Footnotes stay where they are written, so that each block's `map` gives its lines."""
    return (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .use(front_matter_plugin)
        .use(footnote_plugin, move_to_end=False, always_match_refs=True)
        # Without these limits, the text between two prices would be a formula.
        .use(dollarmath_plugin, allow_space=False, allow_digits=False)
    )
