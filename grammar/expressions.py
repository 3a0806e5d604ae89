"""What a dice expression is, once it has been read."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from grammar.errors import Span

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Faces(Struct, frozen=True):
    """The faces that a modifier picks, such as `>=5`."""

    comparison: str
    number: int

    def match(self, value: Any) -> Any:
        """Takes a number, or an array of them."""
        return COMPARISONS[self.comparison](value, self.number)


class Keep(Struct, frozen=True):
    """Keeps, or else drops, the highest or lowest `count` dice."""

    count: int
    highest: bool
    drop: bool = False

    def ranks(self, dice: int) -> range:
        """Which of that many dice stay, counting from the highest."""
        count = min(self.count, dice)
        if self.drop:
            return range(count, dice) if self.highest else range(dice - count)
        return range(count) if self.highest else range(dice - count, dice)


class Explode(Struct, frozen=True):
    faces: Faces


class Reroll(Struct, frozen=True):
    faces: Faces
    once: bool


class Bound(Struct, frozen=True):
    number: int
    least: bool


class Count(Struct, frozen=True):
    faces: Faces


Modifier = Keep | Explode | Reroll | Bound | Count


class Dice(Struct, frozen=True):
    """A group of dice with faces from `low` to `high`. `text` is its spelling, for replies."""

    count: int
    low: int
    high: int
    modifiers: tuple[Modifier, ...]
    text: str
    at: Span | None = None


class Number(Struct, frozen=True):
    value: int


class Chain(Struct, frozen=True):
    """Operands of one precedence, worked from left to right. It is flat, so that long sums need no recursion."""

    first: "Expression"
    rest: tuple[tuple[str, "Expression"], ...]


class Negated(Struct, frozen=True):
    inner: "Expression"


class Bracketed(Struct, frozen=True):
    inner: "Expression"


class Labelled(Struct, frozen=True):
    inner: "Expression"
    label: str


Expression = Dice | Number | Chain | Negated | Bracketed | Labelled


class Check(Struct, frozen=True):
    """An expression, perhaps compared with another: `1d20+5 >= 15`."""

    expression: Expression
    comparison: str = ""
    target: Expression | None = None


def terms(expression: Expression) -> Iterator[Dice | Number]:
    """Every group of dice and every number, from left to right."""
    if isinstance(expression, Dice | Number):
        yield expression
    elif isinstance(expression, Chain):
        yield from terms(expression.first)
        for _, operand in expression.rest:
            yield from terms(operand)
    else:
        yield from terms(expression.inner)


def groups(expression: Expression) -> list[Dice]:
    return [term for term in terms(expression) if isinstance(term, Dice)]


def has_dice(expression: Expression) -> bool:
    first = expression.first if isinstance(expression, Chain) else expression
    return isinstance(first, Dice) or bool(groups(expression))


def explodes(expression: Expression) -> bool:
    return any(isinstance(modifier, Explode) for group in groups(expression) for modifier in group.modifiers)


def constant(expression: Expression) -> int | None:
    """The value of a lone number, with or without a sign."""
    match expression:
        case Number(value):
            return value
        case Negated(Number(value)):
            return -value
    return None


def addends(expression: Expression) -> list[tuple[int, Expression]]:
    """The parts of a sum, each with a sign of 1 or -1."""
    if isinstance(expression, Chain) and expression.rest[0][0] in "+-":
        return [(1, expression.first), *((1 if sign == "+" else -1, part) for sign, part in expression.rest)]
    return [(1, expression)]


def spell(expression: Expression) -> str:
    """The expression as one would type it."""
    match expression:
        case Dice():
            return expression.text
        case Number(value):
            return str(value)
        case Chain(first, rest):
            return spell(first) + "".join(sign + spell(operand) for sign, operand in rest)
        case Negated(inner):
            return f"-{spell(inner)}"
        case Bracketed(inner):
            return f"({spell(inner)})"
        case Labelled(inner, label):
            return f"{spell(inner)}[{label}]"
