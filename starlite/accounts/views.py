from collections.abc import Callable

from allauth.account import views as account
from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import require
from campaigns.forms.accounts import PasswordForm
from campaigns.views.http import form_page, posted

from .models import User


def signup(request: HttpRequest) -> HttpResponse:
    try:
        response: HttpResponse = account.signup(request)
    except IntegrityError:  # The name was taken a moment ago, which the form will now say.
        response = account.signup(request)
    return response


def needing_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def where_there_is_mail(request: HttpRequest) -> HttpResponse:
        require(settings.HAS_MAIL)
        return view(request)

    return where_there_is_mail


class EmailForm(PasswordForm):
    email = forms.EmailField(
        label="E-mail address", help_text="Used only to reset your password.", required=False
    )
    field_order = ["email"]


@login_required
@form_page
def email(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=request.user.pk or 0)
    form = EmailForm(posted(request), user)
    form.initial["email"] = user.email
    if form.is_valid():
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(email=form.cleaned_data["email"].lower())
            # This is allauth's copy of the old address.
            EmailAddress.objects.filter(user=user).delete()
        messages.success(request, "Saved.")
        return redirect("data")
    context = {"form": form, "title": "Your e-mail address", "back": reverse("data")}
    return render(request, "form_page.html", context)
