"""A page's live stream, on a network that fails without a word."""

import pytest
from playwright.sync_api import expect

from . import steps

# A stream that is closed from here raises no error, just like one that a router has dropped.
WATCH_STREAMS = """
window.streams = [];
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    streams.push(this);
    this.addEventListener("message", () => (document.title = `Heard ${streams.length}`));
  }
};
"""


@pytest.fixture
def page(visitor):
    """Return a new campaign's roster, with a clock that the test can move."""
    page = visitor()
    roster = steps.start_campaign(page)
    page.clock.install()
    page.add_init_script(WATCH_STREAMS)
    page.goto(roster)
    expect(page).to_have_title("Heard 1")
    return page


def change_elsewhere(visitor, page):
    other = visitor(storage_state=page.context.storage_state())
    other.goto(page.url)
    steps.add_player(other, "Mara", "Rook")


@pytest.mark.parametrize("cue", ["silence", "online"])
def test_a_dead_stream_is_replaced(visitor, page, cue):
    page.evaluate("streams[0].close()")
    change_elsewhere(visitor, page)
    if cue == "silence":
        page.clock.fast_forward(36_000)
    else:
        page.evaluate("dispatchEvent(new Event('online'))")
    expect(steps.card(page, "Rook")).to_be_visible()


def test_a_stream_that_repeats_its_revision_is_kept_and_fetches_nothing(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for _ in range(4):
        page.evaluate("streams[0].onmessage({ data: live.dataset.revision })")
        page.clock.fast_forward(15_000)
    assert page.evaluate("streams.length") == 1
    assert page.url not in requests


def test_a_spell_with_no_network_does_not_leave_the_page_polling(page):
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 5)
    page.route("**/live/*", lambda route: None)  # which never answers
    page.evaluate("dispatchEvent(new Event('online'))")
    page.clock.run_for(9_000)
    polls = page.evaluate("streams.slice(-3).map(({ url }) => url.endsWith('&poll'))")
    assert polls == [False, True, False]
