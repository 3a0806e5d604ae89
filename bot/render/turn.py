"""The call to take a turn, and the buttons that help at that moment."""

from collections.abc import Sequence

from bot.engine.handlers.attacks import is_idle_foe
from bot.engine.request import Press
from bot.engine.resolve import Outcome
from bot.render.health import state
from bot.render.names import listed
from bot.render.reply import Button, Choice, Menu, Post, Row
from bot.render.view import Detail, View, mention
from bot.rules.events import TurnPassed, status
from bot.rules.sheet import CANNOT_ATTACK, Sheet
from bot.rules.systems.modern import SHAKEN
from bot.rules.table import Table
from bot.rules.turns import rank, waiting
from bot.store.records import Room
from grammar.markup import bold
from grammar.phrases import quote
from grammar.spelling import key

GM_VIEW = "party"
"""The command of the GM view button, whose answer is for the presser alone."""

_A_ROW = 5
_MOST_TARGET_BUTTONS = 10
_MOST_CHOICES = 25
_MOST_CALLED = 8


def turn_press(room: Room) -> Press:
    return Press("turn", room.founded, room.table.clock.turn_since)


def next_button(room: Room) -> Button:
    return Button("Next", "next", turn_press(room))


def end_round_button(room: Room) -> Button:
    press = Press("round", room.founded, room.table.clock.round_since)
    return Button("End round", "round", press, "plain" if room.table.up else "main")


def gm_view_button(room: Room) -> Button:
    return Button("GM view", GM_VIEW, Press("table", room.founded))


def call(outcome: Outcome) -> Post | None:
    """Says whose turn it is, if this change made the last call's buttons stale."""
    room, old = outcome.after, outcome.before.table.clock
    table, clock = room.table, room.table.clock
    if not clock.fighting or clock.turn_since == old.turn_since or not table.characters:
        return None
    moved = (clock.turn, clock.round_since) != (old.turn, old.round_since)
    if (up := table.up) is None:
        gms = [gm for gm in room.gms if gm != outcome.request.user]
        text = f"▶ Everyone has had their turn. {' '.join(map(mention, room.gms)) or 'The GM'} ends the round."
        return Post(text, rows=[(end_round_button(room), *_end_fight(room))], pings=tuple(gms) * moved)

    called = _called(outcome, up)
    players = tuple(dict.fromkeys(sheet.owner for sheet in called if sheet.owner))[:_MOST_CALLED]
    hindrance = up.hindered(CANNOT_ATTACK)
    text = f"▶ {bold(up.name)}'s turn" + f" ({hindrance})" * bool(hindrance)
    if called[1:]:
        text += f", with {listed(sheet.name for sheet in called[1:_MOST_CALLED])}" + "…" * (len(called) > _MOST_CALLED)
    return Post(" ".join([text, *map(mention, players)]), rows=_rows(room, up), pings=players * moved)


def _called(outcome: Outcome, up: Sheet) -> list[Sheet]:
    """With `order=sides`, the whole side is called when its turn begins or is passed on by hand."""
    table, before = outcome.after.table, outcome.before.table
    begins = before.up is None or before.up.opposes(up) or before.clock.round_since != table.clock.round_since
    if table.rules.order == "sides" and (begins or any(isinstance(fact, TurnPassed) for fact in outcome.facts)):
        return [up, *sorted((sheet for sheet in waiting(table, rank(up)) if not sheet.opposes(up)), key=rank)]
    return [up]


def _rows(room: Room, up: Sheet) -> list[Row]:
    table, press = room.table, turn_press(room)
    enemies = [sheet for sheet in table.sheets if sheet.standing and sheet.opposes(up)]
    rows = [] if up.hindered(CANNOT_ATTACK) else _targets(table, up, enemies, press)

    others = []
    players = [sheet for sheet in table.sheets if not sheet.npc]
    if enemies and is_idle_foe(up, players):
        able = [foe for foe in table.sheets if is_idle_foe(foe, players) and not foe.hindered(CANNOT_ATTACK)]
        others += [Button(f"All {len(able)} foes attack", "foes", press, "main")] * (len(able) > 1)
    if any(condition in up.conditions for condition in SHAKEN):
        others.append(Button("Mettle", f"mettle {quote(up.name)}", press, "main"))
    if up.wounds:
        others.append(Button("Tend", f"tend {quote(up.name)}", press))
    allies = [sheet for sheet in table.sheets if sheet.wounds and sheet is not up and not sheet.opposes(up)]
    for ally in sorted(allies, key=lambda sheet: (sheet.hidden, 0 if sheet.hidden else sheet.hp))[: 3 * (not up.npc)]:
        others.append(Button(f"Tend {ally.name}", f"tend {quote(ally.name)}", press))
    return [*rows, *in_rows([*others, next_button(room), *_end_fight(room)])]


def _targets(table: Table, up: Sheet, enemies: list[Sheet], press: Press) -> list[Row]:
    if len(enemies) <= _MOST_TARGET_BUTTONS:
        return in_rows([Button(enemy.name, f"attack {quote(enemy.name)}", press, "attack") for enemy in enemies])
    view = View(table, detail=Detail.TERSE)
    nearest = sorted(enemies, key=lambda enemy: (enemy.id != up.target, enemy.target != up.id))[:_MOST_CHOICES]
    choices = (Choice(one.name, f"attack {quote(one.name)}", state(status(one, table.rules), view)) for one in nearest)
    return [Menu("Attack…", tuple(choices), press)]


def _end_fight(room: Room) -> list[Button]:
    """Offered once only one side is left standing."""
    sides = {key(sheet.side) for sheet in room.table.sheets if sheet.standing}
    return [Button("End fight", "fight end", turn_press(room))] * (len(sides) < 2)


def in_rows(buttons: Sequence[Button]) -> list[Row]:
    return [tuple(buttons[at : at + _A_ROW]) for at in range(0, len(buttons), _A_ROW)]
