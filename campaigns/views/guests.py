"""What a guest made in a browser that someone has since signed in to."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from ..presenters.guests import tell_belongings
from .http import form_page
from .identity import adopt_guest, guest_of


@login_required
@form_page
def claim(request: HttpRequest) -> HttpResponse:
    """Ask whether the guest's things in this browser belong to the account that has signed in.

    A phone gets passed round a table, so signing in doesn't show whose they are.
    """
    onward = request.GET.get("next", "")
    if not url_has_allowed_host_and_scheme(onward, None):
        onward = reverse("landing")
    if (guest := guest_of(request)) is None:
        return redirect(onward)
    if "mine" in request.POST:
        adopt_guest(request, request.user)
        messages.success(request, "They are in your account now.")
        return redirect(onward)
    context = {"belongings": tell_belongings(guest), "onward": onward}
    return render(request, "account/claim.html", context)
