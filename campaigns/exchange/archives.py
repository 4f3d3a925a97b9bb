"""Zips of Star Lite's own files: what is read from one, and making one that can be read."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import IO, Any

from rules.engine.refusal import Refusal

from . import campaign_file, files
from .shelf import scratch_file, size_of

IN_CAMPAIGNS = "in campaigns"  # the folder for characters that a campaign file beside it holds
MAX_CAMPAIGNS = 200

Members = Mapping[str, Iterable[bytes]]  # each file's content, in pieces


def own_files(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the members that an import reads."""
    paths = {member: PurePosixPath(member.filename) for member in archive.infolist()}
    return [
        member
        for member, path in paths.items()
        if path.suffix == ".json" and IN_CAMPAIGNS not in path.parts and path.name[0] != "."
    ]


def copied_characters(archive: zipfile.ZipFile) -> set[str]:
    """Return the file names, less their endings, of the characters that an import passes over."""
    paths = map(PurePosixPath, archive.namelist())
    return {path.stem for path in paths if IN_CAMPAIGNS in path.parts}


def load(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: files.Allowance
) -> tuple[Any, str]:
    """Return a member's data and its encoding."""
    with archive.open(member) as packed:
        if member.file_size > files.MAX_BYTES:
            return campaign_file.parse_by_line(packed, allowance), "utf-8"
        # Reading by size stops a header that lies.
        text, encoding = files.decode(packed.read(member.file_size))
    return files.parse_json(text, allowance), encoding


def pack(members: Members) -> IO[bytes]:
    """Return a zip of any size."""
    with zipfile.ZipFile(result := scratch_file(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pieces in members.items():
            with io.BufferedWriter(archive.open(name, "w")) as member:
                member.writelines(pieces)
    return result


def is_within_limits(packed: IO[bytes]) -> bool:
    """Return whether an import would take a zip of ours, as far as its size goes."""
    if (size := size_of(packed)) > files.MAX_BYTES:
        return False
    allowance = files.Allowance.for_upload(size)
    try:
        with files.open_zip(packed.read()) as archive:
            for member in own_files(archive):
                with archive.open(member) as source:
                    if member.file_size > files.MAX_BYTES:
                        campaign_file.parse_by_line(source, allowance, with_rows=False)
                    else:
                        files.charge_json(source.read().decode(), allowance)
    except Refusal:
        return False
    return True
