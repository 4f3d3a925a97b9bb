"""A program that runs typst. Drawing takes memory that only the end of a process gives back.

Its input is JSON: `fonts`, and then either `layout`, `data` and `format`, or `texts` to try. It
prints the file, or the texts that no font can draw. If typst refuses, it prints why and fails.
"""

import json
import sys
from pathlib import Path
from typing import Any

REFUSED = 3
# PDF/A refuses a missing glyph, where an ordinary PDF would drop it in silence.
_PDF: dict[str, Any] = {"format": "pdf", "pdf_standards": ["a-2b"], "pdf_tags": False}
_PNG: dict[str, Any] = {"format": "png", "ppi": 72}


def main() -> None:
    import typst  # The site imports this module only for its path.

    asked = json.load(sys.stdin.buffer)
    fonts = typst.Fonts(**asked["fonts"])

    def compiled(source: Any, data: str, options: dict[str, Any]) -> Any:
        compiler = typst.Compiler(source, font_paths=fonts, sys_inputs={"data": data})
        return compiler.compile(**options)

    def is_refused(text: str) -> bool:
        try:
            compiled(b"#sys.inputs.data", text, _PDF)
        except typst.TypstError:
            return True
        return False

    if "texts" in asked:
        json.dump(list(filter(is_refused, asked["texts"])), sys.stdout)
        return
    try:
        options = _PDF if asked["format"] == "pdf" else _PNG
        sys.stdout.buffer.write(compiled(Path(asked["layout"]), asked["data"], options))
    except typst.TypstError as error:
        sys.stdout.buffer.write(error.message.encode())
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
