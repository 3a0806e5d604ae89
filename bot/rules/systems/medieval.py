"""The weapon-against-armor rules from Saurondor's blog. docs/medieval.md gives them in full."""

from bot.rules.blow import BLOW, hit_on_armor
from bot.rules.checks import Luck, Test
from bot.rules.options import Rules
from bot.rules.sheet import HELPLESS, Sheet
from bot.rules.system import Aim, Attempt, Method, System

TO_HIT = 10


def wound_penalty(sheet: Sheet, rules: Rules) -> int:
    """-1 for each full quarter of HP lost."""
    return -(4 * (sheet.max_hp - sheet.hp) // sheet.max_hp) if rules.penalties else 0


def aim(attempt: Attempt, luck: Luck) -> Aim:
    attacker, target, rules = attempt.attacker, attempt.target, attempt.rules
    face = luck.die(20)
    total = face + attacker.hit + attempt.modifier + wound_penalty(attacker, rules) - target.evade
    if total < TO_HIT:
        return Aim("miss", (Test("To hit", face, total, f"falls short of {TO_HIT}"),))

    steps: tuple[Test, ...] = (Test("To hit", face, total),)
    if rules.defense and not target.hindered(HELPLESS):
        face = luck.die(20)
        defense = face + max(target.parry, target.dodge)
        label = "dodge" if target.dodge > target.parry else "parry"
        steps += (Test(label, face, defense, "beats it" if defense > total else "fails"),)
        if defense > total:
            return Aim("defended", steps)
    return Aim("", steps, hit_on_armor(attempt, attacker.strength))


def threshold(sheet: Sheet, rules: Rules) -> int:
    """A fifth of the maximum DC, to the nearest whole number."""
    return (sheet.max_dc + 2) // 5 if rules.wounds == "realistic" else sheet.dc


def morale(sheet: Sheet, rules: Rules, luck: Luck) -> Test:
    face = luck.die(20)
    total = face + sheet.morale + wound_penalty(sheet, rules)
    return Test("Morale", face, total, "holds" if total >= 10 else "retreats" if total >= 5 else "surrenders")


SYSTEM = System(
    defaults=Rules("medieval"),
    title="Weapon against armor, by Saurondor",
    attack=Method(aim, (*BLOW.outcomes, "defended", "miss"), BLOW.options),
    threshold=threshold,
    buffer="DC",
    fields=("dc", "ar", "armorhp", "hit", "evade", "str", "parry", "dodge", "morale"),
    options=("damage", "wounds", "wear", "defense", "penalties"),
    primer="A d20 hits on 10 or more, unless the defender rolls higher. Weapon dice must then beat armor dice. "
    "DC soaks up part of each blow, and the rest is a wound that bleeds until it is tended.",
    sample="hp=13 dc=21 weapon=sword armor=chain mail",
    foe="hp=2d6 dc=2d8 weapon=spear armor=leather",
    examples=("attack 2d8 vs 3d6+1", "skill 3d8(2) vs 3d8(1)"),
    suggests_morale=True,
)
