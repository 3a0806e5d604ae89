"""Weapon dice against layers of armor dice."""

from collections.abc import Sequence

from msgspec import Struct

from bot.dice.pool import Pool, roll_pool
from bot.dice.source import Cup
from bot.rules.options import Mode

CLASH_OUTCOMES = ("full", "partial", "blocked")


class Layer(Struct, frozen=True):
    name: str
    dice: Pool


class Hit(Struct, frozen=True):
    """All that decides the damage of a blow that has landed. The real attack rolls it, and the odds compute it."""

    weapon: Pool
    layers: tuple[Layer, ...] = ()
    mode: Mode = "passthrough"
    per_die: int = 0
    location: str = ""
    rating: int = 0
    wears: bool = False

    def past_rating(self, through: int) -> int:
        return max(0, through - self.rating)


class Clash(Struct, frozen=True):
    """One layer as it was rolled. `dealt` has an entry for each attack die, which is 0 where it was stopped."""

    attack: list[int]
    armor: list[tuple[int, int]]
    dealt: list[int]


class Landing(Struct, frozen=True):
    """A hit as it was rolled. Dice are pairs of worth and face. `through` is the sum before the rating."""

    hit: Hit
    weapon: list[tuple[int, int]]
    clashes: list[Clash]
    through: int

    @property
    def damage(self) -> int:
        return self.hit.past_rating(self.through)

    @property
    def outcome(self) -> str:
        dealt = self.clashes[0].dealt
        return "blocked" if not any(dealt) else "full" if all(dealt) else "partial"


def clash(attack: Sequence[int], armor: Sequence[int], mode: Mode) -> list[int]:
    """What each attack die deals, with both pools sorted from high to low.

    >>> clash([8, 5], [6, 5, 2], "passthrough"), clash([8, 5], [6], "deduct")
    ([8, 0], [2, 5])
    """
    partners = [*armor, *[0] * (len(attack) - len(armor))]
    return [
        0 if die <= partner else die - partner if mode == "deduct" else die
        for die, partner in zip(attack, partners, strict=False)
    ]


def land(hit: Hit, cup: Cup) -> Landing:
    weapon = roll_pool(hit.weapon, cup)
    dice = [worth for worth, _ in weapon]
    clashes = []
    for layer in hit.layers:
        if not dice:
            break
        armor = roll_pool(layer.dice, cup)
        dealt = clash(dice, [worth for worth, _ in armor], hit.mode)
        clashes.append(Clash(dice, armor, dealt))
        dice = sorted(filter(None, dealt), reverse=True)
    return Landing(hit, weapon, clashes, sum([max(0, die + hit.per_die) for die in dice]))
