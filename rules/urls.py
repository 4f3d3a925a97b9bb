from django.urls import path

from . import views

urlpatterns = [
    path("", views.reference, name="rules"),
    path("how-to-play/", views.reference, name="how_to_play"),
    path("monsters/", views.bestiary, name="bestiary"),
]
