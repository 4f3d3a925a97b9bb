from allauth.account import views as account
from django.urls import include, path

from . import pages
from .accounts.views import signup

urlpatterns = [
    path("", include("campaigns.urls")),
    path("api/v1/", include("campaigns.api.site")),
    path("rules/", include("rules.urls")),
    # Only the account pages that work without a mail server.
    path("accounts/signup/", signup, name="account_signup"),
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/password/", account.password_change, name="account_change_password"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("theme/", pages.theme, name="theme"),
    path("healthz", pages.health, name="health"),
]

handler400 = "starlite.errors.bad_request"
handler500 = "starlite.errors.server_error"
