from django.urls import path

from . import views

urlpatterns = [
    path("", views.reference, name="rules"),
    path("how-to-play/", views.how_to_play, name="how_to_play"),
    path("monsters/", views.bestiary, name="bestiary"),
]
