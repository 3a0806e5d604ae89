"""Export and import."""

from pathlib import PurePath

from msgspec.structs import replace

from bot.engine import fields, names, roster, values
from bot.engine.export import read_table, write_table
from bot.engine.handlers.sheets import free_name, join
from bot.engine.play import Play, handles
from bot.engine.reports import Exported
from bot.engine.request import Upload
from bot.rules.events import Imported
from grammar import limits
from grammar.commands.setup import Export, ImportFile
from grammar.errors import Refusal
from grammar.markup import bold
from grammar.phrases import Name

_IS_NPC = {"npc": True, "char": False}


@handles
def export(play: Play, command: Export) -> None:
    play.tell(Exported(write_table(play.table), roster.write_roster(play.table), command.path))


@handles
def import_file(play: Play, command: ImportFile) -> None:
    upload = play.records.upload
    if upload is None:
        raise Refusal("Attach the `.json` or `.csv` file to the same message. In the terminal, give its path.")
    limits.IMPORT.check(len(upload.data))
    suffix = PurePath(upload.name).suffix.lower()
    if suffix == ".json":
        play.table = read_table(_text(upload))
        play.tell(Imported(len(play.table.characters), replaced=True))
    elif suffix in (".csv", ".tsv", ".txt"):
        _import_roster(play, roster.read_roster(_text(upload)))
    else:
        raise Refusal('I import `.json` exports and `.csv` rosters. In a spreadsheet, save as "CSV UTF-8".')


def _text(upload: Upload) -> str:
    refusal = Refusal('That file is not UTF-8 text. Save it again as "CSV UTF-8", or with the encoding UTF-8.')
    try:
        text = upload.data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise refusal from None
    if "\0" in text:
        raise refusal
    return text


def _import_roster(play: Play, rows: list[roster.Row]) -> None:
    before = len(play.table.characters)
    seen: dict[str, int] = {}
    for row in rows:
        name = Name(row.name)
        if name.key in seen:
            raise roster.fault(row.number, "name", f"{bold(row.name)} is in row {seen[name.key]} too.")
        seen[name.key] = row.number
        column = "type"
        try:
            npc = values.choice(Name(row.kind), _IS_NPC, "It") if row.kind else None
            column = "name"
            if found := names.here(play).get(name.key):
                sheet = found[1] if npc is None else replace(found[1], npc=npc)
                play.put(fields.with_fields(play, sheet, row.settings))
            else:
                free_name(play, name)
                column = "hp"
                join(play, fields.new_sheet(play, row.name, npc is not False, row.settings))
        except Refusal as refusal:
            raise roster.fault(row.number, refusal.subject or column, refusal.message) from None
    added = len(play.table.characters) - before
    play.tell(Imported(added, updated=len(rows) - added))
