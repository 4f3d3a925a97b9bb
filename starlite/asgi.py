import gc
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "starlite.settings")
_django: Any = get_wsgi_application()

from .server.awaited_jobs import AwaitedJobs  # noqa: E402  (needs Django's models)
from .server.live import Streams  # noqa: E402
from .server.pages import Pages  # noqa: E402

# The ORM can't run on the event loop. One thread means one lasting connection.
_reader = ThreadPoolExecutor(1, "live")
# Django's WSGI handler answers a page in half the time of its ASGI one, and a stream served
# beside it needs no thread.
application = Streams(Pages(_django, AwaitedJobs(_reader)), _reader)

reverse("home")  # This imports every view, which the first visitor would otherwise wait for.
# What is loaded by now lasts as long as the process, so the collector needn't keep walking it.
gc.collect()
gc.freeze()
gc.set_threshold(10_000)
