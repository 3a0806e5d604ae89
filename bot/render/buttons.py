"""The buttons that help at each moment."""

from collections.abc import Sequence

from bot.engine.handlers.attacks import is_idle_foe
from bot.engine.reports import SummaryShown
from bot.engine.request import Press
from bot.engine.resolve import Outcome
from bot.render.health import state
from bot.render.reply import Button, Choice, Menu, Row
from bot.render.view import Detail, View
from bot.rules.events import FightEnded, MoraleChecked, RoundEnded, status
from bot.rules.sheet import CANNOT_ATTACK, Sheet
from bot.rules.systems import SYSTEMS
from bot.rules.systems.modern import SHAKEN
from bot.rules.table import Table
from bot.store.records import Room
from grammar.markup import shorten
from grammar.phrases import quote

_A_ROW = 5
_MOST_ROWS = 5
_MOST_TARGET_BUTTONS = 10
_MOST_CHOICES = 25


def turn_press(room: Room) -> Press:
    return Press("turn", room.founded, room.table.clock.turn_since)


def next_button(room: Room) -> Button:
    return Button("Next", "next", turn_press(room))


def end_round_button(room: Room) -> Button:
    press = Press("round", room.founded, room.table.clock.round_since)
    return Button("End round", "round", press, "plain" if room.table.up else "main")


def gm_view_button(room: Room) -> Button:
    return Button("GM view", "party", Press("view", room.founded))


def under(outcome: Outcome) -> list[Button]:
    """Those that belong to the reply itself, and not to the turn."""
    if outcome.again:
        return [Button("Again", outcome.again, Press("roll"))]
    room, entry, buttons = outcome.after, outcome.entry, []
    ruling = Press("ruling", room.founded, room.table.clock.ruling_since)
    ended = [fact.summary for fact in outcome.facts if isinstance(fact, RoundEnded)]
    if ended and ended[-1].shaken:
        shaken = _typed(ended[-1].shaken)
        buttons += [
            Button("Morale", f"morale {shaken}", ruling),
            Button("Morale + surrender", f"rout {shaken}", ruling),
        ]
    checks = [fact for fact in outcome.facts if isinstance(fact, MoraleChecked)]
    standing = {sheet.name for sheet in room.table.sheets if sheet.standing} if checks else set()
    if broken := [check.name for check in checks if check.test.verdict == "surrenders" and check.name in standing]:
        buttons.append(Button("Accept surrender", f"condition {_typed(broken)} surrendered", ruling))
    if hides_a_summary(outcome):
        buttons.append(gm_view_button(room))
    if entry and entry.kind == "change":
        buttons.append(Button("Undo", f"undo {entry.number}", Press("table", room.founded)))
    return buttons


def hides_a_summary(outcome: Outcome) -> bool:
    """Whether the reply sums the table up, and leaves someone's numbers out."""
    sums_up = any(isinstance(fact, RoundEnded | SummaryShown | FightEnded) for fact in outcome.facts)
    return sums_up and any(sheet.hidden for sheet in outcome.after.table.sheets)


def _typed(names: Sequence[str]) -> str:
    return ",".join(map(quote, names))


def for_round_end(room: Room) -> list[Row]:
    return [(end_round_button(room), *_end_fight(room))]


def for_turn(room: Room, up: Sheet) -> list[Row]:
    table, press = room.table, turn_press(room)
    enemies = [sheet for sheet in table.sheets if sheet.standing and sheet.opposes(up)]
    rows = [] if up.hindered(CANNOT_ATTACK) else _targets(table, up, enemies, press)

    others = _several_at_once(table, up, enemies, press) if rows else []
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
    return [*rows, *_in_rows([*others, next_button(room), *_end_fight(room)])]


def _targets(table: Table, up: Sheet, enemies: list[Sheet], press: Press) -> list[Row]:
    if len(enemies) <= _MOST_TARGET_BUTTONS:
        return _in_rows([Button(enemy.name, f"attack {quote(enemy.name)}", press, "attack") for enemy in enemies])
    view = View(table, detail=Detail.TERSE)
    nearest = sorted(enemies, key=lambda enemy: (enemy.id != up.target, enemy.target != up.id))[:_MOST_CHOICES]
    choices = (Choice(one.name, f"attack {quote(one.name)}", state(status(one, table.rules), view)) for one in nearest)
    return [Menu("Attack…", tuple(choices), press)]


def _several_at_once(table: Table, up: Sheet, enemies: list[Sheet], press: Press) -> list[Button]:
    """In a game that rations extra attacks, as many targets as it allows."""
    if not (forbids := SYSTEMS[table.rules.system].forbids):
        return []
    chosen: list[Sheet] = []
    for first in enemies[:_MOST_TARGET_BUTTONS]:
        chosen = [first]
        for enemy in enemies[:_MOST_TARGET_BUTTONS]:
            chosen += [enemy] * (enemy not in chosen and not forbids(up, [*chosen, enemy], table.rules))
        if chosen[1:]:
            break
    names = [enemy.name for enemy in chosen]
    label = shorten(f"All of {', '.join(names)}", 40)
    return [Button(label, f"attack {_typed(names)}", press, "attack")] * (len(names) > 1)


def _end_fight(room: Room) -> list[Button]:
    """Offered once only one side is left standing."""
    return [Button("End fight", "fight end", turn_press(room))] * (not room.table.contested)


def joined(rows: list[Row], buttons: list[Button]) -> list[Row]:
    """Each row costs a phone's screen a line, so the last is shared where there is room."""
    if rows and isinstance(last := rows[-1], tuple) and len(last) + len(buttons) < _A_ROW:
        return [*rows[:-1], (*last, *buttons)]
    return [*rows, *_in_rows(buttons)][:_MOST_ROWS]


def _in_rows(buttons: Sequence[Button]) -> list[Row]:
    return [tuple(buttons[at : at + _A_ROW]) for at in range(0, len(buttons), _A_ROW)]
