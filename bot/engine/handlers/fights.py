"""Fights, turns and rounds."""

from bot.engine.play import Play, handles
from bot.rules import rounds, summary
from bot.rules.events import FightStarted, RoundEnded, TurnPassed
from bot.rules.turns import order, pass_turn
from bot.store.records import Opens
from grammar.commands.play import EndRound, Fight, NextTurn
from grammar.errors import Refusal
from grammar.markup import bold


@handles
def fight(play: Play, command: Fight) -> None:
    fighting = play.table.clock.fighting
    if not command.end:
        play.table = rounds.start_fight(play.table, play.cup)
        rolls = tuple((sheet.name, sheet.place.total) for sheet in order(play.table) if sheet.place)
        play.tell(FightStarted(rolls, again=fighting))
    elif fighting:
        play.table = rounds.end_fight(play.table)
        play.tell(summary.recap(play.since(Opens.FIGHT), play.table))
    else:
        raise Refusal("No fight is on. `!fight` starts one.")


@handles
def next_turn(play: Play, command: NextTurn) -> None:
    if not play.table.clock.fighting:
        raise Refusal("No fight is on, so there are no turns. The GM starts one with `!fight`.")
    up = play.table.up
    if up is None:
        play.require_gm("end the round, now that everyone has had their turn")
        end_round(play, EndRound())
    elif play.is_gm or up.owner == play.request.user:
        play.table = pass_turn(play.table, up)
        play.tell(TurnPassed(up.name))
    else:
        raise Refusal(f"It is {bold(up.name)}'s turn. Only their player or the GM may pass it.")


@handles
def end_round(play: Play, command: EndRound) -> None:
    before = play.table
    play.table = rounds.end_round(before, play.cup)
    play.tell(RoundEnded(summary.at_end(play.since(Opens.ROUND), before, play.table)))
