from django.http import Http404, HttpRequest, HttpResponse


def search(request: HttpRequest) -> HttpResponse:
    raise Http404


def campaign_search(request: HttpRequest, uid: str) -> HttpResponse:
    raise Http404
