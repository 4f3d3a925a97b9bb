"""Running a library in a process of its own, so that it can't crash the site or keep its memory."""

import subprocess
import sys
from types import ModuleType

from rules.engine.refusal import Refusal

MAX_SECONDS = 60


def run(
    program: ModuleType,
    content: bytes,
    *arguments: int,
    doing: str = "Reading the file",
    seconds: int | None = None,
) -> tuple[int, bytes]:
    """Return a program's exit status and what it printed, given `content` as its input."""
    seconds = seconds or MAX_SECONDS
    # Without -P, our own `calendar` module beside the program would hide Python's.
    command = [sys.executable, "-P", str(program.__file__), *map(str, arguments)]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise Refusal(f"{doing} took over the limit of {seconds} seconds.") from error
    return done.returncode, done.stdout
