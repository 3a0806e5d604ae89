"""Reads a room, and writes what a message changed. These run on the database's thread."""

import logging
import sqlite3
import time

import msgspec
from msgspec.structs import replace

from bot.rules.gear import Gear
from bot.rules.sheet import Sheet
from bot.rules.systems import SYSTEMS
from bot.rules.table import Table
from bot.rules.turns import settle
from bot.store import codec, journal
from bot.store.records import Commit, Duplicate, Room, Stale

log = logging.getLogger(__name__)


def load(db: sqlite3.Connection, channel: str) -> Room | None:
    # One statement reads one snapshot, whatever another connection commits meanwhile.
    row = db.execute(
        """SELECT server, revision, head, gear,
                  (SELECT group_concat(sheet, char(10)) FROM characters WHERE channel = ?1)
           FROM tables LEFT JOIN gear USING (channel) WHERE channel = ?1""",
        (channel,),
    ).fetchone()
    if row is None:
        return None
    server, revision, head_text, gear, sheets = row
    try:
        head = codec.read_head(head_text)
        characters = sorted(map(codec.read_sheet, sheets.split("\n") if sheets else ()), key=lambda sheet: sheet.id)
        if head.rules.system not in SYSTEMS:
            raise msgspec.ValidationError(f"unknown system {head.rules.system!r}")
        table = Table(
            head.rules, codec.read_gear(gear) if gear else Gear(), head.clock, {sheet.id: sheet for sheet in characters}
        )
    except (msgspec.DecodeError, TypeError) as error:
        log.error("The table of channel %s cannot be read: %s", channel, error)
        return Room(channel, server, revision=revision, unreadable=True)
    return Room(channel, server, table, head.gms, revision, head.founded, head.changes, head.entries)


def check(db: sqlite3.Connection, commit: Commit) -> None:
    """Raises unless the message is new, and the table is as it was read."""
    [(revision, seen, position)] = db.execute(
        """SELECT (SELECT revision FROM tables WHERE channel = ?1), count(*), position FROM receipts WHERE id = ?2""",
        (commit.before.channel, commit.receipt),
    )
    if seen:
        raise Duplicate(position)
    if (revision or 0) != commit.before.revision:
        raise Stale


def apply(db: sqlite3.Connection, commit: Commit) -> list[str]:
    """Returns the channels that forgetting the speaker changed."""
    check(db, commit)
    before, after, effects = commit.before, commit.after, commit.effects
    if commit.receipt is not None:
        position = commit.entry.position if commit.entry else None
        db.execute("INSERT INTO receipts VALUES (?, ?, ?)", (commit.receipt, int(time.time()), position))
    if after is not before:
        _save(db, before, after, commit.user)
    if commit.entry:
        journal.append(db, after.channel, commit.entry, effects.standing)
    for name, text in effects.saved.items():
        if text is None:
            db.execute(
                "DELETE FROM saved WHERE user = ? AND server = ? AND name = ?", (commit.user, after.server, name)
            )
        else:
            db.execute("REPLACE INTO saved VALUES (?, ?, ?, ?)", (commit.user, after.server, name, text))
    if effects.prefix:
        db.execute(
            "INSERT INTO servers (server, prefix) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET prefix = ?2",
            (after.server, effects.prefix),
        )
    if effects.forget_table:
        db.execute("DELETE FROM tables WHERE channel = ?", (after.channel,))
    return _forget_user(db, commit.user) if effects.forget_user else []


def _save(db: sqlite3.Connection, before: Room, after: Room, speaker: str | None) -> None:
    channel, table = after.channel, after.table
    head = codec.Head(table.rules, table.clock, after.gms, after.founded, after.changes, after.entries)
    db.execute(
        "INSERT INTO tables VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET revision = ?3, head = ?4",
        (channel, after.server, after.revision, codec.write(head)),
    )
    patch = before.table.patch_to(table)
    if patch.gear:
        db.execute("REPLACE INTO gear VALUES (?, ?)", (channel, codec.write(patch.gear)))
    users = {speaker, *(after.gms if after.gms != before.gms or not before.revision else ())}
    for number, sheet in patch.characters.items():
        if sheet is None:
            db.execute("DELETE FROM characters WHERE channel = ? AND id = ?", (channel, number))
        else:
            db.execute("REPLACE INTO characters VALUES (?, ?, ?)", (channel, number, codec.write(sheet)))
            if sheet.owner != _owner(before.table.characters.get(number)):
                users.add(sheet.owner)
    db.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", [(user, channel) for user in users if user])


def _owner(sheet: Sheet | None) -> str | None:
    return sheet.owner if sheet else None


def _forget_user(db: sqlite3.Connection, user: str) -> list[str]:
    channels = [channel for (channel,) in db.execute("SELECT channel FROM members WHERE user = ?", (user,))]
    for channel in channels:
        if (room := load(db, channel)) and not room.unreadable:
            _save(db, room, _without(room, user), None)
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
