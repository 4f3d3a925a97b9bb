import datetime

from django.urls import reverse
from django.utils import timezone

from ...helpers import OpenForm, fresh, text_of


def days_ago(days):
    return timezone.localdate() - datetime.timedelta(days)


def page(table, route, **query):
    return text_of(table.client.get(reverse(route, args=[table.campaign.uid]), query))


def correction(table, session):
    return OpenForm(table, reverse("session_correct", args=[session.uid]))


def played(session):
    return list(session.attendance.values_list("character__name", "fate"))


def credit(*characters):
    return [fresh(character).adventures for character in characters]
