"""The journal of each table. Every query walks back from the newest entry, so none grows with the campaign."""

import sqlite3
from typing import Any

from bot.store import codec
from bot.store.records import Entry, Opens
from grammar import limits

_SELECT = "SELECT position, kind, number, user, opens, first_round, standing, {}, {} FROM journal WHERE channel = ?1"
_WITH_EVENTS = _SELECT.format("NULL", "events")
_WITH_REVERSAL = _SELECT.format("reversal", "'[]'")
_NEWEST = "ORDER BY position DESC LIMIT 1"
_LAST = "coalesce((SELECT position FROM journal WHERE channel = ?1 AND {} " + _NEWEST + "), 0)"
_STANDING_CHANGE = "kind = 'change' AND standing"


def append(db: sqlite3.Connection, channel: str, entry: Entry, standing: dict[int, bool]) -> None:
    row = (entry.position, entry.kind, entry.number, entry.user, entry.opens, entry.first_round, entry.standing)
    documents = (entry.reversal and codec.write(entry.reversal), codec.write(entry.events))
    db.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (channel, *row, *documents))
    for position, stands in standing.items():
        db.execute("UPDATE journal SET standing = ? WHERE channel = ? AND position = ?", (stands, channel, position))
    if (too_old := entry.position - limits.JOURNAL.most) > 0:
        db.execute("DELETE FROM journal WHERE channel = ? AND position <= ?", (channel, too_old))


def forget(db: sqlite3.Connection, channel: str, user: str) -> None:
    """Empties the user's entries. No earlier change can be undone either, since that could bring their sheets back."""
    db.execute("UPDATE journal SET user = '', events = '[]' WHERE channel = ? AND user = ?", (channel, user))
    db.execute("UPDATE journal SET reversal = NULL WHERE channel = ?", (channel,))


def at(db: sqlite3.Connection, channel: str, position: int) -> list[Entry]:
    return _entries(db, f"{_WITH_EVENTS} AND position = ?2", channel, position)


def since(db: sqlite3.Connection, channel: str, start: Opens) -> list[Entry]:
    """From the change that began this round or fight, with events."""
    first = _LAST.format(f"{_STANDING_CHANGE} AND opens >= ?2")
    return _entries(db, f"{_WITH_EVENTS} AND position >= {first} ORDER BY position", channel, start)


def ending(db: sqlite3.Connection, channel: str, round: int) -> list[Entry]:
    """The change that ended that round of this fight, if any did, with events."""
    return _entries(
        db, f"{_WITH_EVENTS} AND {_STANDING_CHANGE} AND opens AND first_round <= ?2 {_NEWEST}", channel, round
    )


def last_change(db: sqlite3.Connection, channel: str) -> list[Entry]:
    """The newest change that stands, with its reversal."""
    return _entries(db, f"{_WITH_REVERSAL} AND {_STANDING_CHANGE} {_NEWEST}", channel)


def from_change(db: sqlite3.Connection, channel: str, number: int) -> list[Entry]:
    """That change, and the standing ones after it as far as the end of its round, with reversals."""
    entries = _entries(db, f"{_WITH_REVERSAL} AND kind = 'change' AND number = ?2 {_NEWEST}", channel, number)
    if entries:
        later = f"{_WITH_REVERSAL} AND {_STANDING_CHANGE} AND position > ?2 ORDER BY position"
        for row in db.execute(later, (channel, entries[0].position)):
            entries.append(_entry(row))
            if entries[-1].opens:
                break
    return entries


def undone(db: sqlite3.Connection, channel: str) -> list[tuple[Entry, int]]:
    """The undos that can be redone, oldest first, with reversals, and with each the position of its change."""
    newest_change = _LAST.format("kind = 'change'")
    undos = f"{_WITH_REVERSAL} AND kind = 'undo' AND standing AND position > {newest_change} ORDER BY position"
    change = "SELECT " + _LAST.format("kind = 'change' AND number = ?2")
    return [(undo, db.execute(change, (channel, undo.number)).fetchone()[0]) for undo in _entries(db, undos, channel)]


def _entries(db: sqlite3.Connection, query: str, *values: object) -> list[Entry]:
    return [_entry(row) for row in db.execute(query, values)]


def _entry(row: Any) -> Entry:
    position, kind, number, user, opens, first_round, standing, reversal, events = row
    reversal = codec.read_reversal(reversal) if reversal else None
    return Entry(position, kind, number, user, opens, first_round, bool(standing), reversal, codec.read_events(events))
