"""Starting more of Star Lite's own commands."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

# The path and -P see to it that this copy runs, and not one in the current folder or elsewhere.
_HOME = str(Path(__file__).resolve().parent.parent)
_PROGRAM = f"import sys; sys.path.insert(0, {_HOME!r}); from starlite.cli import main; main()"
STARLITE = [sys.executable, "-P", "-c", _PROGRAM]


def when_input_ends(action: Callable[[], object]) -> None:
    """A parent holds the other end of the input, which closes even if that parent is killed."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        action()

    threading.Thread(target=wait, daemon=True).start()
