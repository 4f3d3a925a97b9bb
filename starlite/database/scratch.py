"""Folders in which a backup or a restore works, and the clearing of those that were abandoned."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

PREFIX = ".unfinished-"
DATABASE = "site.sqlite3"


@contextmanager
def scratch_database(parent: Path) -> Iterator[Path]:
    """Yield an empty file that only its owner can read, in a folder that goes afterwards."""
    clear_abandoned(parent)
    with TemporaryDirectory(prefix=PREFIX, dir=parent) as folder, _locked(Path(folder)):
        file = Path(folder) / DATABASE
        file.touch(mode=0o600)
        yield file


def clear_abandoned(parent: Path) -> None:
    """Remove what a killed command has left, which holds every secret of the site."""
    # A folder gets its database only once it is locked, so a new one is never taken for abandoned.
    for file in list(parent.glob(f"{PREFIX}*/{DATABASE}")):
        with suppress(sqlite3.OperationalError):  # This error means that it is in use.
            with _locked(file.parent):
                pass
            shutil.rmtree(file.parent, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold a lock on a folder.

    SQLite's lock serves, because it works on every system and ends when its process does.
    """
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
