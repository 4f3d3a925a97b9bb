from django.http import Http404, HttpRequest, HttpResponse


def choose(request: HttpRequest, uid: str) -> HttpResponse:
    raise Http404
