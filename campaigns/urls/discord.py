from django.urls import path

from ..views import discord

urlpatterns = [
    path("campaigns/<slug:uid>/discord/", discord.discord, name="discord"),
    path("campaigns/<slug:uid>/discord/topics/", discord.choose_topics, name="discord_topics"),
    path("campaigns/<slug:uid>/discord/test/", discord.send_test, name="discord_test"),
    path("campaigns/<slug:uid>/discord/stop/", discord.disconnect, name="discord_stop"),
    path("campaigns/<slug:uid>/discord/status/", discord.status, name="discord_status"),
]
