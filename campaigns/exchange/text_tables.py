"""Tables that are drawn in text: Markdown, wikis, boxes, and columns lined up with spaces."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise

from markdown_it import MarkdownIt

from .columns import header_score, names_the_cast
from .vocabulary import section_status

Cells = list[str]
Rows = Iterator[tuple[int, Cells]]
Lines = Iterable[tuple[int, str]]

MOST_SPANNED = 200  # rows or columns that one cell may stretch over
_USUAL_SECTION = "Roster"  # It stands for any heading that ends the graveyard.
_BARS = "|│┃║"
_LINK = r"\[\[[^\[\]]*\]\]|\{\{[^{}]*\}\}"  # whose own bars divide nothing
_RULED_LINE = re.compile(r"[-=:+|\s\u2500-\u257f]*")
_DRAWN_TABLE = re.compile(rf"(?:^|[\r\n])[ \t>]*(?:[{_BARS}^]|:?-+:? *\||\+[-=]{{2}})")
_WIKI_LINK = re.compile(r"\[\[+([^\[\]|]*)(?:\|([^\[\]]*))?\]\]+")
_OTHER_WIKI_MARKUP = re.compile(
    r"\[(?:https?:)?//[^\s\[\]]+ ([^\[\]]+)\]|'{2,5}([^']+(?:'[^']+)*)'{2,5}|(?<!:)//([^/]+)//"
)
_ASIDE = re.compile(r"<ref[^<>]*>[^<]*</ref>|\[\^\w+\]")  # footnotes
_WRAPPED = re.compile(r"\*\*.+\*\*|~~.+~~|\[\[.+\]\]|\[[^\]]+\]\(.+\)")
_STRUCK = re.compile(r"~~.+~~|<(?:s|del|strike)>", re.I)
_SPAN = re.compile(r"(row|col)span *= *[\"']?(\d{1,9})")


def is_drawn(text: str) -> bool:
    """Return whether the text has a line that only a Markdown or wiki table would."""
    return bool(_DRAWN_TABLE.search(text))


def drawn_rows(lines: Lines) -> Rows:
    """Yield the rows of each table that lists characters, numbered by their lines.

    A heading such as `## Graveyard` follows its table's header as a row of one cell. Other text
    and other tables are left out.
    """
    heading, is_wanted, has_begun, starts_a_table = "", False, False, True
    for (number, row), (_, following) in pairwise(chain(_parts(lines), [(0, "")])):
        if row is None:
            continue
        if isinstance(row, str):
            starts_a_table = True
            if row.startswith(("#", "=")) or section_status(plain(row)):
                heading = plain(row)
            continue
        if names_the_cast(row) or (not has_begun and header_score(row)):
            yield number, [plain(cell) for cell in row]
            if section_status(heading) or (heading and has_begun):
                yield number + 1, [heading if section_status(heading) else _USUAL_SECTION]
            heading, is_wanted, has_begun = "", True, has_begun or names_the_cast(row)
        elif starts_a_table and (following is None or heading):  # It is another table's header.
            is_wanted = False
        elif is_wanted:
            yield number, row
        starts_a_table = False


def _parts(lines: Lines) -> Iterator[tuple[int, Cells | str | None]]:
    """Yield each row of a table as cells, a ruled line as None, and any other line as text."""
    remaining = iter(lines)
    for number, raw in remaining:
        line = raw.strip().lstrip("> ")
        if line.startswith("{|"):
            yield number, ""
            yield from _mediawiki_rows(remaining)
        elif line and _RULED_LINE.fullmatch(line):
            yield number, None
        elif len(cells := _divided(line)) > 1 or line.startswith("|"):
            yield number, cells
        else:
            yield number, line


def _divided(line: str) -> Cells:
    if line.startswith("||") and line.endswith("||"):  # Confluence, Trac and Wikidot
        return [cell.removeprefix("~ ").strip("= ") for cell in _split(line[2:-2], r"\|\|")]
    bars = _BARS + "^" if line.startswith("^") else _BARS  # DokuWiki's header
    cells = _split(line, f"[{bars}]")
    if len(cells) > 1 and not cells[0]:
        del cells[0]
    if len(cells) > 1 and not cells[-1]:
        del cells[-1]
    return ["" if cell == ":::" else cell.replace("\\|", "|") for cell in cells]


def _split(line: str, divider: str) -> Cells:
    cells, start = [], 0
    for found in re.finditer(rf"{_LINK}|\\.|(?P<divider>{divider})", line):
        if found["divider"]:
            cells.append(line[start : found.start()].strip())
            start = found.end()
    return [*cells, line[start:].strip()]


def _mediawiki_rows(lines: Lines) -> Iterator[tuple[int, Cells | str | None]]:
    """Yield the rows up to the table's end. A row's cells may share a line or have one each."""
    row: list[list[str]] = []  # each cell's lines
    first, spanned, is_header = 0, dict[int, int](), True
    for number, raw in lines:
        line = raw.strip()
        if line.startswith(("|-", "|}")):
            if row:
                yield first, _laid_out(["\n".join(cell) for cell in row], spanned)
                if is_header:
                    yield number, None
                is_header = False
            if line.startswith("|}"):
                return
            row = []
        elif line.startswith("|+"):
            yield number, line[2:]
        elif line.startswith(("|", "!")) and len(row) <= MOST_SPANNED:
            first = first if row else number
            row += [[cell] for cell in _split(line[1:], r"\|\||!!" if line[0] == "!" else r"\|\|")]
        elif row:
            row[-1].append(line)
    if row:
        yield first, _laid_out(["\n".join(cell) for cell in row], spanned)


def _laid_out(cells: Cells, spanned: dict[int, int]) -> Cells:
    """Return the cells without their attributes, and with gaps where another stretches over.

    `spanned` counts, for each column, the rows that a cell above still covers.
    """
    covered = {column for column, rows in spanned.items() if rows}
    spanned |= {column: spanned[column] - 1 for column in covered}
    row: Cells = []
    for cell in cells[: MOST_SPANNED + 1]:
        while len(row) in covered:
            row.append("")
        attributes, *rest = _split(cell, r"\|")
        spans = {kind: int(count) for kind, count in _SPAN.findall(attributes)} if rest else {}
        spanned[len(row)] = max(spans.get("row", 1) - 1, 0)
        row.append("|".join(rest) if rest else cell)
        row += [""] * min(spans.get("col", 1) - 1, MOST_SPANNED - len(row))
    return row


def aligned_rows(lines: Lines) -> Rows:
    """Yield the rows of a table whose columns are two or more spaces apart."""
    starts: list[int] = []
    for number, line in lines:
        found = list(re.finditer(r"\S+(?: \S+)*", line))
        cells = [each[0] for each in found]
        if not starts and names_the_cast(cells):
            starts = [each.start() for each in found]
        elif 1 < len(cells) < len(starts):  # Only their places show which cells are empty.
            cells = [""] * len(starts)
            for each in found:
                distances = [abs(start - each.start()) for start in starts]
                cells[distances.index(min(distances))] += f" {each[0]}"
        yield number, cells


def is_wrapped_in_markup(cell: str) -> bool:
    """Return whether a cell is all bold or all a link, which no name would be by chance."""
    return bool(_WRAPPED.fullmatch(cell))


def is_struck_through(cell: str) -> bool:
    return bool(_STRUCK.search(cell))


def plain(cell: str) -> str:
    """Return a cell's words as a reader would see them, without emphasis, links or tags."""
    if len(cell) > 1_000 or not re.search(r"[*_~`\[<&\\]|''|//", cell):
        return cell
    text = _WIKI_LINK.sub(lambda link: link[2] or link[1].rpartition("/")[2], _ASIDE.sub("", cell))
    text = _OTHER_WIKI_MARKUP.sub(lambda found: found[1] or found[2] or found[3], text)
    words = []
    for token in _markdown().parseInline(text)[0].children or ():
        if token.type in ("text", "code_inline"):
            words.append(token.content)
        elif token.type == "softbreak" or token.content.startswith("<br"):
            words.append(" ")
    return " ".join("".join(words).split())


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("strikethrough")
