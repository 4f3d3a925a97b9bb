"""The one folder that holds the database, the secret key and the collected static files."""

import errno
import os
import secrets
import sys
from pathlib import Path

from platformdirs import user_data_path


def path() -> Path:
    chosen = os.environ.get("STARLITE_DATA")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("starlite-rpg")


def secret_key() -> str:
    """Return the secret key.

    It is empty until `create` has run, which suits the commands that store nothing.
    """
    if key := os.environ.get("STARLITE_SECRET_KEY"):
        return key
    try:
        return (path() / "secret-key").read_text().strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""


def create() -> None:
    path().mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(path(), os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    if not secret_key():
        print(f"Made a secret key in {keep_secret_key(secrets.token_urlsafe(50))}", file=sys.stderr)


def keep_secret_key(key: str) -> Path:
    """Store the secret key, and return its file. Any key that it replaces is kept beside it."""
    file, new = path() / "secret-key", path() / "secret-key.new"
    new.touch(mode=0o600)
    new.write_text(key)
    if file.exists():
        file.replace(path() / "secret-key.previous")
    return new.replace(file)
