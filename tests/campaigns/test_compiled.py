"""A compiled query gives what its queryset would, whatever it was first called with."""

import datetime

from django.db.models import Exists, OuterRef
from django.utils import timezone

from campaigns.models import Character, Check, Session
from campaigns.models.compiled import LONGEST_LIST, compiled


def sessions(campaign, title, since, keys, *, most):
    found = Session.objects.filter(campaign=campaign, created__gt=since, pk__in=keys)
    found = found if title is None else found.filter(title=title)
    checked = found.annotate(is_checked=Exists(Check.objects.filter(session=OuterRef("pk"))))
    return checked.select_related("adventure", "referee").defer("notes").order_by("-id")[:most]


def told(session):
    own = {name: value for name, value in vars(session).items() if name != "_state"}
    return own, session.adventure.name, session.referee


def test_it_agrees_with_the_orm_for_every_shape_of_argument(table):
    rook = table.add("Mara", "Rook")
    played = [
        table.play(rook, title=t, outcome=o) for t, o in (("a", "success"), ("'%s", "failure"))
    ]
    keys, quick = [session.pk for session in played], compiled(sessions)
    long_ago = timezone.now() - datetime.timedelta(days=1)
    cases = [
        ((None, long_ago, keys), 5, 2),
        ((None, long_ago, keys), 1, 1),
        (("a", long_ago, keys), 5, 1),
        (("'%s", long_ago, keys), 5, 1),
        ((None, played[0].created, keys), 5, 1),
        ((None, long_ago, keys[:1]), 5, 1),
        ((None, long_ago, []), 5, 0),
        ((None, long_ago, keys * LONGEST_LIST), 5, 2),
    ]
    for arguments, most, count in cases:
        found = quick(table.campaign, *arguments, most=most)
        plain = sessions(table.campaign, *arguments, most=most)
        assert (len(found), list(map(told, found))) == (count, list(map(told, plain)))
    assert quick(type(table)().campaign, None, long_ago, keys, most=5) == []


def test_it_is_built_once_but_read_every_time(table, django_assert_num_queries):
    builds = []

    @compiled
    def stable(player):
        builds.append(player)
        return Character.objects.filter(player=player)

    seat = table.seat("Mara")
    assert stable.first(seat) is None
    rook = table.add("Mara", "Rook")
    with django_assert_num_queries(1):
        [found] = stable(seat)
        assert (found, found.player, found.weapons) == (rook, seat, list(rook.weapons))
    assert len(builds) == 1
