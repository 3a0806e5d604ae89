"""Plays a table's sides against each other, by the real rules."""

import statistics
from collections import Counter

from msgspec.structs import replace

from bot.dice.source import Cup, Seeded
from bot.odds.answers import Fate, Share, Simulation
from bot.odds.work import Work
from bot.rules.rounds import end_round, start_fight
from bot.rules.sheet import CANNOT_ATTACK, Sheet
from bot.rules.strike import strike, suffer
from bot.rules.system import Attempt
from bot.rules.systems import SYSTEMS
from bot.rules.table import Table
from bot.rules.turns import order, turns_left
from grammar import limits
from grammar.errors import Refusal
from grammar.spelling import key

LONGEST_FIGHT = 100
_MOST_FIGHTS = 2_000
_FEWEST_FIGHTS = 10
# Stopping by a count of dice, and by the clock only on a slow host, lets a seed repeat its result.
_ENOUGH_DICE = 350_000
_SPARE_SECONDS = 0.5


class _OutOfTime(Exception):
    pass


def simulate(table: Table, seed: int, work: Work) -> Simulation:
    cup = Cup(Seeded(seed), most=float("inf"))
    winners, died, bled_out = Counter[str | None](), Counter[int](), Counter[int]()
    lengths: list[int] = []
    while len(lengths) < _MOST_FIGHTS and (cup.rolled < _ENOUGH_DICE or len(lengths) < _FEWEST_FIGHTS):
        work.report(max(len(lengths) / _MOST_FIGHTS, cup.rolled / _ENOUGH_DICE))
        fight = _Fight(table, cup, work)
        try:
            lengths.append(fight.play())
        except _OutOfTime:
            break
        winners[next(iter(fight.sides)) if len(fight.sides) == 1 else None] += 1
        died.update(sheet.id for sheet in fight.sheets.values() if sheet.dead)
        bled_out.update(fight.bled_out)

    if (fights := len(lengths)) < _FEWEST_FIGHTS:
        raise Refusal(f"That fight is too large to simulate: the limit is {limits.WORK.most} {limits.WORK.of}.")
    fighters = [sheet for sheet in table.sheets if sheet.standing]
    sides = {key(sheet.side): sheet.side for sheet in fighters}
    return Simulation(
        fights,
        {name: Share(winners[side], fights) for side, name in sides.items()},
        Share(winners[None], fights),
        statistics.fmean(lengths),
        statistics.stdev(lengths),
        tuple(
            Fate(one.name, one.npc, Share(died[one.id], fights), Share(bled_out[one.id], fights)) for one in fighters
        ),
    )


class _Fight:
    """One fight, from the table as it stands. Everyone who can attacks a random foe, and no one tends or rallies."""

    def __init__(self, table: Table, cup: Cup, work: Work) -> None:
        self._cup, self._work = cup, work
        self._method = SYSTEMS[table.rules.system].attack
        self.bled_out: list[int] = []
        self._take(table if table.clock.fighting else start_fight(table, cup))

    def play(self) -> int:
        """Returns the number of rounds."""
        turns = turns_left(self._table)
        for rounds in range(1, LONGEST_FIGHT + 1):
            for sheet in turns:
                self._attack(self.sheets[sheet.id])
                if len(self.sides) < 2:
                    return rounds
            self._end_round()
            if len(self.sides) < 2:
                return rounds
            turns = order(self._table)
        return LONGEST_FIGHT

    def _take(self, table: Table) -> None:
        self._table, self.sheets = table, table.characters.copy()
        self._muster()

    def _muster(self) -> None:
        self.sides: dict[str, list[int]] = {}
        for sheet in self.sheets.values():
            if sheet.standing:
                self.sides.setdefault(key(sheet.side), []).append(sheet.id)

    def _attack(self, attacker: Sheet) -> None:
        if self._work.seconds_left < _SPARE_SECONDS:
            raise _OutOfTime
        if attacker.hindered(CANNOT_ATTACK):
            return
        own, rules = key(attacker.side), self._table.rules
        foes = [foe for side, members in self.sides.items() if side != own for foe in members]
        target = self.sheets[foes[self._cup.die(len(foes)) - 1]]
        rolled = strike(self._method, Attempt(attacker, target, attacker.weapon, rules), self._cup)
        self.sheets[target.id] = target = suffer(target, rolled, rules)[0]
        if target.dead:
            self._muster()

    def _end_round(self) -> None:
        before = self.sheets
        self._take(end_round(replace(self._table, characters=before), self._cup))
        self.bled_out += [sheet.id for sheet in self.sheets.values() if sheet.dead and not before[sheet.id].dead]
