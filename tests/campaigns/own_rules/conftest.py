import pytest
from django.urls import reverse

from ...helpers import form_data, fresh, text_of
from ...packs import RIM, SCOUNDREL, install


class Editor:
    """The referee's pages for a campaign's own rules."""

    def __init__(self, table):
        self.table, self.client = table, table.client

    def url(self, route, *args):
        return reverse(route, args=[self.table.campaign.uid, *args])

    @property
    def rulebook(self):
        return fresh(self.table.campaign).rulebook

    def open(self, section, slug="", copy=""):
        """Return the form's address, and what a browser would send from it."""
        url = (
            self.url("own_rules_entry", section, slug)
            if slug
            else self.url("own_rules_new", section)
        )
        url += f"?copy={copy}" if copy else ""
        return url, form_data(self.client.get(url), "name")

    def send(self, section, slug="", copy="", **typed):
        url, sent = self.open(section, slug, copy)
        return self.client.post(url, sent | {"save": ""} | typed)

    def save(self, section, slug="", copy="", **typed):
        """Save an entry, agreeing to whatever that moves, and return it."""
        page = self.send(section, slug, copy, **typed)
        if page.status_code == 200 and page.context["to_agree"]:
            page = self.send(section, slug, copy, **typed, save=page.context["to_agree"].digest)
        assert page.status_code == 302, page.context["form"].errors
        entries = self.rulebook.section(section)
        return entries[slug] if slug else list(entries.values())[-1]

    def remove_pack(self, id):
        """Remove a pack, and return the question that was agreed to."""
        url = self.url("own_rules_remove")
        question = self.client.post(url, {"pack": id})
        self.client.post(url, {"pack": id, "accept": question.context["proposal"].digest})
        return text_of(question)

    def press(self, button, section, slug):
        url = self.url("own_rules_change", section, slug)
        return self.client.post(
            url, {button: ""}, follow=True, headers={"Referer": self.url("own_rules")}
        )


@pytest.fixture
def editor(table):
    return Editor(table)


@pytest.fixture
def vex(table):
    """Return an Android Scoundrel of Mara's, in a campaign that has the worked pack."""
    install(table, RIM)
    return table.add("Mara", "Vex", SCOUNDREL)
