"""Django's sessions in the database, read with a compiled query since every request reads one."""

import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.models.compiled import compiled


# Sessions are signed with this class's name, so it must stay the same as Django's.
class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        found = _unexpired.first(self.session_key, timezone.now())
        if found is None:
            self._session_key = None
        return found


@compiled
def _unexpired(key: str | None, now: datetime.datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).only("session_data")
