"""The admin shows what is on the site, and switches accounts off. It edits nothing that the
actions look after, and shows no token and nobody's writing."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from campaigns.models import Campaign

from .accounts.models import User

site = admin.AdminSite(name="admin")
site.site_header = site.site_title = "Star Lite admin"
site.disable_action("delete_selected")
site.login = secure_admin_login(site.login)  # type: ignore[method-assign]  # with its limits


class ReadOnly(admin.ModelAdmin[Any]):
    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_manage_permission(self, request: HttpRequest) -> bool:
        return bool(getattr(request.user, "is_superuser", False))


@admin.register(Campaign, site=site)
class CampaignAdmin(ReadOnly):
    fields = ("name", "state", "kind", "is_sample", "changed")
    list_display = (*fields, "sessions_logged")
    list_filter = ("state", "is_sample")
    search_fields = ("name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return Campaign.objects.annotate(logged=Count("sessions")).order_by("-changed")

    @admin.display(ordering="logged")
    def sessions_logged(self, campaign: Any) -> int:
        return int(campaign.logged)


@admin.register(User, site=site)
class UserAdmin(ReadOnly):
    fields = list_display = ("username", "email", "is_active", "date_joined", "last_login")
    list_filter = ("is_active",)
    search_fields = ("username", "email")
    actions = ("switch_off", "switch_on")

    @admin.action(description="Switch these accounts off", permissions=["manage"])
    def switch_off(self, request: HttpRequest, users: QuerySet[User]) -> None:
        count = users.exclude(pk=request.user.pk or 0).update(is_active=False)
        self.message_user(request, f"Switched off: {count}. Your own account is never among them.")

    @admin.action(description="Switch these accounts on", permissions=["manage"])
    def switch_on(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self.message_user(request, f"Switched on: {users.update(is_active=True)}.")
