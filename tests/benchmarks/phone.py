"""A browser as the server sees it, at a cost so small that it can share the server's cores."""

import gzip
import re
import secrets
import time
from http.client import HTTPConnection
from urllib.parse import urlencode

_PANEL = re.compile(rb'<[^<>]*\b(?:data-panel|id="live")[^<>]*>')


class Phone:
    """A client that has one page open, and keeps track of its panels as `panels.js` does."""

    def __init__(self, browser):
        self.server, self.page, self.held, self.follows = browser.server, "", {}, {}
        self.token = browser.csrf_token()
        kept = [pair for pair in browser.cookies.items() if "csrf" in pair[0] or "sess" in pair[0]]
        self.cookies = "; ".join(map("=".join, kept))
        self.connection, self.last_used = HTTPConnection("127.0.0.1", self.server.port), 0
        self.seconds = self.content = None  # of the latest request

    def open(self, path):
        self.page, self.held, self.follows = path, {}, {}
        return self._ask(path, None, {})

    def refresh(self):
        """Fetch what the page lacks, as it does when it hears of a change."""
        return self._ask(self.page, None, self._htmx("") | {"HX-Trigger": "live"})

    def is_behind(self, counters):
        return any(counters.get(c, 0) > int(self.held[name]) for name, c in self.follows.items())

    def tap(self, path, form, panel=""):
        form = form | {"key": secrets.token_hex(8)}
        return self._ask(path, urlencode(form, True), self._htmx(panel))

    def submit(self, path, form):
        """Send a form without htmx. Its redirect isn't followed."""
        form = form | {"key": secrets.token_hex(8)}
        return self._ask(path, urlencode(form, True), {})

    @property
    def text(self):
        return self.content.decode()

    def _htmx(self, sender):
        headers = {"HX-Request": "true", "HX-Current-URL": self.server.url + self.page}
        if self.held.keys() - {"live"}:
            headers["X-Panels"] = urlencode(self.held | {"from": sender})
        return headers

    def _ask(self, path, form, headers):
        """Return the seconds that it took. htmx follows a redirect, and that counts."""
        if time.monotonic() - self.last_used > 4:  # The server hangs up after five.
            self.connection.close()
        sent = headers | {"Cookie": self.cookies, "Accept-Encoding": "gzip"}
        sent |= {"X-CSRFToken": self.token, "Content-Type": "application/x-www-form-urlencoded"}
        start = time.perf_counter()
        self.connection.request("POST" if form else "GET", path, form, sent)
        reply = self.connection.getresponse()
        body = reply.read()
        self.seconds, self.last_used = time.perf_counter() - start, time.monotonic()
        assert reply.status in (200, 302), (reply.status, path)
        if reply.status == 302 and (headers or not form):
            return self.seconds + self._ask(reply.getheader("Location"), None, headers)
        is_packed = reply.getheader("Content-Encoding") == "gzip"
        self.content = gzip.decompress(body) if is_packed else body
        for tag in _PANEL.findall(self.content):
            attributes = dict(re.findall(r'([\w-]+)="([^"]*)"', tag.decode()))
            self.held[attributes["id"]] = attributes.get("data-seen", "")
            if "data-follows" in attributes:
                self.follows[attributes["id"]] = attributes["data-follows"]
            if "data-cursor" in attributes:
                self.held[f"{attributes['id']}.cursor"] = attributes["data-cursor"]
        return self.seconds
