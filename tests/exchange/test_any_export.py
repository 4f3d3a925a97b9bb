"""Whatever has happened in a campaign, each of its exports can be read."""

from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from campaigns import access
from campaigns.exchange import downloads, reading
from campaigns.presenters.records import roster_rows
from campaigns.queries.records import LOG, dump

from ..campaigns.test_any_history import History
from ..helpers import fresh


class ExportedHistory(History):
    def teardown(self):
        try:
            viewer = access.member(self.referee, fresh(self.table.campaign))
            stored = dump(viewer, LOG)
            whole = reading.read(downloads.everything(self.referee), reading.Options())
            assert roster_rows(whole.campaigns[0]) == roster_rows(stored)
            for table in downloads.TABLES:
                content = downloads.spreadsheet(viewer, table, "csv")
                if content.count(b"\n") > 1:
                    assert reading.read(content, reading.Options()).errors == [], content.decode()
        finally:
            super().teardown()


def test_any_history_can_be_imported(db):
    run_state_machine_as_test(
        ExportedHistory,
        settings=settings(
            max_examples=12,
            phases=[Phase.generate],
            stateful_step_count=15,
            suppress_health_check=list(HealthCheck),
        ),
    )
