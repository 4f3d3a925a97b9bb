"""For the server that many tests share and sign up on. The others hash passwords in earnest."""

from starlite.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
