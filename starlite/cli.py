"""The `starlite` command: Django's own, once the data folder is there."""

import atexit
import gc
import os
import sys

from django.core.management import execute_from_command_line

from . import data_folder, environment

STORE_NOTHING = {"sheet", "colossus", "roster", "help", "version", "--help", "-h", "--version"}


def main() -> None:
    # Starting up makes many objects and no garbage, and so does a large file.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "starlite.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command == "runserver":
        os.environ.setdefault("STARLITE_DEBUG", "1")
    if fault := next(environment.faults(), ""):
        sys.exit(fault)
    if command not in STORE_NOTHING and not {"--help", "-h"} & set(sys.argv):
        try:
            data_folder.create()
        except OSError as error:
            sys.exit(
                f"Can't write to the data folder {data_folder.path()}: {error.strerror}. "
                "Set STARLITE_DATA to a folder that you can write to."
            )
    execute_from_command_line(sys.argv)
