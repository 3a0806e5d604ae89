"""Writes what a message changed."""

import sqlite3
import time

from msgspec.structs import replace

from bot.rules.turns import settle
from bot.store import journal, rooms
from bot.store.records import Commit, Duplicate, Room, Stale


def check(db: sqlite3.Connection, commit: Commit) -> None:
    """Raises unless the message is new, and the table is as it was read."""
    [(revision, seen, position)] = db.execute(
        "SELECT (SELECT revision FROM tables WHERE channel = ?1), count(*), position FROM receipts WHERE id = ?2",
        (commit.before.channel, commit.receipt),
    )
    if seen:
        raise Duplicate(position)
    if (revision or 0) != commit.before.revision:
        raise Stale


def apply(db: sqlite3.Connection, commit: Commit) -> list[str]:
    """Returns the channels that forgetting the speaker changed."""
    check(db, commit)
    entry = commit.entry
    if commit.receipt is not None:
        db.execute(
            "INSERT INTO receipts VALUES (?, ?, ?)", (commit.receipt, int(time.time()), entry and entry.position)
        )
    if commit.after is not commit.before:
        rooms.save(db, commit.before, commit.after, commit.user)
    if entry:
        journal.append(db, commit.after.channel, entry, commit.effects.standing)
    return _apply_effects(db, commit)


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
    for channel in channels:
        if (room := rooms.load(db, channel)) and not room.unreadable:
            rooms.save(db, room, _without(room, user), None)
        journal.forget(db, channel, user)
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
