"""Starting a fight, and ending a round."""

from msgspec.structs import replace

from bot.dice.source import Cup
from bot.rules.options import Rules
from bot.rules.sheet import Sheet
from bot.rules.table import Table
from bot.rules.turns import clear_order, roll_initiative
from bot.rules.wounds import bleed


def start_fight(table: Table, cup: Cup) -> Table:
    return roll_initiative(table.with_clock(round=1, fighting=True), cup)


def end_fight(table: Table) -> Table:
    return clear_order(table).with_clock(fighting=False)


def end_round(table: Table, cup: Cup) -> Table:
    """Bleeding, deaths, expiry of conditions, the next number, and in a fight new initiative."""
    aged = (_aged(sheet, table.rules) for sheet in table.sheets if sheet.wounds or sheet.conditions)
    table = table.with_sheets(*aged).with_clock(round=table.clock.round + 1)
    return roll_initiative(table, cup) if table.clock.fighting else clear_order(table)


def _aged(sheet: Sheet, rules: Rules) -> Sheet:
    lasting = {name: left and left - 1 for name, left in sheet.conditions.items() if left != 0}
    return replace(bleed(sheet, rules), conditions=lasting)
