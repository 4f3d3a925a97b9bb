from allauth.account import views as account
from django.urls import include, path

from . import admin, guides, pages
from .accounts.views import email, needing_mail, signup

urlpatterns = [
    path("", include("campaigns.urls")),
    path("api/v1/", include("campaigns.api.site")),
    path("rules/", include("rules.urls")),
    path("guide/", guides.index, name="guide"),
    path("guide/<slug:name>/", guides.page, name="guide_page"),
    path("guide/pictures/<slug:name>.png", guides.picture, name="guide_picture"),
    path("accounts/signup/", signup, name="account_signup"),
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/password/", account.password_change, name="account_change_password"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/email/", needing_mail(email), name="account_address"),
    path("accounts/reset/", needing_mail(account.password_reset), name="account_reset_password"),
    path("accounts/reset/sent/", account.password_reset_done, name="account_reset_password_done"),
    path(
        "accounts/reset/done/",
        account.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    path(
        "accounts/reset/<slug:uidb36>/<slug:key>/",
        account.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("admin/", admin.site.urls),
    path("theme/", pages.theme, name="theme"),
    path("healthz", pages.health, name="health"),
]

handler400 = "starlite.errors.bad_request"
handler500 = "starlite.errors.server_error"
