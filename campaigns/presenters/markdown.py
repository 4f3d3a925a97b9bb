"""Users' Markdown. Raw HTML stays text, and images are off, since they would call other hosts."""

from typing import Any

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")


def _parse(text: str) -> list[Token]:
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h3"  # below the page's own headings
    return tokens


def as_html(text: str) -> SafeString:
    html: str = _PARSER.renderer.render(_parse(text), _PARSER.options, {})
    return mark_safe(html)


def as_tree(text: str) -> dict[str, Any]:
    """Plain data, for a renderer that must never be given markup."""
    return _node(SyntaxTreeNode(_parse(text)), 0)


def _node(node: SyntaxTreeNode, depth: int) -> dict[str, Any]:
    if node.is_root:
        return {"type": "root", "text": "", "children": [_node(n, 1) for n in node.children]}
    if depth > 12 and node.children:  # deeper than that, the words matter more than their shape
        words = " ".join(leaf.content for leaf in node.walk() if not leaf.children)
        return {"type": "text", "text": words, "children": []}
    text = (
        node.attrs.get("href") or node.attrs.get("start") or ("" if node.children else node.content)
    )
    return {
        "type": node.type,
        "text": str(text),
        "children": [_node(n, depth + 1) for n in node.children],
    }
