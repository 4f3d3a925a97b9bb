"""A backup is one SQLite file, whichever database the site uses, so either can restore it."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from .copying import SURE_SIGN, connect_to, copy_site, drop_site
from .versions import refuse_if_newer

# Guests are known only by their sessions, which can't be read without the key that signed them.
_KEY_TABLE = "starlite_backup"
KEPT_BEFORE_CHANGES = 5
DAMAGED = "damaged-"
_DAMAGE = ("malformed", "not a database")  # in SQLite's words
A_DAY = 24 * 60 * 60


class Damaged(CommandError):
    pass


def folder() -> Path:
    return Path(settings.DATA) / "backups"


def has_data() -> bool:
    return SURE_SIGN in connection.introspection.table_names()


def _live_file() -> Path | None:
    return (
        Path(connection.settings_dict["NAME"]).resolve() if connection.vendor == "sqlite" else None
    )


@contextmanager
def _scratch(beside: Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".unfinished-", dir=beside) as scratch:
        (file := Path(scratch) / "site.sqlite3").touch(mode=0o600)
        yield file


def back_up(file: Path) -> None:
    """Safe while the site runs. The file appears only once it is whole and has been checked."""
    if file.resolve() == _live_file() or (file.exists() and not _is_backup(file)):
        raise CommandError(f"{file} is there already, and isn't a backup. Choose another name.")
    if not has_data():
        raise CommandError(
            f"There is no site in {_live_file() or 'that database'}. Check STARLITE_DATA."
        )
    with _scratch(file.parent) as copy:
        _snapshot(copy)
        with closing(sqlite3.connect(copy)) as made, made:
            made.execute("PRAGMA journal_mode=DELETE")  # so that it is a single file
            made.execute("DELETE FROM cache")
            made.execute(f"DROP TABLE IF EXISTS {_KEY_TABLE}")
            made.execute(
                f"CREATE TABLE {_KEY_TABLE} AS SELECT ? AS secret_key", [settings.SECRET_KEY]
            )
        if not _is_sound(copy):
            raise Damaged(
                "The site's database is damaged, so it wasn't backed up. Restore a backup."
            )
        copy.replace(file)


def _snapshot(copy: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
        return
    with transaction.atomic(), connection.cursor() as cursor, connect_to(copy) as file:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        refuse_if_newer(MigrationLoader(connection))
        copy_site(connections[connection.alias], file)


def _is_backup(file: Path) -> bool:
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(f"{file.resolve().as_uri()}?immutable=1", uri=True)) as found,
    ):
        return not file.stat().st_size or bool(found.execute(f"SELECT 1 FROM {_KEY_TABLE}"))
    return False


def _is_sound(copy: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as made:
        made.execute(f"SELECT count(*) FROM {SURE_SIGN}")
        return made.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return False


def back_up_as(kind: str, keep: int = KEPT_BEFORE_CHANGES, label: str = "") -> Path:
    """Into the data folder, where the oldest of its kind make way."""
    folder().mkdir(mode=0o700, exist_ok=True)
    for scratch in folder().glob(".unfinished-*"):  # left by one that was killed
        if time.time() - scratch.stat().st_mtime > A_DAY:
            shutil.rmtree(scratch, ignore_errors=True)
    back_up(file := folder() / f"{kind}-{label or _now()}.sqlite3")
    for old in sorted(set(folder().glob(f"{kind}-*.sqlite3")) - {file}, reverse=True)[keep - 1 :]:
        old.unlink()
    return file


def _now() -> str:
    return f"{timezone.now():%Y-%m-%d-%H%M%S}"


def restore(file: Path) -> tuple[Path | None, str]:
    """Gives the place where what was there has been kept, and the backup's secret key."""
    with _scratch(Path(settings.DATA)) as copy:
        key = _unpack(file, copy)
        with connect_to(copy) as backup:
            executor = MigrationExecutor(backup)
            refuse_if_newer(executor.loader, str(file))
            kept = _keep_what_is_there()
            if connection.vendor == "sqlite":
                # Through the open database, since running servers wouldn't notice a new file.
                connection.ensure_connection()
                backup.connection.backup(connection.connection)
            else:
                with transaction.atomic():
                    drop_site(connections[connection.alias])
                    copy_site(backup, connections[connection.alias])
    return kept, key


def _unpack(file: Path, copy: Path) -> str:
    """The file may also be a site's own database, whose latest changes are in a log beside it."""
    for suffix in ("", "-wal"):
        if not suffix or Path(f"{file}{suffix}").exists():
            shutil.copyfile(f"{file}{suffix}", f"{copy}{suffix}")
    if not _is_sound(copy):
        raise CommandError(f"{file} is damaged, or isn't a Star Lite backup. Nothing was changed.")
    with closing(sqlite3.connect(copy)) as backup, backup:
        backup.execute(f"CREATE TABLE IF NOT EXISTS {_KEY_TABLE} (secret_key)")
        [key] = backup.execute(f"SELECT max(secret_key) FROM {_KEY_TABLE}").fetchone()
        backup.execute(f"DROP TABLE {_KEY_TABLE}")
    return str(key or "")


def _keep_what_is_there() -> Path | None:
    try:
        return back_up_as("before-restore") if has_data() else None
    except (Error, sqlite3.DatabaseError, Damaged) as error:
        is_damage = isinstance(error, Damaged) or any(words in str(error) for words in _DAMAGE)
        if (live := _live_file()) is None or not is_damage:
            raise
    # It is damaged, which may well be why it is being restored.
    connection.close()
    aside = live.with_name(f"{DAMAGED}{_now()}.sqlite3")
    for suffix in ("", "-wal", "-shm"):
        if Path(f"{live}{suffix}").exists():
            Path(f"{live}{suffix}").rename(f"{aside}{suffix}")
    return aside
