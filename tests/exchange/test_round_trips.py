import datetime
import functools
import io
import json
import random
import zipfile
from dataclasses import replace

import pytest
from django.apps import apps
from django.db import models, transaction
from django.urls import reverse
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from campaigns import access
from campaigns.actions import characters, imports
from campaigns.actions.roster import refold
from campaigns.exchange import campaign_file, character_file, files
from campaigns.models import Campaign, Character, Item
from campaigns.models.characters import BUILD_FIELDS
from campaigns.queries.records import SECTIONS, dump, renumbered
from rules.engine import book, generator
from rules.engine.build import Build
from rules.engine.fold import Standing
from rules.engine.refusal import Refusal

from ..factories import PersonFactory
from ..helpers import client_for, fresh, import_file, preview, text_of
from ..lived_in import SECRET, live_in

WITH_A_DATABASE = {
    "phases": [Phase.generate],
    "suppress_health_check": list(HealthCheck),
}
# What is stored but rightly absent from a campaign file.
NOT_EXPORTED = {
    "ids": "*.id *.uid *.campaign item.stash",
    "secrets": "campaign.invite_token campaign.roster_token player.token player.calendar_token "
    "character.share_token webhook.*",
    "accounts on this site": "player.account player_holders.* person.* apitoken.* character.owner "
    "character.stands_in_for roll.person change.person",
    "derived": "campaign.revision campaign.counters campaign.changed attendance.irregular "
    "check.due_level check.due_streak rest.* bookmark.* "
    + " ".join(f"character.{name}" for name in Standing._fields),
    "work in progress": "draft.* upload.* arrival.* job.* jobpiece.* edit.* change.undoable "
    "notice.* discordmessage.*",
    "in the file as whole packs, or only outside a campaign": "packversion.* character.packs "
    "character.asks_to_join character.was_turned_away",
    "one-use keys": "receipt.* change.key roll.key",
}


def test_every_stored_field_is_exported_or_excused():
    excused = set(" ".join(NOT_EXPORTED.values()).split())
    exported = {(s.model, name) for s in SECTIONS.values() for name in s.fields}
    missing = [
        f"{table}.{field.name}"
        for model in apps.get_app_config("campaigns").get_models(include_auto_created=True)
        for table in [model._meta.model_name]
        for field in model._meta.fields
        if (model, field.name) not in exported
        if not excused & {f"{table}.{field.name}", f"*.{field.name}", f"{table}.*"}
    ]
    assert missing == []


def test_a_character_file_holds_what_a_campaign_file_does_of_a_character():
    elsewhere = {"player", "deleted", "effects", "own_quirks", "portrait_tag"}
    held = {*BUILD_FIELDS, *character_file.PLAIN_FIELDS, *elsewhere}
    assert set(SECTIONS["characters"].fields) == held
    assert set(SECTIONS["items"].fields) == {"character", *character_file.ITEM_FIELDS}


def line(most):
    letters = st.characters(exclude_categories=("Cc", "Cs"))
    return st.text(letters, min_size=1, max_size=most).map(lambda t: " ".join(t.split()) or "x")


PROSE = st.text(st.characters(exclude_categories=("Cs",), exclude_characters="\0"), max_size=60)
MOMENTS = st.datetimes(
    datetime.datetime(1970, 1, 1),  # noqa: DTZ001
    datetime.datetime(2200, 1, 1),  # noqa: DTZ001
    timezones=st.just(datetime.UTC),
)
# These hang together with other values, so they keep the ones that play gave them.
FROM_PLAY = {
    *("state", "role", "outcome", "kind", "number", "left", "portrait_tag", "intended_class"),
    *("level", "archetype", "bonus", "character_class", "specialization", "slug", "type", "damage"),
    *("bonus_to", "first", "turn", "book_monster", "weapon_type", "ending", "choice", "foe_choice"),
    *("deciding", "foe_deciding", "starts", "off_book", "zone", "table", "pack_id"),
    *("tag", "danger", "width", "height"),
}


def any_value(section, field):
    if (
        field.name in FROM_PLAY
        or field.is_relation
        or (section, field.name) in (("adventures", "name"), ("links", "name"))
    ):
        return None
    if section == "characters" and field.name in ("emblem", "colour"):
        return st.sampled_from(["", *(book.EMBLEMS if field.name == "emblem" else book.COLOURS)])
    kinds = {
        models.BooleanField: st.booleans(),
        models.DateTimeField: MOMENTS,
        models.DateField: st.dates(),
        models.IntegerField: st.integers(1, 20),
        models.FloatField: st.floats(-1e6, 1e6),
        models.TextField: line(30) if section == "items" else PROSE,
        models.CharField: line(min(field.max_length or 0, 30) or 1),
    }
    found = next((values for kind, values in kinds.items() if isinstance(field, kind)), None)
    return st.sampled_from([value for value, _ in field.flatchoices]) if field.choices else found


def scramble(data, name, rows):
    for row in rows:
        values = {n: any_value(name, field) for n, field in SECTIONS[name].fields.items()}
        drawn = {n: data.draw(strategy) for n, strategy in values.items() if strategy is not None}
        type(row).objects.filter(pk=row.pk).update(**drawn)


def rolled_back(check):
    @functools.wraps(check)
    def example(*arguments, **named):
        with transaction.atomic():
            check(*arguments, **named)
            transaction.set_rollback(True)

    return example


def stored(viewer):
    return renumbered(dump(viewer))


@pytest.mark.sweep
def test_a_campaign_comes_back_the_same_whatever_its_fields_hold(table):
    live_in(table)
    viewer = access.member(table.referee, table.campaign)
    assert [name for name, rows in dump(viewer).items() if not rows] == []

    @settings(max_examples=12, **WITH_A_DATABASE)
    @given(st.data())
    @rolled_back
    def check(data):
        for name, section in SECTIONS.items():
            scramble(data, name, section.rows_of(table.campaign)[:2])
        refold(table.campaign)
        exported, person = campaign_file.write(viewer), PersonFactory()
        records = campaign_file.read(json.loads(exported))
        upload = imports.keep_upload(person, "", exported, None)
        list(imports.import_upload(person, upload, [records]))
        copy = access.member(person, upload.campaign)
        assert stored(copy) == stored(viewer)
        assert campaign_file.write(copy) == exported
        standings = [
            list(
                Character.objects.filter(player__campaign=c)
                .order_by("id")
                .values_list(*Standing._fields[:-1])
            )
            for c in (table.campaign, copy.campaign)
        ]
        assert standings[0] == standings[1]

    check()


@pytest.mark.sweep
def test_a_character_comes_back_the_same_whatever_its_fields_hold(table):
    live_in(table)
    lived = list(Character.objects.all())

    def facts(character):
        names = set(SECTIONS["characters"].fields) - {"player", "deleted", "own_quirks"}
        items = list(character.items.values(*character_file.ITEM_FIELDS))
        picture = bytes(character.portrait.jpeg) if character.portrait_tag else b""
        return (
            {name: getattr(character, name) for name in names},
            items,
            picture,
            character.all_quirks,
        )

    @settings(max_examples=60, **WITH_A_DATABASE)
    @given(st.data(), st.randoms(use_true_random=False), st.integers(1, 3), st.booleans())
    @rolled_back
    def check(data, luck, level, is_new):
        build = generator.roll_rest(Build(level=level), lambda sides: luck.randint(1, sides))
        character = (
            characters.create_character(table.referee, build)
            if is_new
            else fresh(luck.choice(lived))
        )
        scramble(data, "items", character.items.all()[: luck.randint(0, 1)])
        Item.objects.filter(
            pk__in=[i.pk for i in character.items.all() if luck.random() < 0.1]
        ).delete()
        scramble(data, "characters", [character])
        kept = {name: getattr(character, name) for name in ("armor", "shield", "detects")}
        wounds = min(fresh(character).wounds, character.max_hp)
        Character.objects.filter(pk=character.pk).update(**kept, wounds=wounds)
        character = fresh(character)
        exported = files.write_json(character_file.write(character))
        [read] = character_file.read(io.BytesIO(exported)).characters
        copy = fresh(imports.import_character(table.referee, read.to_store()))
        assert facts(copy) == facts(character)
        assert character_file.write(copy) == character_file.write(character)

    check()


def test_a_character_with_a_pick_still_to_make_comes_back(table):
    rook = table.add(
        "Mara",
        "Ilsa",
        replace(generator.roll_rest(Build(character_class="mind-mage"), lambda _: 1)),
    )
    Character.objects.filter(pk=rook.pk).update(level=2)
    exported = table.client.get(reverse("character_export", args=[rook.uid])).content
    assert import_file(table.client, exported)[0].character.build == fresh(rook).build


def test_only_a_referees_file_holds_secrets_and_none_holds_a_token(table):
    mara, url = live_in(table), reverse("campaign_export", args=[table.campaign.uid])
    referees, players = (client.get(url).text for client in (table.client, client_for(mara)))
    assert referees.count(SECRET) > 6
    assert SECRET not in players
    assert '"foe_choice": "evade"' in referees
    assert '"foe_choice": "evade"' not in players
    assert '"book_monster": "demon"' not in players
    tokens = [fresh(table.campaign).invite_token, mara.token, table.referee.user.password]
    tokens += [
        token
        for seat in table.campaign.players.all()
        for token in (seat.token, seat.calendar_token)
    ]
    assert [token for token in tokens if token in referees] == []
    assert import_file(client_for(mara), players)[0].done


def test_everything_of_mine_imports_whole_and_only_once(table):
    mara = live_in(table)
    characters.roll_character(mara)
    download = client_for(mara).get(reverse("export_everything")).content
    archive = zipfile.ZipFile(io.BytesIO(download))
    assert "characters/in campaigns/Ka D'Rel & Zoë’s b 🚀.json" in archive.namelist()
    assert not [name for name in archive.namelist() if SECRET.encode() in archive.read(name)]
    newcomer = PersonFactory()
    client = client_for(newcomer)
    assert "It is all in." in import_file(client, download)[1]
    assert "imported already" in text_of(preview(client, download))
    assert "imported already" in import_file(client, download)[1]
    assert (newcomer.characters.count(), newcomer.seats.count()) == (1, 1)


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:2]):
            yield from leaves(inner, (*path, key))
    if path:
        yield path


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.sweep
def test_a_damaged_campaign_file_is_refused_or_opens_on_every_page(table, seed):

    live_in(table)
    original = campaign_file.write(access.member(table.referee, table.campaign))
    wrong = [
        None,
        "",
        "x",
        "\0",
        "\ud800",
        -1,
        0,
        2,
        10**12,
        1.5,
        True,
        [],
        [1],
        ["x"],
        {},
        {"x": 1},
    ]
    dice, paths, opened = random.Random(seed), list(leaves(json.loads(original))), 0
    client = table.client
    for path in dice.sample(paths, 250):
        data = parent = json.loads(original)
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = dice.choice(wrong)
        try:
            records = campaign_file.read(data)
        except Refusal as refusal:
            assert str(refusal).encode()  # noqa: PT017
            continue
        with transaction.atomic():
            upload = imports.keep_upload(table.referee, "", b"", None)
            list(imports.import_upload(table.referee, upload, [records]))
            if (opened := opened + 1) % 3 == 0:
                for url in pages_about(Campaign.objects.get(pk=upload.campaign.pk), path[0]):
                    assert client.get(url, follow=True).status_code == 200, (path, url)
            transaction.set_rollback(True)
    assert opened > 15


def pages_about(campaign, section):
    routes = {
        "changes": "activity",
        "rolls": "rolls",
        "tables": "campaign_tools",
        "entries": "journal",
    }
    routes |= {"monsters": "monsters", "ships": "ship", "items": "stash", "answers": "schedule"}
    yield reverse(routes.get(section, "sessions"), args=[campaign.uid])
    rows = [*campaign.fights.exclude(state="deleted"), *campaign.ship_combats.all()]
    rows += Character.objects.filter(player__campaign=campaign)[:2]
    yield from (row.get_absolute_url() for row in [campaign, *rows])


def test_the_markets_prices_come_through_a_file_and_are_checked(table):
    prices = {"knife": 0, "rifle": None, "sword": 45}
    type(table.campaign).objects.update(market_closed=True, prices=prices)
    data = json.loads(campaign_file.write(access.member(table.referee, table.campaign)))
    [campaign] = campaign_file.read(data)["campaign"]
    assert (campaign["market_closed"], campaign["prices"]) == (True, prices)
    data["campaign"]["prices"]["knife"] = -1
    with pytest.raises(Refusal, match=r"prices\.knife"):
        campaign_file.read(data)
    data["campaign"]["prices"] = {f"Ware {number}": 1 for number in range(501)}
    with pytest.raises(Refusal, match="500"):
        campaign_file.read(data)
