import gc

import pytest
from hypothesis import settings

from .helpers import Table
from .server import Server

settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


def pytest_collection_finish():
    """Spare the collector from walking all that has been imported, which lasts the whole run."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def table(db):
    return Table()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Server(folder, DJANGO_SETTINGS_MODULE="tests.server_settings") as running:
        yield running
