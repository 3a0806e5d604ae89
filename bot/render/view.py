"""Who is reading, and how much room there is. This is the one place that says whose numbers are hidden."""

from enum import IntEnum
from functools import singledispatch

from msgspec import Struct

from bot.rules.events import Status
from bot.rules.sheet import Sheet
from bot.rules.system import System
from bot.rules.systems import SYSTEMS
from bot.rules.table import Table
from grammar.markup import escape


class Detail(IntEnum):
    """A reply takes the first of these that fits in one message."""

    FULL = 0
    SHORT = 1
    TERSE = 2
    BARE = 3


class View(Struct, frozen=True):
    """With no `reader`, it is the channel's."""

    table: Table
    reader: str | None = None
    is_gm: bool = False
    detail: Detail = Detail.FULL

    @property
    def system(self) -> System:
        return SYSTEMS[self.table.rules.system]

    def hides(self, who: Status | Sheet) -> bool:
        """An old status is hidden if it was so then, or if its character is now."""
        now = self.table.characters.get(who.id)
        if self.is_gm or (now and not now.npc and self.reader and now.owner == self.reader):
            return False
        return who.hidden or bool(now and now.hidden)


@singledispatch
def describe(fact: object, view: View) -> str:
    """A fact as Markdown."""
    raise NotImplementedError(f"{type(fact).__name__} has no description")


def mention(user: str) -> str:
    """Discord's ids are digits, and the terminal's are @name."""
    return f"<@{user}>" if user.isdigit() else f"@{escape(user[1:])}"


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def small(text: str) -> str:
    return f"-# {text}" if text else ""
