"""Initiative, and whose turn it is."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.dice.source import Cup
from bot.rules.options import Rules
from bot.rules.sheet import SKIPPED, Place, Sheet
from bot.rules.table import Table
from grammar.spelling import key

Rank = tuple[int, int, int, int]


def rank(sheet: Sheet) -> Rank:
    """Sorts those who have a place: highest roll, then highest bonus, then added first."""
    place = sheet.place
    assert place
    return -place.total, -place.bonus, place.first, sheet.id


def order(table: Table) -> list[Sheet]:
    return sorted((sheet for sheet in table.sheets if sheet.place), key=rank)


def roll_initiative(table: Table, cup: Cup) -> Table:
    parties: dict[object, list[Sheet]] = {}
    for sheet in table.sheets:
        if sheet.standing:
            parties.setdefault(key(sheet.side) if table.rules.order == "sides" else sheet.id, []).append(sheet)
    places: dict[int, Place] = {}
    for party in parties.values():
        places |= dict.fromkeys((sheet.id for sheet in party), _roll_place(party, table.rules, cup))
    table = table.with_sheets(*(replace(sheet, place=places.get(sheet.id), attacks=0) for sheet in table.sheets))
    return _give_turn(table, after=None)


def clear_order(table: Table) -> Table:
    busy = (sheet for sheet in table.sheets if sheet.place or sheet.attacks)
    return table.with_sheets(*(replace(sheet, place=None, attacks=0) for sheet in busy)).with_clock(turn=None)


def arrive(table: Table, sheet: Sheet, cup: Cup) -> Table:
    """Adds a character, who in a fight takes a place at once. Whose turn it is stays as it was."""
    place = None
    if table.clock.fighting and sheet.standing:
        allies = [other for other in order(table) if table.rules.order == "sides" and not other.opposes(sheet)]
        place = allies[-1].place if allies else _roll_place([sheet], table.rules, cup)
    return table.with_sheets(replace(sheet, place=place, attacks=0, target=None))


def pass_turn(table: Table, holder: Sheet) -> Table:
    """Passes the turn on from its holder, who may have left the table."""
    return _give_turn(table, after=rank(holder) if holder.place else None)


def settle(table: Table, holder: Sheet | None) -> Table:
    """Passes the turn if whoever has it is dead, gone or stunned. `holder` is who had it before the change."""
    if table.clock.turn is None:
        return table
    if up := table.up:
        return pass_turn(table, up) if up.hindered(SKIPPED) else table
    return pass_turn(table, holder) if holder and holder.id == table.clock.turn else _give_turn(table, after=None)


def turns_left(table: Table) -> list[Sheet]:
    """Whoever's turn it is, and then those who follow in this round."""
    up = table.up
    return [up, *sorted(_waiting(table, rank(up)), key=rank)] if up else []


def _waiting(table: Table, after: Rank | None) -> Iterable[Sheet]:
    """Those who have a turn to come."""
    autonext = table.rules.autonext
    return (
        sheet
        for sheet in table.sheets
        if sheet.place
        and not (autonext and sheet.attacks)
        and (after is None or rank(sheet) > after)
        and not sheet.hindered(SKIPPED)
    )


def _give_turn(table: Table, after: Rank | None) -> Table:
    first = min(_waiting(table, after), key=rank, default=None)
    return table.with_clock(turn=first.id if first else None)


def _roll_place(party: list[Sheet], rules: Rules, cup: Cup) -> Place:
    bonus = max(sheet.init for sheet in party)
    return Place(cup.die(20 if rules.initiative == "d20" else 10) + bonus, bonus, party[0].id)
