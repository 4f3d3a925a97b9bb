"""Rosters as groups really keep them: in wikis, with tick boxes, totals and a graveyard."""

import datetime

import pytest
from django.core.management import call_command

from campaigns.presenters.records import roster_rows
from rules.engine.refusal import Refusal

from ..helpers import CASES
from .test_spreadsheets import HEAD, read, saved, workbook

SAMPLES = sorted(path for path in (CASES / "rosters").iterdir() if path.suffix != ".expected")
BOTH_READY = ["Ines Odile 2 ready", "Tam Quill 1 ready"]
QUILL_IS_DEAD = ["Ines Odile 2 ready", "Tam Quill 1 dead"]
PLAIN = "Player,Character,Level\nInes,Odile,2\nTam,Quill,1\n"
MARKDOWN = "| Player | Character | Level |\n|---|:--|--:|\n| Ines | Odile | 2 |\n"


def cast(content, **options):
    found = read(content, **options)
    assert found.errors == []
    rows = roster_rows(found.campaigns[0])
    return [f"{row.player} {row.character} {row.level} {row.status}" for row in rows]


def said(content):
    return " ".join(map(str, read(content).problems))


def with_column(heading, odile, quill):
    rows = [["Player", "Character", "Level", heading], ["Ines", "Odile", 2, odile]]
    return saved([*rows, ["Tam", "Quill", 1, quill]])


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_the_command_prints_each_samples_roster(sample, capsys):
    call_command("roster", sample, format="csv")
    assert capsys.readouterr().out == sample.with_suffix(".expected").read_text("utf-8")


@pytest.mark.parametrize(
    ("heading", "odile", "quill"),
    [
        ("Status", "In town", "Slain"),
        ("Status", "✅ Active", "💀"),
        ("Status", "on a mission", "K.I.A."),
        ("Died", "FALSE", "TRUE"),
        ("Died", "", "x"),
        ("Deceased (Y/N)", "N", "Y"),
        ("Dead y/n", "0", "1"),
        ("Dead?", "☐", "☑"),
        ("Killed", "FALSCH", "WAHR"),
        ("Alive?", "✔️", "❌"),
        ("Still alive", "[x]", "[ ]"),
        ("Alive", "alive", "dead"),
        ("Alive/Dead", "Alive", "Dead"),
        ("Fate", "—", "Perished"),
    ],
)
def test_a_death_is_read_from_a_column_of_either_sense(heading, odile, quill):
    content = with_column(heading, odile, quill)
    assert (cast(content), said(content)) == (QUILL_IS_DEAD, "")


@pytest.mark.parametrize(
    ("heading", "quill", "status", "warning"),
    [
        ("Status", "Dead (eaten by a grue)", "dead", "is read as dead"),
        ("Status", "Missing", "ready", "“Missing” is read as ready"),
        ("Status", "Left the party", "retired", "is read as retired"),
        ("Status", "Resting (2 sessions)", "resting", ""),
        ("Died", "Session 4", "dead", "“Session 4” is read as dead"),
        ("Cause of death", "A grue", "dead", "is read as dead"),
        ("Retired?", "yes", "retired", ""),
        ("Active", "no", "retired", "“no” is read as retired"),
        ("Resting", "FALSE", "ready", ""),
        ("Streak", "?", "ready", ""),
    ],
)
def test_what_is_not_stated_outright_is_read_with_a_warning(heading, quill, status, warning):
    content = with_column(heading, "", quill)
    assert cast(content) == ["Ines Odile 2 ready", f"Tam Quill 1 {status}"]
    assert warning in said(content) if warning else not said(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_column("Status", "", "Purple"), "Row 3: Status “Purple” should be ready, resting"),
        (with_column("Status", "", "TRUE"), "Row 3: Status “TRUE” should be ready, resting"),
        (with_column("Alive", "yes", ""), "Row 3: Alive is empty, which isn't read as a no"),
        ("Player,Character,Alive,Dead\nA,B,yes,yes", "Row 2: It says that the character is both"),
        ("Player,Character,Level\nA,B,-1", "Row 2: Level “-1” should be"),
        ("Player,Character,Level\nA,B,pilot 9", "Row 2: Level “pilot 9” should be"),
        ("Player,Character,Level\nA,B,pilot 2", "Row 2: Star Lite has no class “pilot”"),
        (MARKDOWN + "| Tam | ~~Quill~~ | 1 |", "Row 4: A line through a name isn't read as"),
    ],
)
def test_nothing_is_guessed_in_silence(content, message):
    assert message in said(content)


def test_tick_boxes_under_died_are_read_in_a_workbook_and_in_a_log():
    rows = [["Player", "Character", "Level", "Died"], ["Ines", "Odile", 2, False]]
    assert cast(workbook([*rows, ["Tam", "Quill", 1, True]])) == QUILL_IS_DEAD
    log = "Session,Outcome,Player,Character,Level,Died\n1,lost,Ines,Odile,2,FALSE\n"
    assert cast(log + "1,,Tam,Quill,1,TRUE") == QUILL_IS_DEAD


@pytest.mark.parametrize(
    "name",
    [
        *("__Quill__", "_Quill_", "***Quill***", "`Quill`", "<b>Quill</b>", "Quill[^1]"),
        *("[[crew/Quill]]", "[[Quill the Bold|Quill]]", r"[[Quill the Bold\|Quill]]"),
        *("**[Quill](https://example.org/q_1 'Sheet')**", "![](q.png) Quill"),
    ],
)
def test_markup_is_no_part_of_a_name(name):
    assert cast(f"{MARKDOWN}| Tam | {name} | **1** |") == BOTH_READY


def test_marks_that_are_no_markup_stay_in_a_name():
    assert cast(MARKDOWN + r"| Tam | K_9 \| A*B &amp; Co | 1 |")[1] == "Tam K_9 | A*B & Co 1 ready"
    assert cast(PLAIN.replace("Quill", "*Quill*"))[1] == "Tam *Quill* 1 ready"


TABLES = {
    "prose round it": f"# Crew\n\nWho, what | when.\n\n{MARKDOWN}|Tam|Quill|1|\nWe meet, at 7.\n",
    "other tables": f"|Item|Cost|\n|-|-|\n|Axe|3|\n\n{MARKDOWN}|Tam|Quill|1|\n\n"
    "## Loot\n|Item|Cost|Where|\n|-|-|-|\n|Axe|3|Hold|\n",
    "a blank line in it": f"{MARKDOWN}\n| Tam | Quill | 1 |\n",
    "no outer bars": "Player | Character | Level\n--- | --- | ---\nInes | Odile | 2\nTam|Quill|1",
    "fenced": f"```\n{MARKDOWN}| Tam | Quill | 1 |\n```",
    "a cell to a line": "{{Crew}}\n== Crew ==\n{| class='wikitable'\n|+ Our crew\n|-\n"
    '! scope="col" | Player\n! Character\n! Level\n|-\n| [[User:Ines|Ines]]\n'
    "| style=\"color: red\" | '''Odile'''\n| 2\n|-\n| Tam || [https://example.org Quill] || 1\n|}"
    "\n[[Category:Crew]]",
    "old line ends": "{|\r! Name !! Player !! Level\r|-\r|Odile||Ines||2\r|-\r|Quill||Tam||1\r|}",
    "CSV from a chat": f"```csv\n{PLAIN}```\n",
    "other digits": PLAIN.replace("2", "２").replace("1", "1E+00"),
    "foes killed": with_column("Killed", "12", "1"),
    "a year's score": with_column("2026", "Best roll", "12"),
    "DokuWiki": "^ Player ^ Character ^ Level ^\n| Ines | //Odile// | 2 |\n| Tam | Quill | 1 |",
    "Confluence": "||Player||Character||Level||\n|Ines|Odile|2|\n|Tam|Quill|1|",
    "Wikidot": "||~ Player ||~ Name ||~ Level ||\n|| Ines || Odile || 2 ||\n||Tam||Quill||1||",
    "boxes": "┌─┬─┬─┐\n│ Player │ Name │ Level │\n├─┼─┼─┤\n│ Ines │ Odile │ 2 │\n│Tam│Quill│1│\n",
    "spaces": "Player  Class    Character  Level\nInes             Odile      2\n"
    "Tam     Warrior  Quill      1",
    "a sentence below": PLAIN + "\nWe meet on Fridays, at the usual place.\nUpdated: 3 May\n",
    "a total": PLAIN + "Total,2,3\n",
    "a total under Character": PLAIN + ",TOTAL,3\nAverage level,,1.5\nTotal: 2 characters",
    "dashes": PLAIN + "Wren,-,-\nBo,n/a,\nCy,TBD,\nDi,(none),\n—,—,—\n",
    "players as headings": "Player,Character,Level\nInes,,\n,Odile,2nd\nTam,,\n,Quill,1st\n",
}


@pytest.mark.parametrize("kind", TABLES)
def test_only_the_characters_in_a_table_become_characters(kind):
    assert cast(TABLES[kind]) == BOTH_READY


def test_rows_that_are_left_out_are_named():
    assert "Row 4: “Total” is taken for a total, and left out" in said(PLAIN + "Total,2,3")
    assert "Row 4: “We meet on Fridays.” is taken for a remark" in said(
        PLAIN + "We meet on Fridays."
    )
    assert "Wren gets a seat, but has no character yet" in said(PLAIN + "Wren,—,")
    assert cast(HEAD + "1,lost,Ines,Odile,2\n1,,Wren,—\nTotal,,,1") == BOTH_READY[:1]


def test_names_that_only_look_like_asides_are_kept():
    names = ["Count", "Mean Jean", "Dead Eye Dick", "Sum"]
    content = "Player,Character,Level\n" + "".join(f"Ines,{name},1\n" for name in names)
    assert cast(content) == [f"Ines {name} 1 ready" for name in sorted(names)]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace("Tam", "Graveyard,,\nTam"),
        PLAIN.replace("Tam", "\n,--- THE FALLEN ---,\nPlayer,Character,Level\nTam"),
        PLAIN.replace("Quill", "Quill (dead)"),
        PLAIN.replace("Quill", "Quill †"),
        "Player,Character,Level\nDead characters\nTam,Quill,1\nActive\nInes,Odile,2",
        MARKDOWN + "\n## Graveyard\n\n| Name | Player | Session |\n|-|-|-|\n| Quill | Tam | 4 |",
        MARKDOWN + "| **Graveyard** | | |\n| Tam | Quill | 1 |",
        "{|\n! Player !! Name !! Level\n|-\n| Ines || Odile || 2\n|-\n! colspan=3 | Graveyard\n"
        "|-\n| Tam || Quill || 1\n|}",
    ],
)
def test_those_in_the_graveyard_are_dead(content):
    assert cast(content) == QUILL_IS_DEAD
    assert "read as dead" in said(content)


def test_a_cell_that_spans_rows_gives_each_its_player():
    table = "{|\n! Player !! Name\n|-\n| rowspan=2 | Ines || Odile\n|-\n| Quill\n|}"
    assert cast(table) == ["Ines Odile 1 ready", "Ines Quill 1 ready"]


def test_notes_go_to_the_character_or_the_session():
    rows = [["Player", "Character", "Notes", "Notes (GM only)"]]
    rows += [["Ines", "Odile_x000D_\n", "Owes *Tam*._x000D_\nHums.", "A spy"]]
    for content in (saved(rows), workbook(rows)):
        [odile] = read(content).campaigns[0]["characters"]
        texts = odile["name"], odile["notes"], odile["private_notes"]
        assert texts == ("Odile", "Owes *Tam*.\nHums.", "A spy")
    log = "Session,Outcome,Player,Character,Notes\n1,lost,A,B,Rats.\n1,,C,D,Rats.\n"
    log += "2,lost,A,B,Fled\n2,,C,D,Hid\n"
    notes = [session["notes"] for session in read(log).campaigns[0]["sessions"]]
    assert notes == ["Rats.", "B: Fled\n\nD: Hid"]


def sessions_of(content, **options):
    records = read(content, **options).campaigns[0]
    names = {row["id"]: row["name"] for row in records["characters"]}
    return [
        (
            session["number"],
            session["outcome"],
            [names[p["character"]] for p in records["attendance"] if p["session"] == session["id"]],
        )
        for session in records["sessions"]
    ]


GRID = "Player,Character,Level,{},Total\nInes,Odile,2,x,x,✓,,3\nTam,Quill,1,,TRUE,FALSE,,1\n"


@pytest.mark.parametrize(
    "headings",
    [
        "1,2,3,4",
        "S1,S2,S3,S4",
        "Session 1,Session 2: Rats,Session 3 (13 Nov 2026),Session 4",
        "2026-10-16,2026-10-23,2026-10-30,2026-11-06",
        "Oct 16,Oct 23,Oct 30,Nov 6",
        "16/10,23/10,30/10,6/11",
    ],
)
def test_an_attendance_grid_keeps_its_sessions(headings):
    content = GRID.format(headings) + "Total,,,1,2,1,0,4\n"
    assert sessions_of(content) == [
        (1, "success", ["Odile"]),
        (2, "success", ["Odile", "Quill"]),
        (3, "success", ["Odile"]),
    ]
    assert cast(content) == BOTH_READY
    assert "no outcome for 3 sessions, so each is taken as a success" in said(content)


def test_a_grid_may_give_outcomes_dates_and_deaths():
    content = "Player,Character,S1,S2,S3\nDate,,13/11/2026,20/11/2026,\nOutcome,,won,lost,\n"
    content += "Ines,Odile,x,x,x\nTam,Quill,x,died,dead\n"
    assert sessions_of(content, outcome="failure") == [
        (1, "success", ["Odile", "Quill"]),
        (2, "failure", ["Odile", "Quill"]),
        (3, "failure", ["Odile"]),
    ]
    assert cast(content) == ["Ines Odile 1 ready", "Tam Quill 1 dead"]
    assert read(content).campaigns[0]["sessions"][0]["date"] == datetime.date(2026, 11, 13)


def test_a_grids_session_that_nobody_played_is_reported():
    content = "Player,Name,S1,S2\nA,B,x,\nOutcome,,won,lost"
    assert "Nobody is ticked under “S2”, so it is left out." in said(content)


def test_a_grids_own_counts_stand_over_those_of_its_sessions():
    found = read("Player,Name,Streak,S1,S2\nA,B,0,x,x\nA,C,,x,17")
    assert [(row.streak, row.adventures) for row in roster_rows(found.campaigns[0])] == [
        (0, 2),
        (2, 2),
    ]
    assert "Row 3: Under “S2”, a number is read as a tick." in map(str, found.problems)


def test_a_grid_that_is_unclear_says_where():
    assert "Row 2: “maybe”, under “S2”, should be" in said("Player,Name,S1,S2\nA,B,x,maybe")
    with pytest.raises(Refusal, match="two columns are both session 1"):
        read("Player,Name,S1,Session 1\nA,B,x,x")
    with pytest.raises(Refusal, match="200 columns"):
        read("Player,Name," + ",".join(map(str, range(1, 250))) + "\nA,B" + ",x" * 249)
