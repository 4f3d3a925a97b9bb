from django.urls import path

from ..views.evening import feed

urlpatterns = [
    path("campaigns/<slug:uid>/rolls/", feed.log, name="rolls"),
]
