"""How someone stands: in numbers, or for a hidden NPC in words."""

from collections.abc import Iterable

from bot.render.names import listed
from bot.render.view import Detail, View, dotted
from bot.rules.events import Status
from grammar.markup import counted, escape

# The steps are those of the wound penalty, so a word gives away no more than an attack roll does.
_BY_QUARTERS_LOST = ("lightly hurt", "hurt", "badly hurt", "near death", "dead")


def health_word(who: Status) -> str:
    if who.hp == who.max_hp:
        return "unhurt" if who.dc == who.max_dc else "bruised"
    return _BY_QUARTERS_LOST[4 * (who.max_hp - who.hp) // who.max_hp]


def state(who: Status, view: View) -> str:
    """Such as "9/13 HP · 17/21 DC · 🩸 **bleeds out in 9 rounds**", or "hurt, 🩸 bleeding"."""
    if who.dead:
        return "💀 dead"
    conditions = [escape(condition) for condition in who.conditions]
    if view.hides(who):
        return ", ".join([health_word(who), *["🩸 bleeding"] * bool(who.bleeding), *conditions])
    if view.detail >= Detail.TERSE:
        left = [f"{counted(who.rounds_left, 'round')} left" if who.rounds_left else "bleeding"] * bool(who.bleeding)
        return ", ".join([f"{who.hp}/{who.max_hp}", *left, *conditions])
    buffer = f"{who.dc}/{who.max_dc} {view.system.buffer}" if who.max_dc and view.system.buffer else ""
    return dotted(f"{who.hp}/{who.max_hp} HP", buffer, bleeding(who), ", ".join(conditions))


def bleeding(who: Status, count_from: int = 2) -> str:
    if not who.rounds_left:
        return f"🩸 {counted(who.bleeding, 'open wound')}" if who.bleeding else ""
    wounds = f"{counted(who.bleeding, 'wound')}, " if who.bleeding >= count_from else ""
    return f"🩸 {wounds}**bleeds out in {counted(who.rounds_left, 'round')}**"


def states(everyone: Iterable[Status], view: View, group_unhurt: bool = False) -> str:
    """A line for each state, naming all who are in it."""
    alike: dict[str, list[str]] = {}
    for who in everyone:
        untouched = who.hp == who.max_hp and who.dc == who.max_dc and not who.bleeding and not who.conditions
        alike.setdefault("unhurt" if group_unhurt and untouched else state(who, view), []).append(who.name)
    last = ("unhurt", "💀 dead")
    ordered = [*(each for each in alike if each not in last), *(each for each in last if each in alike)]
    return "\n".join(f"{listed(alike[each], view.detail > Detail.FULL)}: {each}" for each in ordered)


def bar(now: int, most: int, width: int = 10) -> str:
    """It is full only when nothing is lost, and empty only when all is."""
    filled = width if now >= most else min(width - 1, -(-width * now // most))
    return "▰" * filled + "▱" * (width - filled)
