import atexit
import os
import shutil
import tempfile
from pathlib import Path

# Tests never touch a real site's data, whatever the environment says.
SCRATCH = Path(tempfile.mkdtemp(prefix="starlite-tests-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)
for name in [name for name in os.environ if name.startswith(("STARLITE_", "EMAIL_"))]:
    del os.environ[name]
os.environ |= {"STARLITE_DATA": str(SCRATCH), "STARLITE_SECRET_KEY": "for tests"}
(SCRATCH / "static").mkdir()

from starlite.settings import *  # noqa: E402, F403
from starlite.settings import DATABASES, LOGGING  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock each other out as they do in the real thing.
    DATABASES["default"]["TEST"] = {"NAME": str(SCRATCH / "test.sqlite3")}
LOGGING["loggers"]["starlite"]["level"] = "ERROR"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
