"""What a front end hands to the engine."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from grammar.message import Line

Scope = Literal["turn", "round", "table", "roll"]


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Press:
    """A button's claim on the table: which one it was made for, and which turn or round."""

    scope: Scope
    founded: int = 0
    since: int = 0


def _no_one(reference: str) -> str | None:
    return None


async def _no_file(path: str) -> Upload | None:
    return None


@dataclass(slots=True)
class Request:
    """One message, slash command or press, wherever it came from."""

    server: str
    channel: str
    user: str
    lines: Sequence[Line]
    length: int = 0
    id: int | None = None
    """Set where a message may be delivered twice."""
    parent: str | None = None
    """The channel that a thread belongs to."""
    manages_channel: bool = False
    manages_server: bool = False
    press: Press | None = None
    only_if: Literal["table", "inline"] | None = None
    """For what may not be meant for this bot: it is answered only at a table, or only with `inline=on`."""
    find: Callable[[str], str | None] = _no_one
    """Gives the id behind a mention of a user or a channel."""
    read_file: Callable[[str], Awaitable[Upload | None]] = _no_file
    """Gives the attachment, or the file at a path."""
