from django.http import Http404, HttpRequest, HttpResponse


def play(request: HttpRequest, uid: str) -> HttpResponse:
    raise Http404
