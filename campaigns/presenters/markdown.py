"""Users' Markdown. Raw HTML stays text, and images are off, since they would call other hosts.

A little Markdown can stand for a great deal of output: a reference repeats its link's address, and
a table fills out its short rows. A text that would grow too much is shown just as it was typed.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, Protocol

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.tasklists import tasklists_plugin

from ..queries.entry_marks import LINK, PICTURE

# Beyond its own limit of 20 the parser drops text, and typst has a limit too.
MAX_DEPTH = 16
MAX_TOKENS = 20_000  # A table's cell takes four, and a paragraph as many.
MAX_LINES_AND_BRACKETS = 5_000  # These are what the parser is slow over.
_CHARACTERS_A_TOKEN = 10  # Laying out a token takes about as much memory as this much prose.
SHOWN_PLAINLY = "This has too much formatting to lay out, so it is shown as it was typed."

_MULTIPLICATION = re.compile(r"(?<=[0-9%])\*(?=\(?[^\W_])|(?<=[^\W_]|\))\*(?=\(?d?[0-9])")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# Marks that format wherever they stand, and those that do so only at the start of a line.
_INLINE_MARK = re.compile(r"[\\`*_\[\]<~|]|&(?=#?\w+;)")
_BLOCK_MARK = re.compile(r"^(\d+(?=[.)](?!\S))|(?=[-+=#>:]))", re.MULTILINE)
_ALIGNMENT = "text-align:"


class Marks(Protocol):
    """What writes the HTML of a journal entry's links, pictures and plain words."""

    def is_link(self, name: str) -> bool: ...
    def link(self, name: str, words: str | None) -> str: ...
    def picture(self, tag: str, caption: str) -> str: ...
    def text(self, words: str) -> str: ...


class _TooBig(Exception):
    pass


class _FewTokens(list[Token]):
    """A list that stops the parser once it has too many tokens, before they fill the memory."""

    def __init__(self, most: int) -> None:
        self.most = most

    def append(self, token: Token) -> None:
        if len(self) >= self.most:
            raise _TooBig
        super().append(token)


def _most_tokens(text: str) -> int:
    return min(1_000 + 4 * len(text), MAX_TOKENS)


def _most_characters_of_links(text: str) -> int:
    return 10_000 + 4 * len(text)


def _limit_tokens(state: StateCore) -> None:
    state.tokens = _FewTokens(_most_tokens(state.src))


def _multiplication(state: StateInline, silent: bool) -> bool:
    """Keep the asterisk of `1d6*10` as text, where Markdown would begin or end emphasis."""
    if not _MULTIPLICATION.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.push("text", "", 0).content = "*"
    state.pos += 1
    return True


def _entry_mark(state: StateInline, silent: bool) -> bool:
    """Read a journal entry's link or picture. In any other text, these are only characters."""
    marks: Marks | None = state.env.get("marks")
    if marks is None or state.linkLevel:
        return False
    found = PICTURE.match(state.src, state.pos, state.posMax)
    if found is None:
        found = LINK.match(state.src, state.pos, state.posMax)
        if found is None or not marks.is_link(found[1]):
            return False
    if not silent:
        token = state.push("entry_link" if found.re is LINK else "entry_picture", "", 0)
        token.meta["parts"] = found.groups()
    state.pos = found.end()
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table. Cells beyond the heading's last, which Markdown drops, join the last column."""
    first = len(state.tokens)
    if not rules_block.table(state, start, end, silent):
        return False
    cells: list[Token] = []
    for token in state.tokens[first:]:
        if token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close" and (lines := cells[0].map):
            row = state.src[
                state.bMarks[lines[0]] + state.tShift[lines[0]] : state.eMarks[lines[0]]
            ]
            surplus = _CELL_BORDER.split(row.strip().removeprefix("|"))[len(cells) :]
            cells[-1].content += "".join(f" | {cell.strip()}" for cell in surplus if cell.strip())
            cells = []
    return True


def _parser() -> MarkdownIt:
    options = {"html": False, "breaks": True, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).disable("image").enable(["table", "strikethrough"])
    parser.use(tasklists_plugin)
    parser.core.ruler.before("block", "limit_tokens", _limit_tokens)
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.inline.ruler.before("emphasis", "multiplication", _multiplication)
    parser.inline.ruler.before("link", "entry_mark", _entry_mark)
    return parser


_PARSER = _parser()


def _parse(text: str, marks: Marks | None = None) -> list[Token] | None:
    """Return the text's tokens, or None if it must be shown plainly."""
    if text.count("\n") + text.count("[") > MAX_LINES_AND_BRACKETS:
        return None
    try:
        tokens = _PARSER.parse(text, {"marks": marks})
    except _TooBig:
        return None
    every = _with_children(tokens)
    links = [token for token in every if token.type == "link_open"]
    link_lengths = (len(escape(value)) for link in links for value in link.attrs.values())
    if (
        len(every) > _most_tokens(text)
        or max(accumulate(token.nesting for token in every), default=0) > MAX_DEPTH
        or any(total > _most_characters_of_links(text) for total in accumulate(link_lengths))
    ):
        return None
    for token in every:
        _fit_to_our_pages(token)
    return list(_with_unused_definitions(text, tokens, links))


def _with_children(tokens: Sequence[Token]) -> list[Token]:
    return [part for token in tokens for part in (token, *(token.children or ()))]


def _fit_to_our_pages(token: Token) -> None:
    if token.type.startswith("heading"):
        token.tag = "h3"  # This is below the page's own headings.
    elif style := token.attrs.pop("style", None):
        # The content security policy forbids inline style.
        token.meta["align"] = str(style).removeprefix(_ALIGNMENT)
        token.attrs["class"] = f"align-{token.meta['align']}"
    elif token.type == "html_inline":
        # Users' own HTML is off, so this can only be a task's box.
        token.type, token.meta["done"] = "task_box", "checked" in token.content
    if token.type == "th_open":
        token.attrs["scope"] = "col"


def _with_unused_definitions(
    text: str, tokens: Sequence[Token], links: Sequence[Token]
) -> Iterator[Token]:
    """Yield the tokens, with a line such as `[Rook]: Run!` as text unless a link refers to it."""
    addresses = {link.attrs["href"] for link in links}
    lines = re.split(r"\r\n?|\n", text)
    for token in tokens:
        if token.type != "definition" or not token.map:
            yield token
        elif token.meta["url"] not in addresses:
            typed = " ".join(lines[token.map[0] : token.map[1]])
            words = Token("text", "", 0, content=typed[typed.index("[") :])
            yield Token("paragraph_open", "p", 1, block=True)
            yield Token("inline", "", 0, children=[words])
            yield Token("paragraph_close", "p", -1, block=True)


def _task_box(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    if tokens[index].meta["done"]:
        return '<input type="checkbox" aria-label="Done" disabled checked>'
    return '<input type="checkbox" aria-label="Not done" disabled>'


# A wide table scrolls by itself, and takes the focus so that a keyboard can scroll it too.
_TABLE_OPEN = '<div class="scroll" role="group" aria-label="Table" tabindex="0"><table>\n'
_PARSER.add_render_rule("table_open", lambda *_: _TABLE_OPEN)
_PARSER.add_render_rule("table_close", lambda *_: "</table></div>\n")
_PARSER.add_render_rule("task_box", _task_box)


def as_html(text: str) -> SafeString:
    return as_html_with(text, None)


def as_html_with(text: str, marks: Marks | None) -> SafeString:
    if (tokens := _parse(text, marks)) is None:
        return format_html('<p class="help">{}</p><p class="as-typed">{}</p>', SHOWN_PLAINLY, text)
    if marks:
        for token in tokens:
            _write_marks(token.children or [], marks)
    html: str = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return mark_safe(html)


def _write_marks(inline: Sequence[Token], marks: Marks) -> None:
    """Turn each mark into its HTML, and so too the words outside links, which may hold dice."""
    is_in_a_link = False
    for token in inline:
        if token.type in ("link_open", "link_close"):
            is_in_a_link = token.type == "link_open"
        elif token.type == "entry_link":
            token.type, token.content = "html_inline", marks.link(*token.meta["parts"])
        elif token.type == "entry_picture":
            caption, tag = token.meta["parts"]
            token.type, token.content = "html_inline", marks.picture(tag, caption)
        elif token.type == "text" and not is_in_a_link:
            token.type, token.content = "html_inline", marks.text(token.content)


def as_markdown(text: str) -> str:
    """Return Markdown that shows this plain text as it is."""
    lines = "\n".join(line.strip() for line in text.splitlines())
    return _BLOCK_MARK.sub(r"\1\\", _INLINE_MARK.sub(r"\\\g<0>", lines))


def weight(text: str) -> int:
    """Return how many characters of plain prose would take as much memory to lay out as this."""
    if (tokens := _parse(text)) is None:
        return len(text) + _CHARACTERS_A_TOKEN * text.count("\n")
    every = _with_children(tokens)
    addresses = sum(len(str(token.attrs.get("href", ""))) for token in every)
    return len(text) + addresses + _CHARACTERS_A_TOKEN * len(every)


def as_tree(text: str) -> dict[str, Any]:
    """Return plain data, for a renderer that must never be given markup."""
    if (tokens := _parse(text)) is None:
        notice = {"type": "notice", "text": SHOWN_PLAINLY, "children": []}
        typed = {"type": "paragraph", "text": text, "children": []}
        return {"type": "root", "text": "", "children": [notice, typed]}
    return _node(SyntaxTreeNode(tokens))


def _node(node: SyntaxTreeNode) -> dict[str, Any]:
    children = [_node(child) for child in node.children]
    if node.is_root or node.type == "inline":
        return {"type": node.type, "text": "", "children": children}
    text = node.attrs.get("href", node.attrs.get("start", node.content))
    return {"type": node.type, "text": str(text), "children": children} | node.meta
