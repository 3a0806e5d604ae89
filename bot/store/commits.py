"""Writes what messages changed, many at a time."""

import sqlite3
import time
from collections.abc import Sequence
from itertools import chain

import msgspec
from msgspec.structs import replace

from bot.rules.turns import settle
from bot.store import journal, rooms
from bot.store.records import Commit, Duplicate, Room, Stale
from bot.store.rows import Rows, placeholders

Objection = Duplicate | Stale


def objections(db: sqlite3.Connection, commits: Sequence[Commit]) -> list[Objection | None]:
    """For each commit, nothing if its message is new and its table is as it was read."""
    asked: list[tuple[object, ...]] = [(at, one.before.channel, one.receipt) for at, one in enumerate(commits)]
    [(found,)] = db.execute(
        f"""WITH asked (at, channel, id) AS (VALUES {placeholders(asked)})
            SELECT json_group_array(json_array(asked.at, coalesce(revision, 0), receipts.id NOTNULL, position))
            FROM asked LEFT JOIN tables USING (channel) LEFT JOIN receipts USING (id)""",
        [*chain.from_iterable(asked)],
    ).fetchall()
    return [
        Duplicate(position) if seen else Stale() if revision != commits[at].before.revision else None
        for at, revision, seen, position in sorted(msgspec.json.decode(found))
    ]


def apply(db: sqlite3.Connection, commits: Sequence[Commit]) -> list[Objection | list[str]]:
    """For each commit, why it was not written, or else the channels that forgetting its speaker changed.

    No two are for one channel, since the engine holds a table's lock until its commit returns.
    """
    judged, rows = list(zip(commits, objections(db, commits), strict=True)), Rows()
    for commit in (commit for commit, objection in judged if objection is None):
        entry = commit.entry
        if commit.receipt is not None:
            rows.add("receipts", commit.receipt, int(time.time()), entry.position if entry else None)
        if commit.after is not commit.before:
            rooms.save(db, rows, commit.before, commit.after, commit.user)
        if entry:
            journal.append(db, rows, commit.after.channel, entry, commit.effects.standing)
    rows.write(db)
    return [objection or _apply_effects(db, commit) for commit, objection in judged]


def _apply_effects(db: sqlite3.Connection, commit: Commit) -> list[str]:
    effects, user, server = commit.effects, commit.user, commit.after.server
    for name, text in effects.saved.items():
        if text is None:
            db.execute("DELETE FROM saved WHERE user = ? AND server = ? AND name = ?", (user, server, name))
        else:
            db.execute("REPLACE INTO saved VALUES (?, ?, ?, ?)", (user, server, name, text))
    if effects.prefix:
        upsert = "INSERT INTO servers (server, prefix) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET prefix = ?2"
        db.execute(upsert, (server, effects.prefix))
    if effects.forget_table:
        db.execute("DELETE FROM tables WHERE channel = ?", (commit.after.channel,))
    return _forget_user(db, user) if effects.forget_user else []


def _forget_user(db: sqlite3.Connection, user: str) -> list[str]:
    channels = [channel for (channel,) in db.execute("SELECT channel FROM members WHERE user = ?", (user,))]
    rows = Rows()
    for channel in channels:
        if (room := rooms.load(db, channel)) and not room.unreadable:
            rooms.save(db, rows, room, _without(room, user), None)
        journal.forget(db, channel, user)
    rows.write(db)
    db.execute("DELETE FROM saved WHERE user = ?", (user,))
    db.execute("DELETE FROM members WHERE user = ?", (user,))
    return channels


def _without(room: Room, user: str) -> Room:
    """An NPC that was lent to the user is the GM's, and stays."""
    characters = {
        sheet.id: replace(sheet, owner=None, chosen=0) if sheet.owner == user else sheet
        for sheet in room.table.sheets
        if sheet.npc or sheet.owner != user
    }
    table = settle(replace(room.table, characters=characters), room.table.up)
    return replace(room, table=table, gms=tuple(gm for gm in room.gms if gm != user), revision=room.revision + 1)
