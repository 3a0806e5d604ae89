"""The fight so far, as a Markdown file that holds only what the channel saw."""

from bot.engine.reports import LogShown
from bot.render.narration import narrate
from bot.render.reply import File
from bot.render.view import View, describe, lines
from bot.store.records import Entry
from grammar.markup import counted

_MOST_CHARACTERS = 2_000_000  # Under Discord's 10 MiB, even at four bytes each.


@describe.register
def _log_shown(fact: LogShown, view: View) -> str:
    return f"**The log so far:** {counted(len(fact.entries), 'entry', 'entries')}."


def log_file(fact: LogShown, view: View) -> File:
    passages, room = [], _MOST_CHARACTERS
    for entry in reversed(fact.entries):
        passages.append(_entry(entry, view))
        if (room := room - len(passages[-1])) < 0:
            passages.append("The entries before this one do not fit in a file.")
            break
    return File("fight-log.md", "\n\n".join(["# Fight log", *reversed(passages)]).encode() + b"\n")


def _entry(entry: Entry, view: View) -> str:
    told = narrate(entry.events, view) if entry.events else "Deleted at its author's wish."
    label = f"**#{entry.number}**{'' if entry.standing else ' (undone)'}" if entry.kind == "change" else ""
    # Plain Markdown has no small print, and ends a line only after two spaces.
    return "  \n".join(line.removeprefix("-# ") for line in lines(label, told).split("\n"))
