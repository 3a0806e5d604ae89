"""The pinned message of a fight."""

from bot.render.health import state, states
from bot.render.length import fitted
from bot.render.names import listed, name
from bot.render.reply import Post
from bot.render.turn import end_round_button, gm_view_button, next_button
from bot.render.view import Detail, View, lines, small
from bot.rules.events import status
from bot.rules.turns import order
from bot.store.records import Room
from grammar.markup import bold

_UP_NEXT = 8

ENDED = Post("### This fight is over")


def tracker(room: Room) -> Post:
    """It always fits one message."""
    buttons = [*[next_button(room)] * bool(room.table.up), end_round_button(room), gm_view_button(room)]
    return Post(fitted(_text, View(room.table)), rows=[tuple(buttons)])


def _text(view: View) -> str:
    table, placed = view.table, order(view.table)
    up = table.up
    heading = f"### Round {table.clock.round} · tracker"
    turn = f"▶ {bold(up.name)}'s turn" if up else "▶ The GM ends the round"
    if view.detail == Detail.BARE:
        coming = [sheet for sheet in placed[placed.index(up) if up else 0 :] if not sheet.dead][:_UP_NEXT]
        rows = [f"{name(sheet.name)}: {state(status(sheet, table.rules), view)[:100]}" for sheet in coming]
        return lines(heading, turn, *rows, small("These are next. `!party` lists everyone."))
    if view.detail > Detail.FULL:
        everyone = states((status(sheet, table.rules) for sheet in table.sheets), view, group_unhurt=True)
        return lines(
            heading, turn, f"**Order:** {listed((one.name for one in placed if one.hp), tight=True)}", everyone
        )

    rows = []
    for sheet in (sheet for sheet in placed if not sheet.dead):
        who = f"▶ {bold(sheet.name)}'s turn" if sheet is up else name(sheet.name)
        rows.append(f"{who}: {state(status(sheet, table.rules), view)}")
    out = (status(sheet, table.rules) for sheet in table.sheets if sheet.dead or not sheet.place)
    return lines(heading, *rows, "" if up else turn, states(out, view))
