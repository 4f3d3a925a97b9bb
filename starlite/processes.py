"""Starting more of Star Lite's own commands."""

import sys
from pathlib import Path

# The path and -P see to it that this copy runs, and not one in the current folder or elsewhere.
_HOME = str(Path(__file__).resolve().parent.parent)
_PROGRAM = f"import sys; sys.path.insert(0, {_HOME!r}); from starlite.cli import main; main()"
STARLITE = [sys.executable, "-P", "-c", _PROGRAM]
