"""The exact chances of a roll, a skill check or an attack."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from bot.odds.answers import Bar, Chances
from bot.odds.branches import branches, margins
from bot.odds.clash import through
from bot.odds.distribution import Distribution
from bot.odds.expression import distribution
from bot.odds.work import Work
from bot.rules.checks import SKILL_OUTCOMES, Contest, Side, skill_outcome
from bot.rules.clash import Hit
from bot.rules.harm import harm
from bot.rules.system import Attempt, Method
from grammar.expressions import COMPARISONS, Check

_MOST_BARS = 60
_MOST_TOTALS = 2_000
_UNCHARTED_TAIL = 0.0005


def roll_chances(check: Check, work: Work) -> Chances:
    totals = distribution(check.expression, work)
    if check.target is None:
        listed = dict(totals.items()) if len(totals) <= _MOST_TOTALS else {}
        return Chances({}, "total", totals.mean, "total", _bars(totals), _usual(totals), totals=listed)

    target, passes = distribution(check.target, work), COMPARISONS[check.comparison]
    lead = totals.combined("-", target, work)
    succeeds = passes(lead.values, 0)
    outcomes = {"success": lead.where(succeeds).mass, "failure": lead.where(~succeeds).mass}
    if len(target) > 1:
        return Chances(outcomes, "total", totals.mean, "margin", _bars(lead, succeeds), _usual(lead))
    bars = _bars(totals, passes(totals.values, target.values[0]))
    return Chances(outcomes, "total", totals.mean, "total", bars, _usual(totals))


def skill_chances(skill: Side, task: Side, work: Work) -> Chances:
    margin = margins(skill, task, work)
    work.expect(300 * len(margin))
    outcomes = dict.fromkeys(SKILL_OUTCOMES, 0.0)
    for value, chance in margin.items():
        outcomes[skill_outcome(value)] += chance
    return Chances(outcomes, "margin", margin.mean, "margin", _bars(margin, margin.values >= 0), _usual(margin))


def attack_chances(method: Method, attempt: Attempt, harms: bool, work: Work) -> Chances:
    aims: dict[tuple[str, Hit | None], float] = defaultdict(float)
    contests: dict[int, float] = defaultdict(float)
    for aim, chance in branches(method, attempt, work):
        aims[aim.outcome, aim.hit] += chance
        for step in aim.steps:
            if isinstance(step, Contest):
                contests[step.margin] += chance

    cases: dict[str, list[Distribution]] = {outcome: [] for outcome in method.outcomes}
    for (outcome, hit), chance in aims.items():
        for name, damage in _damage_by_outcome(outcome, hit, work).items():
            cases[name].append(damage.times(chance))
    by_outcome = {outcome: Distribution.mix(parts) for outcome, parts in cases.items()}
    damage = Distribution.mix(by_outcome.values())
    outcomes = {outcome: part.mass for outcome, part in by_outcome.items()}

    if contests and not attempt.weapon.dice:
        margin = Distribution.of(list(contests), list(contests.values()))
        return Chances(outcomes, "damage", 0.0, "margin", _bars(margin, margin.values >= 0), _usual(margin))
    target, rules = attempt.target, attempt.rules
    return Chances(
        outcomes,
        "damage",
        damage.mean,
        "damage",
        _bars(damage),
        _usual(damage),
        {outcome: part.mean / part.mass for outcome, part in by_outcome.items() if part.mean},
        wound=_from_first(damage, lambda amount: harm(target, amount, rules)[1].hp > 0) if harms else None,
        kill=_from_first(damage, lambda amount: harm(target, amount, rules)[0].dead) if harms else None,
    )


def _damage_by_outcome(outcome: str, hit: Hit | None, work: Work) -> dict[str, Distribution]:
    if hit is None:
        return {outcome: Distribution.certain(0)}
    dealt = through(hit, work)
    parts = {outcome: dealt.damage}
    if not outcome:
        # A die that gets through deals at least 1, so only a blocked blow deals nothing.
        some = dealt.damage.where(dealt.damage.values > 0)
        partial = Distribution.mix([some, dealt.full.times(-1)])
        parts = {
            "full": dealt.full,
            "partial": partial.where(partial.chances > 1e-15),  # What is smaller is rounding from the subtraction.
            "blocked": dealt.damage.where(dealt.damage.values == 0),
        }
    return {name: past_rating(part, hit) for name, part in parts.items()}


def past_rating(dealt: Distribution, hit: Hit) -> Distribution:
    return dealt.mapped([hit.past_rating(value) for value in dealt.values.tolist()]) if hit.rating else dealt


def _from_first(damage: Distribution, enough: Callable[[int], bool]) -> float:
    """The chance of enough damage, given that more is never less harmful."""
    return float(damage.chances[bisect_left(damage.values.tolist(), True, key=enough) :].sum())


def _usual(spread: Distribution) -> tuple[int, int]:
    return spread.quantile(0.1 + 1e-9), spread.quantile(0.9 - 1e-9)


def _bars(spread: Distribution, succeeds: Any = False) -> tuple[Bar, ...]:
    low, high = int(spread.values[0]), int(spread.values[-1])
    if high - low >= _MOST_BARS:
        low, high = spread.quantile(_UNCHARTED_TAIL), spread.quantile(1 - _UNCHARTED_TAIL)
    width = (high - low) // _MOST_BARS + 1
    shown = (spread.values >= low) & (spread.values <= high)
    bins = (spread.values[shown] - low) // width
    chances, successes = (np.bincount(bins, part[shown]) for part in (spread.chances, spread.chances * succeeds))
    return tuple(
        Bar(low + at * width, low + (at + 1) * width - 1, float(chance), float(success))
        for at, (chance, success) in enumerate(zip(chances, successes, strict=True))
    )
