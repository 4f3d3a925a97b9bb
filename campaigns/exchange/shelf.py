"""Lists that are kept on disk, so that a download's memory doesn't grow with its campaign."""

import io
import pickle
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

from .files import MEGABYTE

_Item = TypeVar("_Item")


def scratch_file() -> IO[bytes]:
    """Return a file that moves from memory to disk when it grows, and is gone once it is closed."""
    return SpooledTemporaryFile(MEGABYTE)


def size_of(file: IO[bytes]) -> int:
    """Return a file's length, and leave it ready to be read from the start."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


class Shelf:
    """One scratch file that holds any number of lists. It reads only what it wrote itself."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def keep(self, items: Iterable[_Item]) -> Sequence[_Item]:
        """Return the items as a list that gives a new copy of one each time that it is read."""
        places = array("Q")
        for item in items:  # The items may themselves be coming from this file.
            places.append(self.file.seek(0, io.SEEK_END))
            pickle.dump(item, self.file)
        return _Shelved(self.file, places)


@contextmanager
def shelf() -> Iterator[Shelf]:
    with scratch_file() as file:
        yield Shelf(file)


class _Shelved(Sequence[Any]):
    def __init__(self, file: IO[bytes], places: "array[int]") -> None:
        self.file, self.places = file, places

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Shelved(self.file, self.places[index])
        self.file.seek(self.places[index])
        return pickle.load(self.file)
