from django.urls import reverse

from campaigns.actions import adjustments, characters
from campaigns.presenters.discord import discord_markdown


def get(table, route, **query):
    return table.client.get(reverse(route, args=[table.campaign.uid]), query)


def test_the_discord_text_fits_one_message_and_pings_nobody(table):
    for number in range(40):
        last = characters.add_name_only(
            table.referee, table.seat(f"Player {number:02}"), "@everyone <@&1> **🚀** " * 3
        )
    adjustments.adjust(table.referee, last, {"rest": 2}, "Flu")
    text = get(table, "discord").context["text"]
    assert 1800 < len(text.encode("utf-16-le")) // 2 <= 2000
    assert text.count("@") == text.count("@\u200b")
    assert "Player 39" in text.splitlines()[1]
    assert "sits out 2 more · back for 3" in text
    assert text.endswith("more on the roster.")


def test_a_link_within_the_site_is_only_its_words():
    text = discord_markdown("[the rules](/rules/) and [a map](https://maps.example/)")
    assert text == "the rules and a map (<https://maps.example/>)"
