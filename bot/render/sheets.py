"""One sheet, and everyone at a glance."""

from collections.abc import Iterator

from bot.engine.fields import FIELDS, SYNONYMS
from bot.engine.reports import PartyShown, SheetShown
from bot.render import dice
from bot.render.changes import cover
from bot.render.health import bar, bleeding, health_word, state, states
from bot.render.view import Detail, View, describe, dotted, lines, mention, small
from bot.rules.events import Status, status
from bot.rules.gear import Armor, Weapon
from bot.rules.sheet import Sheet
from bot.rules.systems.medieval import wound_penalty
from grammar.levels import SKILLS
from grammar.markup import bold, escape
from grammar.spelling import key

_SHOWN_ELSEWHERE = ("dc", "ar", "armorhp", "shield")
_BONUSES = ("init", "hit", "evade", "str", "parry", "dodge", "morale")


@describe.register
def _sheet(fact: SheetShown, view: View) -> str:
    sheet, who = fact.sheet, status(fact.sheet, fact.rules)
    hidden = view.hides(sheet)
    return lines(
        f"### {escape(sheet.name)}",
        *([_health_in_words(who)] if hidden else _health(sheet, who, view)),
        _conditions(sheet, view),
        *(_gear_in_words(sheet) if hidden else _gear(sheet, view)),
        {"none": "", "whole": "**Shield** whole", "broken": "**Shield** broken"}[sheet.shield],
        f"**Behind** {cover(sheet.cover)}" if sheet.cover else "",
        *(() if hidden else _abilities(sheet, view)),
        small(
            dotted(
                "NPC" * sheet.npc,
                f"played by {mention(sheet.owner)}" if sheet.owner else "",
                f"side: {escape(sheet.side)}",
                "numbers hidden from players" * sheet.hidden,
            )
        ),
    )


def _health_in_words(who: Status) -> str:
    return f"**{health_word(who).capitalize()}**" + ", 🩸 bleeding" * bool(who.bleeding)


def _health(sheet: Sheet, who: Status, view: View) -> Iterator[str]:
    rules = view.table.rules
    yield dotted(f"{bar(sheet.hp, sheet.max_hp)} **{sheet.hp}/{sheet.max_hp} HP**", "💀 dead" * sheet.dead)
    if sheet.max_dc and view.system.buffer:
        yield f"{bar(sheet.dc, sheet.max_dc)} {sheet.dc}/{sheet.max_dc} {view.system.buffer}"
    if sheet.wounds:
        yield dotted(bleeding(who, count_from=1), f"tended {sheet.tended} of {rules.tend}" * bool(sheet.tended))
    if "penalties" in view.system.options and not sheet.dead and (penalty := wound_penalty(sheet, rules)):
        yield f"Wound penalty {penalty}"


def _conditions(sheet: Sheet, view: View) -> str:
    now = view.table.clock.round
    each = [
        escape(condition) + ("" if left is None else f" through round {now + left}")
        for condition, left in sheet.conditions.items()
    ]
    return f"**Conditions** {', '.join(each)}" if each else ""


def _gear_in_words(sheet: Sheet) -> Iterator[str]:
    if weapons := [escape(weapon.name) for weapon in sheet.weapons if weapon.name]:
        yield f"**Weapon** {', '.join(weapons)}"
    if sheet.armor and sheet.armor.name:
        yield f"**Armor** {escape(sheet.armor.name)}" + ", ruined" * (sheet.armor_hp == 0)


def _gear(sheet: Sheet, view: View) -> Iterator[str]:
    by_kind = "hd" in view.system.fields
    weapons = (_piece(weapon, weapon.kind if by_kind else "") for weapon in sheet.weapons or [sheet.weapon])
    yield f"**Weapon{'s' * (len(sheet.weapons) > 1)}** {dotted(*weapons)}"
    if armor := sheet.armor:
        rating = f"rating {sheet.ar}" if sheet.ar and "ar" in view.system.fields else ""
        yield dotted(
            f"**Armor** {_piece(armor, armor.weight if by_kind else '')}", rating, "ruined" * (sheet.armor_hp == 0)
        )
        now, most = sheet.armor_hp or 0, sheet.max_armor_hp
        if most and (now < most or "armorhp" in view.system.fields):
            yield f"{bar(now, most)} {now}/{most} armor HP"


def _piece(piece: Weapon | Armor, kind: str) -> str:
    detail = kind or dice.pool(piece.dice)
    if not piece.name:
        return detail
    return escape(piece.name) + f" ({detail})" * (detail != piece.name.lower())


def _abilities(sheet: Sheet, view: View) -> Iterator[str]:
    values = {}
    for field in (*view.system.fields, "init"):
        known = SYNONYMS.get(field, field)
        if known not in _SHOWN_ELSEWHERE and (value := FIELDS[known].write(sheet)) not in ("0", "no"):
            values[field] = f"{int(value):+}" if field in _BONUSES else value
    yield dotted(*(f"{field} {value}" for field, value in values.items()), "does not bleed" * (not sheet.bleeds))
    if sheet.skills:
        yield "**Skills** " + ", ".join(f"{escape(skill)} {SKILLS[level]}" for skill, level in sheet.skills.items())


@describe.register
def _party(fact: PartyShown, view: View) -> str:
    table = fact.table
    if not table.characters:
        return f"No one is at this table yet. Try `!char add Mira {view.system.sample}`."
    sides: dict[str, list[Status]] = {}
    for sheet in table.sheets:
        sides.setdefault(key(sheet.side), []).append(status(sheet, table.rules))
    rows = []
    for members in sides.values():
        barred = [who for who in members if view.detail == Detail.FULL and not view.hides(who) and not who.dead]
        rows += [
            f"### {escape(members[0].side[:1].upper() + members[0].side[1:])}",
            *(f"{bar(who.hp, who.max_hp, 5)} {bold(who.name)} {state(who, view)}" for who in barred),
            states((who for who in members if who not in barred), view),
        ]
    turn = f"{escape(table.up.name)}'s turn" if table.up else ""
    return lines(*rows, small(dotted(f"Round {table.clock.round}", turn, table.rules.system)))
