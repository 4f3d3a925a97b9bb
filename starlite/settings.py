"""Settings come from the environment (docs/hosting.md). Reading them writes no file."""

import hmac
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from . import data_folder
from .environment import listed, value
from .logs import without_addresses

django_stubs_ext.monkeypatch()  # lets Django's generic classes take type arguments
env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA = data_folder.path()

DEBUG = env.bool("STARLITE_DEBUG", default=False)
SECRET_KEY = data_folder.secret_key()

_public = urlsplit(value("STARLITE_URL"))
PUBLIC_URL = f"{_public.scheme}://{_public.netloc}" if _public.netloc else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *listed("STARLITE_HOSTS")]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
TRUSTED_PROXIES = listed("STARLITE_TRUSTED_PROXIES", default="127.0.0.1, ::1")
if _public.scheme == "https":
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # Redirecting to https is the proxy's job, and the rest of the domain isn't ours to commit.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
INVITE_ONLY = value("STARLITE_SIGNUP").lower() not in ("open", "")
DAILY_BACKUPS = env.int("STARLITE_BACKUPS", default=14)
GUEST_RATE = env.int("STARLITE_GUEST_RATE", default=1_200)  # writes in ten minutes, by address
API_RATE = env.int("STARLITE_API_RATE", default=240)  # requests a minute
_DISCORDS_HOSTS = "discord.com, discordapp.com, ptb.discord.com, canary.discord.com"
WEBHOOK_HOSTS = [host.lower() for host in listed("STARLITE_WEBHOOK_HOSTS", default=_DISCORDS_HOSTS)]

INSTALLED_APPS = [
    "starlite",
    "starlite.accounts",
    "campaigns",
    "rules",
    "allauth",
    "allauth.account",
    "django_htmx",
    "ninja",  # so that the API's reference page comes from our own files
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "starlite.database.presence.guard_data",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "starlite.logs.requests",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "starlite.middleware.GZipLarger",
    "csp.middleware.CSPMiddleware",
    "starlite.cookies.leave_cookies_alone_in_the_background",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "starlite.cookies.adopt_old_cookies",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "starlite.middleware.time_zone",
    "starlite.middleware.PageMiddleware",
]
ROOT_URLCONF = "starlite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "starlite.pages.frame",
            ],
            "builtins": [
                "rules.filters",
                "campaigns.views.tags",
                "campaigns.views.board_tags",
                "campaigns.views.components",
                "campaigns.views.market_tags",
                "campaigns.views.panel_tags",
                "campaigns.views.parts",
                "campaigns.views.tabs",
                "starlite.pages",
            ],
        },
    }
]
FORM_RENDERER = "starlite.pages.FormRenderer"
CSRF_FAILURE_VIEW = "starlite.errors.csrf_failure"
MESSAGE_STORAGE = "starlite.cookies.MessageStorage"

# Cookies are named after the secret key. It tells two sites on one host apart, and it stays with
# a site through a restart, a new port and a restore, as the sessions that it signs need it to.
_site = hmac.new(SECRET_KEY.encode(), b"cookie names", "sha256").hexdigest()[:8]
SESSION_ENGINE = "starlite.sessions"
SESSION_COOKIE_NAME = f"starlite_{_site}_session"
CSRF_COOKIE_NAME = f"starlite_{_site}_csrf"
MESSAGE_COOKIE_NAME = f"starlite_{_site}_messages"

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(value("DATABASE_URL"))
    if value("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "starlite.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In the database, so that every server counts the same requests towards a limit.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "starlite.accounts.usernames.Backend",
    # It signs nobody in, but the sessions from release 0.2 name it, and would end without it.
    "allauth.account.auth_backends.AuthenticationBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "starlite.accounts.adapter.AccountAdapter"
HAS_MAIL = bool(value("EMAIL_URL"))
if HAS_MAIL:
    vars().update(env.email_url_config(value("EMAIL_URL")), EMAIL_TIMEOUT=15)
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", default=f"starlite@{_public.hostname or 'localhost'}")
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", *["email"] * HAS_MAIL]
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "landing"
# The session is all that ties a guest to their characters.
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60

STATIC_URL = "/static/"
STATIC_ROOT = DATA / "static"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_SKIP_COMPRESS_EXTENSIONS = ["png", "woff2", "map"]
STORAGES = {"staticfiles": {"BACKEND": "starlite.static_files.Storage"}}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        # Older browsers judge the icons' <use> by this directive alone, so it can't be 'none'.
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        **{f"{kind}-src": ["'none'"] for kind in ("frame", "media", "object")},
        "worker-src": ["'self'"],
        **{f"{kind}-src": ["'self'"] for kind in ("connect", "font", "img", "script", "style")},
        "form-action": ["'self'"],
    }
}
# A session form has several fields for each of up to 200 players.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}},
    "filters": {"no_addresses": {"()": lambda: without_addresses}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain"},
        "errors": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "level": "ERROR",
            "filters": ["no_addresses"],
        },
    },
    "loggers": {
        "starlite": {"handlers": ["console"], "level": "INFO"},
        "django": {"handlers": ["errors"], "level": "ERROR"},
        "httpx": {"level": "WARNING"},  # It would log each address, and a webhook's is a secret.
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # its page names the fix
    },
}
