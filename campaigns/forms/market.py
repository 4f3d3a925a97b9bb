"""The forms that buy, sell and set prices."""

import re
from typing import Any

from django import forms

from rules.engine.market import Market, Ware

from ..models.base import MAX_NAME
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_QUANTITY
from ..queries.market import price_facts, price_field
from ..queries.versions import version_of
from .base import Form, NameField, VersionField

_WHOLE_NUMBER = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18}")


class PriceField(NameField):
    """A whole number of credits. It is cleaned to text, in which 0 differs from an empty box."""

    widget = forms.TextInput(
        attrs={"autocomplete": "off", "inputmode": "numeric", "class": "short"}
    )
    default_error_messages = {"required": "Type a price."}

    def __init__(self, *, most: int = MAX_CREDITS, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.most = most

    def clean(self, value: Any) -> str:
        if not (text := super().clean(value)):
            return ""
        if not _WHOLE_NUMBER.fullmatch(text) or int(text.replace(",", "")) > self.most:
            raise forms.ValidationError(f"Use a whole number of credits, from 0 to {self.most:,}.")
        return str(int(text.replace(",", "")))


class OfferField(forms.RegexField):
    """What a button stands for: the price that it showed, a space, and a ware's key or an item."""

    def __init__(self) -> None:
        unreadable = {"invalid": "That button is damaged. Reload the page."}
        super().__init__(
            rf"\A[0-9]{{1,10}} .{{1,{MAX_NAME}}}\Z", required=False, error_messages=unreadable
        )

    def clean(self, value: Any) -> tuple[str, int] | None:
        price, _, thing = super().clean(value).partition(" ")
        return (thing, int(price)) if thing else None


class TradeForm(Form):
    """A trade, which sends one of `buy`, `sell` and `undo`.

    A referee may add `free`, or an `agreed` price.
    """

    buy = OfferField()
    sell = OfferField()
    undo = forms.CharField(required=False)
    free = forms.BooleanField(required=False)
    agreed = PriceField(required=False)
    quantity = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_QUANTITY,
        error_messages=dict.fromkeys(
            ("invalid", "min_value", "max_value"), f"A quantity runs from 1 to {MAX_QUANTITY:,}."
        ),
    )

    def clean(self) -> None:
        clean = self.cleaned_data
        if self.errors:
            return
        if not (clean["buy"] or clean["sell"] or clean["undo"]):
            raise forms.ValidationError("Choose something to buy or sell.")
        if "agreed" in self.data and not clean["agreed"]:
            raise forms.ValidationError("Type the price that each one sells for.")


class NewWareForm(Form):
    name = NameField(label="Name")
    price = PriceField(label="Price")

    def __init__(self, data: Any) -> None:
        super().__init__(data, auto_id="ware-%s")


class PricesForm(Form):
    seen = VersionField(required=False)

    def __init__(self, data: Any, market: Market) -> None:
        facts = price_facts(market)
        if data is not None:
            data = self._with_newer_wares(data, facts)
        super().__init__(data, initial=facts | {"seen": version_of(facts)})
        self.wares = {price_field(ware.key): ware for ware in market.wares}
        for name, ware in self.wares.items():
            self.fields[name] = PriceField(label=ware.name, required=False)
            self.fields[name].widget.attrs["placeholder"] = "Not sold"

    @staticmethod
    def _with_newer_wares(data: Any, facts: dict[str, str]) -> Any:
        """Return the data, with the stored price of any ware added since the page was drawn."""
        data = data.copy()
        for name, price in facts.items():
            data.setdefault(name, price)
        return data

    def rows_on(self, shelf: str) -> list[tuple[Ware, forms.BoundField]]:
        return [(ware, self[name]) for name, ware in self.wares.items() if ware.shelf == shelf]

    def prices(self) -> dict[str, int | None]:
        typed = {ware.key: self.cleaned_data[name] for name, ware in self.wares.items()}
        return {key: int(text) if text else None for key, text in typed.items()}

    def tell(self, name: str, value: Any) -> str:
        return str(value or "not sold")
