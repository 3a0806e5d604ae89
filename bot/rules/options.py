"""A table's system and its options. The defaults are those of `medieval`."""

from typing import Annotated, Literal

from msgspec import Meta

from bot.dice.pool import Natural
from bot.rules.gear import Stored
from grammar import limits

Mode = Literal["passthrough", "deduct"]

MANNERS = ("autonext", "strict", "inline")
"""The options that a switch of system keeps."""


class Rules(Stored, frozen=True):
    system: str = "medieval"
    damage: Mode = "passthrough"
    wounds: Literal["realistic", "simple"] = "realistic"
    bleed: Natural = 1
    grace: Natural = 0
    tend: Annotated[int, Meta(ge=1, le=limits.NUMBER.most)] = 1
    wear: Literal["full", "rating", "off"] = "full"
    defense: bool = True
    penalties: bool = True
    initiative: Literal["d10", "d20"] = "d10"
    order: Literal["each", "sides"] = "each"
    twohanded: bool = False
    extra: bool = False
    autonext: bool = True
    strict: bool = False
    inline: bool = False
