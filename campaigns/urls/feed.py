from django.urls import path

from ..views.evening import box, feed

urlpatterns = [
    path("campaigns/<slug:uid>/rolls/", box.box, name="rolls"),
    path("campaigns/<slug:uid>/tonight/secret/", box.switch_secret, name="tonight_secret"),
    path("campaigns/<slug:uid>/tonight/earlier/", feed.earlier, name="tonight_earlier"),
]
