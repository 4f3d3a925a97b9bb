"""Running a reader in a process of its own, so that a file which crashes it can't stop the site."""

import subprocess
import sys
from types import ModuleType

from rules.engine.refusal import Refusal

MAX_SECONDS = 60


def run(program: ModuleType, content: bytes, *arguments: int) -> tuple[int, bytes]:
    """Return a program's exit status and what it printed, given `content` as its input."""
    # Without -P, our own `calendar` module beside the program would hide Python's.
    command = [sys.executable, "-P", str(program.__file__), *map(str, arguments)]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Refusal(f"Reading the file took over the limit of {MAX_SECONDS} seconds.") from error
    return done.returncode, done.stdout
