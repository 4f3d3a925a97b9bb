import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "starlite.settings")
_django: Any = get_wsgi_application()

from .server.live import Streams  # noqa: E402  (needs Django's models)
from .server.spool import spooled  # noqa: E402

# Django's WSGI handler answers a page in half the time of its ASGI one, and a stream served
# beside it needs no thread.
application = Streams(spooled(WSGIMiddleware(_django, workers=8)))
