"""What a dice expression is, once it has been read."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from grammar.errors import Span

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True)
class Faces:
    """The faces that a modifier picks, such as `>=5`."""

    comparison: str
    number: int

    def match(self, value: Any) -> Any:
        """Takes a number, or an array of them."""
        return COMPARISONS[self.comparison](value, self.number)


@dataclass(frozen=True, slots=True)
class Keep:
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


@dataclass(frozen=True, slots=True)
class Explode:
    faces: Faces


@dataclass(frozen=True, slots=True)
class Reroll:
    faces: Faces
    once: bool


@dataclass(frozen=True, slots=True)
class Bound:
    number: int
    least: bool


@dataclass(frozen=True, slots=True)
class Count:
    faces: Faces


Modifier = Keep | Explode | Reroll | Bound | Count


@dataclass(frozen=True, slots=True)
class Dice:
    """A group of dice with faces from `low` to `high`. `text` is its spelling, for replies."""

    count: int
    low: int
    high: int
    modifiers: tuple[Modifier, ...]
    text: str
    at: Span | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Number:
    value: int


@dataclass(frozen=True, slots=True)
class Chain:
    """Operands of one precedence, worked from left to right. It is flat, so that long sums need no recursion."""

    first: "Expression"
    rest: tuple[tuple[str, "Expression"], ...]


@dataclass(frozen=True, slots=True)
class Negated:
    inner: "Expression"


@dataclass(frozen=True, slots=True)
class Bracketed:
    inner: "Expression"


@dataclass(frozen=True, slots=True)
class Labelled:
    inner: "Expression"
    label: str


Expression = Dice | Number | Chain | Negated | Bracketed | Labelled


@dataclass(frozen=True, slots=True)
class Check:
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
