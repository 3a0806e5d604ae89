"""A table's rules and its gear."""

from bot.engine.reports import GearListed, RulesShown
from bot.render import dice
from bot.render.names import name
from bot.render.view import View, describe, dotted, lines, small
from bot.rules.events import GearSet, RulesSet
from bot.rules.gear import Armor, Weapon
from bot.rules.options import MANNERS, Rules
from bot.rules.systems import SYSTEMS
from grammar.markup import bold, escape

_SHARED_OPTIONS = ("bleed", "grace", "tend", "initiative", "order")
_MOST_IN_FULL = 12


@describe.register
def _rules(fact: RulesShown | RulesSet, view: View) -> str:
    rules, system = fact.rules, SYSTEMS[fact.rules.system]
    changed = [field for field in Rules.__struct_fields__ if getattr(rules, field) != getattr(system.defaults, field)]
    usual = [field for field in (*system.options, *_SHARED_OPTIONS, *MANNERS) if field not in changed]
    return lines(
        f"**Rules: {system.name}** · {system.title}",
        f"Changed: {_options(rules, changed)}" if changed else "",
        f"{'As usual' if changed else 'Options'}: {_options(rules, usual)}" if usual else "",
        small(f"`!help {system.name}` explains the game."),
    )


def _options(rules: Rules, fields: list[str]) -> str:
    values = ((field, getattr(rules, field)) for field in fields)
    return " ".join(
        f"`{field}={'on' if value is True else 'off' if value is False else value}`" for field, value in values
    )


@describe.register
def _gear_listed(fact: GearListed, view: View) -> str:
    if len(fact.gear) <= _MOST_IN_FULL:
        return lines(*map(_piece, fact.gear))
    by_kind = "hd" in view.system.fields
    alike: dict[str, list[str]] = {}
    for piece in fact.gear:
        alike.setdefault(_kind(piece) if by_kind else dice.pool(piece.dice), []).append(escape(piece.name))
    rows = (f"**{label}:** {', '.join(names)}" for label, names in alike.items())
    return lines(*rows, small("Add part of a name to see more of it."))


@describe.register
def _gear_set(fact: GearSet, view: View) -> str:
    if piece := fact.weapon or fact.armor:
        return f"Added {_piece(piece)}"
    return f"Removed {bold(fact.name)} from the table's gear. Whoever carries it keeps it."


def _kind(piece: Weapon | Armor) -> str:
    return piece.kind if isinstance(piece, Weapon) else piece.weight


def _piece(piece: Weapon | Armor) -> str:
    if isinstance(piece, Weapon):
        facts = ["two-handed" * piece.two_handed, f"suppress {piece.suppress}" * (piece.suppress != 4)]
    else:
        facts = [f"rating {piece.rating}", f"{piece.hp} HP" if piece.hp else "never wears"]
    aliases = f"or just {', '.join(map(name, piece.aliases))}" if piece.aliases else ""
    return dotted(f"{bold(piece.name)} {dice.pool(piece.dice)}", _kind(piece), *facts, aliases)
