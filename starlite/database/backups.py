"""A backup is one SQLite file, whichever database the site uses, so either can restore it."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from .copying import SURE_SIGN, connect_to, copy_site, drop_site, lock_site
from .presence import database_file
from .scratch import clear_abandoned, scratch_database
from .versions import refuse_if_newer

# Guests are known only by their sessions, which can't be read without the key that signed them.
_KEY_TABLE = "starlite_backup"
KEPT_BEFORE_CHANGES = 5
DAMAGED = "damaged-"
_DAMAGE = ("malformed", "not a database")  # in SQLite's words


class Damaged(CommandError):
    pass


def folder() -> Path:
    return Path(settings.DATA) / "backups"


def has_data() -> bool:
    return SURE_SIGN in connection.introspection.table_names()


def clear_unfinished() -> None:
    """Remove what killed backups and restores have left in the data folder."""
    for parent in (Path(settings.DATA), folder()):
        clear_abandoned(parent)


def back_up(file: Path) -> None:
    """Write a backup, which is safe while the site runs.

    The file appears only once it is whole and has been checked.
    """
    if file.resolve() == database_file() or (file.exists() and not _is_backup(file)):
        raise CommandError(f"{file} is there already, and isn't a backup. Choose another name.")
    if not has_data():
        raise CommandError(
            f"There is no site in {database_file() or 'that database'}. Check STARLITE_DATA."
        )
    with scratch_database(file.parent) as copy:
        _snapshot(copy)
        with closing(sqlite3.connect(copy)) as made, made:
            made.execute("PRAGMA journal_mode=DELETE")  # The backup is then a single file.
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
    # A restore holds the lock, so that nothing can change meanwhile.
    is_locked = connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor, connect_to(copy) as file:
        if not is_locked:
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
    """Write a backup into the data folder, delete the oldest of its kind, and return its path."""
    folder().mkdir(mode=0o700, exist_ok=True)
    back_up(file := folder() / f"{kind}-{label or _now()}.sqlite3")
    for old in sorted(set(folder().glob(f"{kind}-*.sqlite3")) - {file}, reverse=True)[keep - 1 :]:
        old.unlink()
    return file


def _now() -> str:
    return f"{timezone.now():%Y-%m-%d-%H%M%S}"


def restore(file: Path) -> tuple[Path | None, str]:
    """Return the place where what was there has been kept, and the backup's secret key.

    Writers wait from before that copy is made until the site has been replaced, so each write
    ends up either in the copy or in the restored site.
    """
    clear_unfinished()
    with scratch_database(Path(settings.DATA)) as copy:
        key = _unpack(file, copy)
        with connect_to(copy) as backup:
            refuse_if_newer(MigrationLoader(backup), str(file))
            live = database_file()
            kept = _replace_sqlite(live, backup) if live else _replace_postgresql(backup)
    return kept, key


def _replace_postgresql(backup: Connection) -> Path | None:
    site = connections[connection.alias]
    with transaction.atomic():
        lock_site(site)
        kept = _keep_what_is_there()
        drop_site(site)
        copy_site(backup, site)
    return kept


def _replace_sqlite(live: Path, backup: Connection) -> Path | None:
    try:
        return _overwrite(live, backup)
    except (Error, sqlite3.DatabaseError, Damaged) as error:
        if not isinstance(error, Damaged) and not any(words in str(error) for words in _DAMAGE):
            raise
    # It is damaged, which may well be why it is being restored.
    connection.close()
    aside = live.with_name(f"{DAMAGED}{_now()}.sqlite3")
    for suffix in ("", "-wal", "-shm"):
        if Path(f"{live}{suffix}").exists():
            Path(f"{live}{suffix}").rename(f"{aside}{suffix}")
    _overwrite(live, backup)
    return aside


def _overwrite(live: Path, backup: Connection) -> Path | None:
    """Copy the backup into the open database, and return where the old contents are kept.

    SQLite takes the write lock with the first page that it copies, and until the last it shows
    readers the old contents. So they are backed up just after the first.
    """
    kept: list[Path | None] = []

    def after_each_page(status: int, *_: int) -> None:
        if status == sqlite3.SQLITE_OK and not kept:
            kept.append(_keep_what_is_there())

    # Connecting puts a new file in the mode that allows those readers.
    connection.ensure_connection()
    with closing(sqlite3.connect(live)) as target:
        backup.connection.backup(target, pages=1, progress=after_each_page)
    return kept[0]


def _keep_what_is_there() -> Path | None:
    return back_up_as("before-restore") if has_data() else None


def _unpack(file: Path, copy: Path) -> str:
    """Copy a backup, check it, and return the secret key that it holds.

    The file may also be a site's own database, whose latest changes are in a log beside it.
    """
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
