from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from ..actions import accounts
from ..forms.accounts import PasswordForm, TokenForm
from ..queries.accounts import characters_erased_with, fate_of
from ..queries.campaigns import deleted_campaigns, seats_of
from ..queries.jobs import jobs_of
from .http import form_page, posted
from .identity import any_person, keeping_guest, person_of


@require_safe
def data(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    return render(request, "account/data.html", {"person": person, "jobs": jobs_of(person)})


@login_required
@form_page
def tokens(request: HttpRequest) -> HttpResponse:
    if uid := request.POST.get("revoke", "").replace("\0", ""):
        accounts.revoke_token(any_person(request), uid)
        messages.success(request, "That token no longer works.")
        return redirect("api_tokens")
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        with form.showing_refusals():
            secret = accounts.make_token(any_person(request), **form.cleaned_data)
            form = TokenForm()
    person = person_of(request)
    own = person.api_tokens.order_by("id") if person else []
    return render(request, "account/tokens.html", {"form": form, "secret": secret, "tokens": own})


@login_required
@form_page
def delete(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(posted(request), request.user)
    if form.is_valid():
        accounts.erase(any_person(request))
        with keeping_guest(request):
            auth.logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    person = person_of(request)
    campaigns = dict.fromkeys(
        [*(seat.campaign for seat in seats_of(person)), *deleted_campaigns(person)]
    )
    context = {
        "form": form,
        "characters": characters_erased_with(person) if person else [],
        "borrowed": [seat for seat in seats_of(person) if seat.account != person],
        "campaigns": [(campaign, fate_of(campaign, person)) for campaign in campaigns if person],
    }
    return render(request, "account/delete.html", context)
