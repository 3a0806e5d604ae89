"""A blow that has already hit: weapon dice against worn armor, in every system."""

from bot.dice.pool import with_bonus
from bot.rules.checks import Luck
from bot.rules.clash import CLASH_OUTCOMES, Hit, Layer
from bot.rules.system import Aim, Attempt, Method


def hit_on_armor(attempt: Attempt, strength: int = 0) -> Hit:
    target = attempt.target
    armor = target.sound_armor
    return Hit(
        with_bonus(attempt.weapon.dice, strength),
        (Layer(armor.name, armor.dice) if armor else Layer("", ()),),
        attempt.rules.damage,
        rating=0 if target.armor_hp == 0 else target.ar,
        wears=True,
    )


def _aim(attempt: Attempt, luck: Luck) -> Aim:
    return Aim("", hit=hit_on_armor(attempt))


BLOW = Method(_aim, CLASH_OUTCOMES, options=("deduct", "passthrough"))
