"""Rolls an expression, and keeps every die for the reply."""

import operator
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from bot.dice.source import Cup
from grammar.errors import Refusal
from grammar.expressions import (
    Bound,
    Bracketed,
    Chain,
    Count,
    Dice,
    Explode,
    Expression,
    Keep,
    Labelled,
    Negated,
    Number,
    Reroll,
)

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Die(Struct, omit_defaults=True, gc=False):
    """One die and what became of it. `face` is what it showed, and `value` what it is worth."""

    face: int
    value: int
    dropped: bool = False
    rerolled: bool = False
    exploded: bool = False
    counted: bool = False


class Throw(Struct, tag="throw", frozen=True):
    """A group of dice, in the order that they were drawn."""

    text: str
    dice: list[Die]
    total: int


class Label(Struct, tag="label", frozen=True):
    text: str


class Rolled(Struct, frozen=True):
    """A total, and its expression from left to right. Strings are numbers, operators and brackets."""

    total: int
    parts: list[str | Throw | Label]


def roll(expression: Expression, cup: Cup) -> Rolled:
    parts: list[str | Throw | Label] = []
    return Rolled(_evaluate(expression, cup, parts), parts)


def _evaluate(node: Expression, cup: Cup, parts: list[str | Throw | Label]) -> int:
    match node:
        case Dice():
            parts.append(throw := _throw(node, cup))
            return throw.total
        case Number():
            parts.append(str(node.value))
            return node.value
        case Chain():
            total = _evaluate(node.first, cup, parts)
            for mark, operand in node.rest:
                parts.append(f" {mark} ")
                value = _evaluate(operand, cup, parts)
                if mark == "/" and value == 0:
                    raise Refusal("That divides by zero.")
                total = ARITHMETIC[mark](total, value)
        case Negated():
            parts.append("-")
            total = -_evaluate(node.inner, cup, parts)
        case Bracketed():
            parts.append("(")
            total = _evaluate(node.inner, cup, parts)
            parts.append(")")
        case Labelled():
            total = _evaluate(node.inner, cup, parts)
            parts.append(Label(node.label))
    return total


def _throw(group: Dice, cup: Cup) -> Throw:
    """Applies the modifiers from left to right. A new die is a die of its own, for this modifier and later ones."""
    drawn: list[Die] = []

    def draw() -> Die:
        face = cup.die(group.high, group.low)
        drawn.append(die := Die(face, face))
        return die

    live = [draw() for _ in range(group.count)]
    for modifier in group.modifiers:
        match modifier:
            case Keep():
                kept = modifier.ranks(len(live))
                for rank, die in enumerate(sorted(live, key=lambda die: -die.value)):
                    die.dropped = rank not in kept
                live = [die for die in live if not die.dropped]
            case Explode(faces):
                for die in live:  # The list grows as it is walked, so that new dice explode in their turn.
                    if faces.match(die.value):
                        die.exploded = True
                        live.append(draw())
            case Reroll(faces, once):
                for die in live[:] if once else live:
                    if faces.match(die.value):
                        die.rerolled = True
                        live.append(draw())
                live = [die for die in live if not die.rerolled]
            case Bound(number, least):
                for die in live:
                    die.value = max(die.value, number) if least else min(die.value, number)
            case Count(faces):
                for die in live:
                    die.counted = faces.match(die.value)
                return Throw(group.text, drawn, sum(die.counted for die in live))
    return Throw(group.text, drawn, sum([die.value for die in live]))
