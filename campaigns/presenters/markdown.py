"""Users' Markdown. Raw HTML stays text, and images are off, since they would call other hosts."""

from itertools import accumulate
from typing import Any

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")
_PLAIN = MarkdownIt("zero", {"breaks": True}).enable("newline")
# Beyond its own limit of 20 the parser drops text, and typst has a limit too.
MAX_DEPTH = 16


def _parse(text: str) -> list[Token]:
    tokens = _PARSER.parse(text)
    steps = (part.nesting for token in tokens for part in (token, *(token.children or ())))
    if max(accumulate(steps), default=0) > MAX_DEPTH:
        return _PLAIN.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h3"  # below the page's own headings
    return tokens


def as_html(text: str) -> SafeString:
    html: str = _PARSER.renderer.render(_parse(text), _PARSER.options, {})
    return mark_safe(html)


def as_tree(text: str) -> dict[str, Any]:
    """Plain data, for a renderer that must never be given markup."""
    return _node(SyntaxTreeNode(_parse(text)))


def _node(node: SyntaxTreeNode) -> dict[str, Any]:
    text = "" if node.is_root else node.attrs.get("href") or node.attrs.get("start") or node.content
    return {"type": node.type, "text": str(text), "children": [_node(n) for n in node.children]}
