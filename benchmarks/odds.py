"""Exact odds against icepool, and the wear table against the designer's method: python -m benchmarks.odds"""

import random
import subprocess
import sys
import time

import icepool

from benchmarks.report import best_seconds, report
from bot.dice.pool import Group
from bot.odds.clash import through
from bot.odds.wear import MOST_HITS, wear_table
from bot.odds.work import Work
from bot.rules.clash import Hit, Layer
from bot.rules.gear import Armor, Weapon, catalog
from grammar import limits

RUNS_A_PAIR, SAMPLED_RUNS = 10_000, 100
ICEPOOL_PATIENCE = 30


def our_clash(count: int, sides: int) -> float:
    pool = (Group(count, sides),)
    return through(Hit(pool, (Layer("", pool),)), Work()).damage.mean


def icepool_clash(count: int, sides: int) -> float:
    attack, armor = (icepool.d(sides).pool(count) for _ in range(2))
    return float(attack.sort_pair(">", armor).sum().mean())


def icepool_alone(count: int, sides: int) -> tuple[float, float]:
    """Seconds and the mean, from a process of its own, since icepool caches what it has worked out."""
    code = f"import benchmarks.odds as b, time; t = time.perf_counter(); m = b.icepool_clash({count}, {sides})"
    command = [sys.executable, "-c", f"{code}; print(time.perf_counter() - t, m)"]
    seconds, mean = subprocess.run(command, capture_output=True, check=True, timeout=ICEPOOL_PATIENCE).stdout.split()
    return float(seconds), float(mean)


def simulated_hits(weapon: Weapon, armor: Armor, chance: random.Random) -> int:
    """One run of the designer's method, in plain and quick Python."""
    [ours], [theirs], hp, hits = weapon.dice, armor.dice, armor.hp, 0
    while hp > 0 and hits < MOST_HITS:
        attack, guard = (
            sorted([int(chance.random() * dice.sides + 1) * dice.times + dice.plus for _ in range(dice.count)])[::-1]
            for dice in (ours, theirs)
        )
        hp -= sum([die for die, partner in zip(attack, [*guard, 0, 0], strict=False) if die > partner])
        hits += 1
    return hits


def main() -> None:
    (theirs, mean), ours = min(icepool_alone(10, 10) for _ in range(3)), best_seconds(lambda: our_clash(10, 10))
    assert abs(mean - our_clash(10, 10)) < 1e-9
    report(
        "Exact clash, 10d10 a side", f"{ours * 1000:.1f} ms, icepool {theirs * 1000:.0f} ms", theirs / ours, least=50
    )

    ours = best_seconds(lambda: our_clash(40, 20), runs=3)
    try:
        other = f"icepool {icepool_alone(40, 20)[0]:.0f} s"
    except subprocess.TimeoutExpired:
        other = f"icepool stopped after {ICEPOOL_PATIENCE} s"
    report(
        "Exact clash, 40d20 a side, against the work limit", f"{ours:.2f} s, {other}", ours / limits.WORK.most, most=1
    )

    weapons, armors, chance = catalog().weapons[:41], catalog().armors, random.Random(1)
    ours, start = best_seconds(lambda: wear_table(weapons, armors, Work())), time.perf_counter()
    for weapon, armor in ((weapon, armor) for weapon in weapons for armor in armors for _ in range(SAMPLED_RUNS)):
        simulated_hits(weapon, armor, chance)
    theirs = (time.perf_counter() - start) * RUNS_A_PAIR / SAMPLED_RUNS
    report("All 287 wear pairs", f"{ours * 1000:.0f} ms, simulated {theirs:.0f} s", theirs / ours, least=1000)


if __name__ == "__main__":
    main()
