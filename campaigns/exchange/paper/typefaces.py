"""The fonts that PDFs and pictures are drawn with: the site's own, and then the machine's."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "fonts"


@cache
def load() -> Any:
    import typst  # slow to import, and rarely needed

    return typst.Fonts(font_paths=[FOLDER])


def drawable(text: str) -> str:
    """Return the text without what no font has, or "" unless most of its letters are left."""
    if _can_draw(text):
        return text
    left = " ".join("".join(filter(_can_draw, text)).split())
    return left if 2 * sum(map(str.isalnum, left)) > sum(map(str.isalnum, text)) else ""


@lru_cache(maxsize=4096)
def _can_draw(text: str) -> bool:
    """Ask typst, which refuses a missing glyph only when it is making a PDF/A."""
    if text.isascii():
        return True
    import typst

    compiler = typst.Compiler(
        b"#sys.inputs.text",
        font_paths=load(),
        sys_inputs={"text": text},
    )
    try:
        compiler.compile(format="pdf", pdf_standards=["a-2b"], pdf_tags=False)
    except typst.TypstError:
        return False
    return True
