from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ... import access
from ...actions import grants
from ...forms.own_rules.grants import AdjustmentForm, GiftForm
from ..http import form_page
from ..identity import known_person


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, referee=True)
    character, build = rights.character, rights.character.build
    if key := request.POST.get("take_back"):
        grants.take_back_grant(person, character, key)
        messages.success(request, "Took that back.")
        return redirect(request.path)
    adjustment = AdjustmentForm(request.POST if "adjusts" in request.POST else None, build)
    gift = GiftForm(request.POST if "talent" in request.POST else None, build)
    for form in (adjustment, gift):
        if form.is_valid():
            with form.showing_refusals():
                grants.grant(person, character, form.grant())
                told = form.grant().told(build.rulebook)
                messages.success(request, f"Granted {character.name} {told}.")
                return redirect(character)
    context = {
        "viewer": rights.viewer,
        "character": character,
        "grants": [(grant, grant.told(build.rulebook)) for grant in build.grants],
        "adjustment": adjustment,
        "gift": gift,
    }
    return render(request, "own_rules/grants.html", context)
