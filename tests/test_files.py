"""Exports and rosters."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game import playing

CLEAN = """\
name,type,hp,dc,weapon,armor,skill.stealth
Éowyn,char,7/13,21,"sword, dagger",chain mail,expert
Orc,,5,,1d6+1,,
"""


def files(game):
    return {file.name: file.data for file in game.do("!export").reply.whispers["@gm"].files}


def imported(game, data, channel, name="roster.csv"):
    game.do("!gm\n!import", channel=channel, file=(name, data))
    return game.room(channel).table


@pytest.fixture
def played(table):
    table.do("!armors add Hide 1d6 ar=1 hp=9\n!npc set Orc1 armor=hide\n!cover Mira half material=2d4")
    table.do("!fight\n!attack 3d6 vs Orc1\n!round\n!condition Orc2 stunned 2\n!damage Mira 2\n!next")
    return table


def test_an_export_imports_to_an_equal_table(played):
    export = files(played)["table.json"]
    assert json.loads(export)["version"] == 1
    assert imported(played, export, "copy", "table.json").unstamped() == played.table.unstamped()


def test_an_import_can_be_undone(played):
    before = played.table.unstamped()
    played.do("!import", file=("empty.json", b'{"format": "gambeson", "version": 1, "table": {}}'))
    assert played.names == []
    played.do("!undo")
    assert played.table.unstamped() == before


def test_importing_a_tables_own_roster_changes_nothing(played):
    before = played.table
    played.do("!import", file=("roster.csv", files(played)["roster.csv"]))
    assert played.table == before


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace('"sword; dagger"', "sword, dagger"),
        CLEAN.replace(",", "\t").replace('"sword\t dagger"', "sword, dagger"),
        CLEAN.replace("name,type,hp", " Name , TYPE,HP "),
        "The Red Keep, level 2\n\n" + CLEAN + ",,,,,,\n\n",
        "sep=;\n" + CLEAN.replace(",", ";").replace("sword;", "sword,"),
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        CLEAN.replace(",21,", ",21.00,").replace("chain mail", "Chain\u00a0Mail "),
    ],
)
def test_a_roster_as_spreadsheets_save_it_equals_a_clean_one(game, saved):
    clean = imported(game, CLEAN.encode(), "clean")
    assert [(sheet.name, sheet.npc, sheet.hp) for sheet in clean.sheets] == [("Éowyn", False, 7), ("Orc", True, 5)]
    assert imported(game, saved.encode(), "saved") == clean


def test_an_empty_cell_sets_nothing(table):
    table.do("!import", file=("roster.csv", b"name,hp,str\ngarlax,,2\n"))
    assert (table["Garlax"].hp, table["Garlax"].strength, table["Garlax"].owner) == (13, 2, "@ann")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", CLEAN.encode("cp1252"), "CSV UTF-8"),
        ("a.csv", CLEAN.encode("utf-16"), "CSV UTF-8"),
        ("a.csv", b"name,hp\nA,1".decode().encode("utf-16-le"), "CSV UTF-8"),
        ("a.xlsx", b"PK\x03\x04", "CSV UTF-8"),
        ("a.csv", b"", "no header"),
        ("a.csv", b"name,hp\nA,1\n\nB,lots\n", "Row 4, column `hp`"),
        ("a.csv", b"name,hp\nA,13-Jul\n", "Row 2, column `hp`"),
        ("a.csv", b"name,hp\nA,\n", "Row 2, column `hp`"),
        ("a.csv", b"name,hp\n,4\n", "Row 2, column `name`"),
        ("a.csv", b"name,hp\nA,1\na,2\n", "Row 3, column `name`"),
        ("a.csv", b"name,hp,type\nA,1,hero\n", "Row 2, column `type`"),
        ("a.csv", b"name,hp,wepon\nA,1,axe\n", "Row 1, column `wepon`"),
        ("a.csv", b"name,hp\nA,1,axe\n", "Row 2, column `C`"),
        ("a.csv", b'name,hp\nA,1\n"B,2\n', "Row 3"),
        ("a.json", b'{"format": "gambeson", "version": 2}', "newer release"),
        ("a.json", b'{"format": "gambeson", "version": 1, "table": {"rules": {"bleed": -1}}}', "rules.bleed"),
        ("a.json", b'{"format": "gambeson", "version": 1, "tab', "not a whole"),
        ("a.json", b"[" * 100_000, "not a whole"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_is_refused_whole_with_its_cause(table, name, data, cause):
    assert cause in table.refuse("!import", file=(name, data))


@pytest.mark.parametrize("name", ["=SUM(A1)", "+1 Guard", "-Q", "@everyone", "'=x", "Smith, John", 'Tom "Red" Lee'])
def test_a_name_stays_text_in_a_spreadsheet_and_comes_back_unchanged(game, name):
    game.do(f'!gm\n!npc add {name if chr(34) in name else chr(34) + name + chr(34)} hp=3 side="=1+1"')
    roster = files(game)["roster.csv"]
    [row] = csv.DictReader(io.StringIO(roster.decode("utf-8-sig")))
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row.values())
    assert [(sheet.name, sheet.side) for sheet in imported(game, roster, "copy").sheets] == [(name, "=1+1")]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    with playing(tmp_path_factory.mktemp("files") / "game.db") as game:
        game.do("!gm\n!weapons add Maul 2d6\n!npc add Orc x2 hp=20 dc=5 weapon=maul armor=mail skill.x=expert")
        game.do("!char add Al hp=20 dc=9\n!fight\n!damage Al 5\n!cover Al half material=1d4\n!condition Al hot 2")
        yield game, files(game)


def assert_refused_or_playable(game, name, data):
    before = game.room()
    if not game.say("!import", file=(name, data)).ok:
        assert game.room() == before
        return
    for command in ("party", "sheet Al", "attack Orc1 vs Al", "attack Al vs Orc1", "next", "round", "export", "log"):
        assert game.say(f"!{command}").text
    room = game.room()
    game.engine.cache.drop(room.channel)
    assert game.room() == room


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@settings(max_examples=300)
@given(st.integers(0, 999), st.sampled_from([None, 0, -1, 1, 10**9, 10**30, 1.5, "", "x", "a\nb", "vs", [], {}, True]))
def test_an_edited_export_is_refused_or_playable(exported, place, value):
    game, originals = exported
    document = json.loads(originals["table.json"])
    spots = list(places(document))
    node, key = spots[place % len(spots)]
    node[key] = value
    assert_refused_or_playable(game, "a.json", json.dumps(document).encode())


@settings(max_examples=200)
@given(st.integers(0, 999), st.integers(0, 4), st.sampled_from([*'",;\t\n=-/\0é', "", "1d0", "9" * 30, "(" * 99]))
def test_a_mangled_roster_is_refused_or_playable(exported, place, cut, inserted):
    game, originals = exported
    roster = originals["roster.csv"]
    place %= len(roster)
    game.do("!import", file=("a.json", originals["table.json"]))
    assert_refused_or_playable(game, "a.csv", roster[:place] + inserted.encode() + roster[place + cut :])
