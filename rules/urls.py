from django.urls import path

from . import views

urlpatterns = [
    path("", views.reference, name="rules"),
    path("monsters/", views.bestiary, name="bestiary"),
]
