from django.urls import path

from ..views import market

urlpatterns = [
    path("campaigns/<slug:uid>/market/", market.party_market, name="market"),
    path("campaigns/<slug:uid>/market/trade/", market.trade_for_party, name="market_trade"),
    path("campaigns/<slug:uid>/market/open/", market.open_or_close, name="market_open"),
    path("campaigns/<slug:uid>/market/prices/", market.prices, name="market_prices"),
    path("characters/<slug:uid>/trade/", market.trade_for_character, name="character_trade"),
]
