from ..server import Browser


class Game:
    """A campaign on a real server, with two players, run through the API."""

    def __init__(self, server):
        self.browser = browser = Browser(server).sign_up().use_api()
        self.id = browser.api("POST", "/campaigns", {"name": "Under fire"}).json()["id"]
        self.path = f"/campaigns/{self.id}"
        for name in ("Mara", "Theo"):
            seat = browser.api("POST", f"{self.path}/players", {"name": name}).json()["id"]
            browser.post(f"/players/{seat}/random/")
        self.cast = [
            c["id"] for c in browser.api("GET", f"{self.path}/roster").json()["characters"]
        ]

    def night(self, title):
        played = [{"character": uid, "override": True} for uid in self.cast]
        return {"title": title, "outcome": "success", "played": played}

    def file(self):
        return self.browser.api("GET", f"{self.path}/file").json()

    def check_whole(self):
        """Check that each session has its party and checks, and that the roster fits the log."""
        file = self.file()
        for session in file["sessions"]:
            rows = [
                sum(row["session"] == session["id"] for row in file[name])
                for name in ("attendance", "checks")
            ]
            assert (session["state"], rows) == ("closed", [2, 2])
        roster = self.browser.api("GET", f"{self.path}/roster").json()
        assert [c["adventures"] for c in roster["characters"]] == [len(file["sessions"])] * 2
        assert [session["number"] for session in file["sessions"]] == list(
            range(1, roster["next_session"])
        )
        return file


UNLIMITED = {"STARLITE_API_RATE": "1000000"}
