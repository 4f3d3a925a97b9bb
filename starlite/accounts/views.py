from allauth.account import views as account
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse


def signup(request: HttpRequest) -> HttpResponse:
    try:
        response: HttpResponse = account.signup(request)
    except IntegrityError:  # the name was taken a moment ago, which the form will now say
        response = account.signup(request)
    return response
