"""A roster as CSV, written for spreadsheets and read as they save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.engine.fields import FIELDS, SKILL, field_name
from bot.rules.table import Table
from grammar import limits
from grammar.errors import Refusal
from grammar.levels import SKILLS
from grammar.markup import code
from grammar.phrases import Name, Setting
from grammar.spelling import key, tidy

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. An apostrophe that is part
# of the text gets one too, so that reading can tell them apart.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_WHOLE_DECIMAL = re.compile(r"([+-]?[0-9]+)[.,]00?")
_DELIMITERS = ",;\t"


@dataclass(frozen=True)
class Row:
    """`number` is the row that a spreadsheet shows it in."""

    number: int
    name: str
    kind: str
    settings: tuple[Setting, ...]


def write_roster(table: Table) -> bytes:
    skills = list({key(skill): skill for sheet in table.sheets for skill in sheet.skills}.values())
    rows = [["name", "type", *FIELDS, *(SKILL + skill for skill in skills)]]
    for sheet in table.sheets:
        levels = {key(skill): SKILLS[level] for skill, level in sheet.skills.items()}
        cells = [sheet.name, "npc" if sheet.npc else "char", *(field.write(sheet) for field in FIELDS.values())]
        rows.append([*map(guarded, cells), *(levels.get(key(skill), "") for skill in skills)])
    return write_csv(rows)


def write_csv(rows: list[list[str]]) -> bytes:
    """Cells that hold what users typed must be `guarded` first."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark.


def read_roster(text: str) -> list[Row]:
    rows = _from_header(text)
    header_number, header = next(rows)
    columns = _columns(header, header_number)
    roster: list[Row] = []
    for number, cells in rows:
        if not any(cells):
            continue
        given: dict[str, Setting] = {}
        for at, cell in enumerate(cells):
            if cell and at not in columns:
                raise fault(number, _letter(at), "It has a value, but no header.")
            if len(cell) > limits.MESSAGE_LENGTH.most:
                raise fault(number, header[at], f"It is over the limit of {limits.MESSAGE_LENGTH.most:,} characters.")
            if cell:
                given[columns[at]] = Setting(Name(header[at]), _unguarded(cell))
        name, kind = given.pop("name", None), given.pop("type", None)
        if name is None:
            raise fault(number, "name", "It is empty.")
        roster.append(Row(number, name.value, kind.value if kind else "", tuple(map(_whole, given.values()))))
        limits.CHARACTERS.check(len(roster))
    if not roster:
        raise Refusal("That roster has a header, but no characters under it.")
    return roster


def fault(row: int, column: str, problem: str) -> Refusal:
    return Refusal(f"Row {row}, column {code(column)}: {problem} Nothing was imported.")


def _from_header(text: str) -> Iterator[tuple[int, list[str]]]:
    """The header is the row that has a `name` cell, and the delimiter is whichever gives that row the most cells."""
    best, width = (",", 0), 0
    for delimiter in _DELIMITERS:
        for number, cells in _rows(text, delimiter, strict=False):
            if any(cell.lower() == "name" for cell in cells):
                if (filled := sum(map(bool, cells))) > width:
                    best, width = (delimiter, number), filled
                if filled > 1:
                    break
    if not width:
        raise Refusal("That roster has no header row with a `name` column. Nothing was imported.")
    return ((number, cells) for number, cells in _rows(text, best[0], strict=True) if number >= best[1])


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [" ".join(tidy(cell).split()) if cell else "" for cell in cells]
    except csv.Error as error:
        if strict:
            raise Refusal(
                f"Row {number + 1} has a stray quote, or a huge cell ({error}). Nothing was imported."
            ) from None


def _columns(header: list[str], number: int) -> dict[int, str]:
    columns: dict[int, str] = {}
    for at, title in enumerate(header):
        if not title:
            continue
        try:
            column = key(title) if key(title) in ("name", "type") else key(field_name(Name(title)))
        except Refusal as refusal:
            raise fault(number, title, refusal.message) from None
        if column in columns.values():
            raise fault(number, title, "An earlier column means the same.")
        columns[at] = column
    return columns


def _whole(setting: Setting) -> Setting:
    """A cell formatted with decimals shows 13 as 13.00."""
    number = _WHOLE_DECIMAL.fullmatch(setting.value)
    return Setting(setting.key, number[1]) if number and setting.key.key != "side" else setting


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not re.fullmatch(r"-[0-9]+", cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _letter(column: int) -> str:
    return (_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
