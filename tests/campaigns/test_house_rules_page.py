from django.urls import reverse

from ..helpers import form_data, fresh


def test_house_rules_are_previewed_without_being_saved(table):
    url = reverse("house_rules_edit", args=[table.campaign.uid])
    page = table.client.post(
        url, form_data(table.client.get(url), "armor") | {"sanity_threshold": 18, "armor": "−4"}
    )
    assert page.context["effects"].risks[1][:3] == [25, 30, 35]
    assert ("Defense in armor, with a shield", "−1", "+1") in page.context["effects"].examples
    assert fresh(table.campaign).house_rules == {}
