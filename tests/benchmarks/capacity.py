"""How many live tables one server holds on SQLite, or two on PostgreSQL."""

from contextlib import ExitStack
from itertools import count

from ..server import POSTGRES, Browser, new_database
from .figures import report
from .load import Hall
from .sites import cpu_seconds, megabytes, serving

STEP, SECONDS = 25, 30
MOST_MILLISECONDS = 500


def test_capacity(tmp_path_factory):
    settings = new_database() | {"STARLITE_SECRET_KEY": "the same for both"}
    with ExitStack() as stack:
        servers = [
            stack.enter_context(serving(tmp_path_factory.mktemp("server"), **settings))
            for _ in range(2 if POSTGRES else 1)
        ]
        hall = Hall(Browser(servers[0]).sign_up().use_api(), servers)
        for tables in count(2 * STEP, STEP):
            hall.grow_to(tables)
            before = sum(map(cpu_seconds, servers))
            delay = 1000 * hall.play(SECONDS)
            busy = (sum(map(cpu_seconds, servers)) - before) / SECONDS
            note = f"{busy:.2f} cores, {megabytes(servers[0])[0]:.0f} MB a server"
            report(f"{tables} tables, p95", delay, MOST_MILLISECONDS, "ms", note)
            if delay > MOST_MILLISECONDS:
                break
