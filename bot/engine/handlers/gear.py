"""The catalog, and a table's own weapons and armors."""

from typing import Any, get_args

from msgspec.structs import replace

from bot.engine import values
from bot.engine.names import find, gear_index
from bot.engine.play import Play, handles
from bot.engine.reports import GearListed
from bot.rules.events import GearSet
from bot.rules.gear import Armor, Gear, Kind, Weapon, Weight, catalog
from grammar import limits
from grammar.commands.setup import AddGear, ListGear, RemoveGear
from grammar.errors import Refusal
from grammar.markup import code
from grammar.phrases import check_new_name
from grammar.spelling import key

_WEAPON_OPTIONS = {
    "kind": ("kind", lambda setting: values.word(setting, get_args(Kind))),
    "twohanded": ("two_handed", values.yes_or_no),
    "suppress": ("suppress", values.fixed_number),
}
_ARMOR_OPTIONS = {
    "ar": ("rating", values.fixed_number),
    "hp": ("hp", lambda setting: values.fixed_number(setting, least=1)),
    "class": ("weight", lambda setting: values.word(setting, get_args(Weight))),
}


def _shelf(gear: Gear, armor: bool) -> Any:
    return gear.armors if armor else gear.weapons


def all_of(play: Play, armor: bool) -> Any:
    """The catalog and then the table's own, which replaces any of the same name."""
    return tuple({key(one.name): one for gear in (catalog(), play.table.gear) for one in _shelf(gear, armor)}.values())


@handles
def list_gear(play: Play, command: ListGear) -> None:
    wanted = command.search.key if command.search else ""
    found = tuple(
        piece
        for piece in all_of(play, command.armor)
        if any(wanted in key(name) for name in (piece.name, *piece.aliases))
    )
    if not found:
        assert command.search
        raise Refusal(f"Nothing in the catalog has {code(command.search.text)} in its name.", command.search.at)
    play.tell(GearListed(found))


@handles
def add_gear(play: Play, command: AddGear) -> None:
    play.require_gm("add gear")
    options: dict[str, Any] = _ARMOR_OPTIONS if command.armor else _WEAPON_OPTIONS
    given = {}
    for setting in command.settings:
        attribute, read = options[values.known_key(setting.key, options, "an option of this gear")]
        given[attribute] = read(setting)
    piece = (Armor if command.armor else Weapon)(
        check_new_name(command.name), values.weapon_dice(command.dice), **given
    )

    own = _shelf(play.table.gear, command.armor)
    old = next((other for other in own if key(other.name) == command.name.key), None)
    _stock(play, command.armor, (*(other for other in own if other is not old), piece))
    # Sheets hold their own copy of their gear, so those who carry the old one are brought up to date.
    for sheet in play.table.sheets if old else ():
        if isinstance(piece, Weapon) and old in sheet.weapons:
            play.put(replace(sheet, weapons=tuple(piece if weapon == old else weapon for weapon in sheet.weapons)))
        elif isinstance(piece, Armor) and old == sheet.armor:
            worn = (sheet.max_armor_hp or 0) - (sheet.armor_hp or 0)
            hp = None if piece.hp is None else max(0, piece.hp - worn)
            play.put(replace(sheet, armor=piece, ar=piece.rating, armor_hp=hp, max_armor_hp=piece.hp))
    play.tell(GearSet(piece.name, armor=piece) if isinstance(piece, Armor) else GearSet(piece.name, weapon=piece))


@handles
def remove_gear(play: Play, command: RemoveGear) -> None:
    play.require_gm("remove gear")
    own = _shelf(play.table.gear, command.armor)
    piece = find(command.name, gear_index(own), what="gear of the table's own called", hint="The catalog's stays.")
    _stock(play, command.armor, tuple(other for other in own if other is not piece))
    play.tell(GearSet(piece.name))


def _stock(play: Play, armor: bool, shelf: Any) -> None:
    gear = replace(play.table.gear, **{"armors" if armor else "weapons": shelf})
    limits.GEAR.check(len(gear.pieces))
    play.table = replace(play.table, gear=gear)
