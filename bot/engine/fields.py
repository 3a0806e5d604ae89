"""The fields of a sheet: how each is set from text, and written as text again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.dice.pool import spell_pool
from bot.engine import values
from bot.engine.names import Index, armors_of, gear_index, weapons_of
from bot.engine.play import Play
from bot.rules.gear import Armor, Weapon
from bot.rules.sheet import Sheet
from bot.rules.wounds import with_hp
from grammar import limits
from grammar.errors import Refusal
from grammar.levels import SKILLS
from grammar.markup import code
from grammar.notation import whole_number
from grammar.phrases import Name, Setting, quote
from grammar.spelling import key, plain

Changes = dict[str, Any]
"""New values, by attribute of `Sheet`."""

SKILL = "skill."
SYNONYMS = {"stamina": "dc", "weapons": "weapon", "armour": "armor", "armourhp": "armorhp", "strength": "str"}
_MISPLACED_COUNT = re.compile(r" ([x*][0-9]+)$|^[0-9d+ ]+ (x [0-9]+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Field:
    read: Callable[[Setting, Sheet, Play], Changes]
    write: Callable[[Sheet], str]


def _number(attribute: str, least: int | None = None) -> Field:
    return Field(
        lambda setting, sheet, play: {attribute: values.number(setting, play.cup, least)},
        lambda sheet: str(getattr(sheet, attribute)),
    )


def _gauge(attribute: str, least: int, optional: bool = False) -> Field:
    def read(setting: Setting, sheet: Sheet, play: Play) -> Changes:
        now, most = (None, None) if optional and values.is_none(setting) else values.gauge(setting, play.cup, least)
        return {attribute: now, f"max_{attribute}": most}

    def write(sheet: Sheet) -> str:
        now, most = getattr(sheet, attribute), getattr(sheet, f"max_{attribute}")
        return "none" if most is None else str(most) if now == most else f"{now}/{most}"

    return Field(read, write)


def _switch(attribute: str) -> Field:
    return Field(
        lambda setting, sheet, play: {attribute: values.yes_or_no(setting)},
        lambda sheet: "yes" if getattr(sheet, attribute) else "no",
    )


def _level(attribute: str) -> Field:
    return Field(
        lambda setting, sheet, play: {attribute: values.level(setting)}, lambda sheet: SKILLS[getattr(sheet, attribute)]
    )


def _known_weapons(sheet: Sheet, play: Play) -> list[Index[Weapon]]:
    return [weapons_of(play.table.gear), gear_index(sheet.weapons)]


def _known_armors(sheet: Sheet, play: Play) -> list[Index[Armor]]:
    return [armors_of(play.table.gear), gear_index([sheet.armor] if sheet.armor else [])]


def _read_weapons(setting: Setting, sheet: Sheet, play: Play) -> Changes:
    indexes = _known_weapons(sheet, play)
    given = () if values.is_none(setting) else values.gear_list(setting)
    return {"weapons": tuple(values.weapon(each, *indexes) for each in given)}


def _read_armor(setting: Setting, sheet: Sheet, play: Play) -> Changes:
    return wearing(values.armor(values.gear(setting), *_known_armors(sheet, play)))


def wearing(armor: Armor | None) -> Changes:
    hp = armor.hp if armor else None
    return {"armor": armor, "ar": armor.rating if armor else 0, "armor_hp": hp, "max_armor_hp": hp}


def _spell(gear: Weapon | Armor | None) -> str:
    return "none" if gear is None else quote(gear.name) if gear.name else spell_pool(gear.dice)


def _read_hit_dice(setting: Setting, sheet: Sheet, play: Play) -> Changes:
    parts = re.fullmatch(r"([0-9]+)([+-][0-9]+)?", key(setting.value))
    dice = whole_number(parts[1], setting.at) if parts else values.number(setting, play.cup, 0)
    limits.GROUP.check(dice, setting.at)
    return {"hd": dice, "hd_bonus": whole_number(parts[2], setting.at) if parts and parts[2] else 0}


def _read_shield(setting: Setting, sheet: Sheet, play: Play) -> Changes:
    if key(setting.value) == "broken":
        return {"shield": "broken"}
    return {"shield": "whole" if values.yes_or_no(setting) else "none"}


def _read_coverage(setting: Setting, sheet: Sheet, play: Play) -> Changes:
    return {"coverage": "all" if key(setting.value) == "all" else values.number(setting, play.cup, 0)}


FIELDS = {
    "hp": _gauge("hp", least=1),
    "dc": _gauge("dc", least=0),
    "weapon": Field(_read_weapons, lambda sheet: ", ".join(map(_spell, sheet.weapons)) or "none"),
    "armor": Field(_read_armor, lambda sheet: _spell(sheet.armor)),
    "ar": _number("ar", least=0),
    "armorhp": _gauge("armor_hp", least=0, optional=True),
    "side": Field(lambda setting, sheet, play: {"side": values.text(setting)}, lambda sheet: sheet.side),
    "init": _number("init"),
    "bleeds": _switch("bleeds"),
    "hidden": _switch("hidden"),
    "hit": _number("hit"),
    "evade": _number("evade"),
    "str": _number("strength"),
    "parry": _number("parry"),
    "dodge": _number("dodge"),
    "morale": _number("morale"),
    "pain": _number("pain", least=0),
    "shoot": _level("shoot"),
    "mettle": _level("mettle"),
    "coverage": Field(_read_coverage, lambda sheet: str(sheet.coverage)),
    "hd": Field(_read_hit_dice, lambda sheet: f"{sheet.hd}{sheet.hd_bonus:+}" if sheet.hd_bonus else str(sheet.hd)),
    "shield": Field(_read_shield, lambda sheet: {"none": "no", "whole": "yes", "broken": "broken"}[sheet.shield]),
    "fighter": _switch("fighter"),
}


def field_name(name: Name) -> str:
    """The one spelling of a field, such as "dc" for `Stamina`, or "skill.stealth"."""
    if name.key.startswith(SKILL) and name.key != SKILL:
        skill = " ".join(plain(name.text).partition(".")[2].replace('"', "").lower().split())
        limits.NAME_LENGTH.check(len(skill), name.at)
        return SKILL + skill
    known = values.known_key(name, [*FIELDS, "stamina"] + [name.key] * (name.key in SYNONYMS), "a sheet field")
    return SYNONYMS.get(known, known)


def field_names(settings: Sequence[Setting]) -> list[str]:
    names = [field_name(setting.key) for setting in settings]
    for at, name in enumerate(names):
        if name in names[:at]:
            raise Refusal(f"{code(name)} is given twice, under two spellings.", settings[at].key.at)
    return names


def shared_value(sheets: Sequence[Sheet], field: str) -> str:
    """A field as text, or nothing if these sheets differ in it."""
    if field.startswith(SKILL):
        levels = (sheet.skills.get(field.removeprefix(SKILL)) for sheet in sheets)
        texts = {"none" if level is None else SKILLS[level] for level in levels}
    else:
        texts = set(map(FIELDS[field].write, sheets))
    return texts.pop() if len(texts) == 1 else ""


def new_sheet(play: Play, name: str, npc: bool, settings: Sequence[Setting]) -> Sheet:
    given = field_names(settings)
    by_hit_dice = "hd" in play.system.fields
    if "hp" not in given and not (by_hit_dice and "hd" in given):
        example = f"{'npc' if npc else 'char'} add {quote(name)} {play.system.sample}"
        raise Refusal(f"A new sheet needs {'`hd` or ' * by_hit_dice}`hp`.", example=example)
    blank = Sheet(play.new_id(), name, "foes" if npc else "party", hp=1, max_hp=1, npc=npc, hidden=npc)
    return with_fields(play, blank, settings, rolls_hp="hp" not in given)


def with_fields(play: Play, sheet: Sheet, settings: Sequence[Setting], rolls_hp: bool = False) -> Sheet:
    """Sets the fields, rolling any dice in the order typed."""
    changes: Changes = {}
    for name, setting in zip(field_names(settings), settings, strict=True):
        try:
            if not _names_gear(play, sheet, name, setting):
                setting = values.unquoted(setting)
            if _MISPLACED_COUNT.search(plain(setting.value)):
                example = "npc add Orc x3 hp=1d8"
                raise Refusal("A count comes right after the name. To multiply, leave out the space.", example=example)
            if name.startswith(SKILL):
                changes["skills"] = _with_skill(changes.get("skills", sheet.skills), name.removeprefix(SKILL), setting)
                continue
            read = FIELDS[name].read(setting, sheet, play)
            # New armor brings its own rating and HP, unless the same command gives them, in any order.
            changes = read | changes if name == "armor" else changes | read
            if name == "hd" and rolls_hp:
                changes["hp"] = changes["max_hp"] = _roll_hit_dice(play, changes["hd"], changes["hd_bonus"])
        except Refusal as refusal:
            refusal.at = refusal.at or setting.at
            refusal.subject = setting.key.text
            raise
    sheet = replace(sheet, **changes)
    return with_hp(sheet, sheet.hp)


def _names_gear(play: Play, sheet: Sheet, field: str, setting: Setting) -> bool:
    """Whether the whole value is one name, which may need its quotes."""
    wanted = key(setting.value)
    if field == "weapon":
        return any(wanted in index for index in _known_weapons(sheet, play))
    return field == "armor" and any(wanted in index for index in _known_armors(sheet, play))


def _roll_hit_dice(play: Play, dice: int, bonus: int) -> int:
    if not dice:
        raise Refusal("With no hit dice, give `hp` too.")
    hp = max(1, sum(play.cup.die(6) for _ in range(dice)) + bonus)
    limits.NUMBER.check(hp)
    return hp


def _with_skill(skills: dict[str, int], skill: str, setting: Setting) -> dict[str, int]:
    skills = {name: level for name, level in skills.items() if key(name) != key(skill)}
    if not values.is_none(setting):
        skills[skill] = values.level(setting)
    limits.SKILLS.check(len(skills), setting.key.at)
    return skills
