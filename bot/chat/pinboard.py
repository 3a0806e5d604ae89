"""Posts, edits, pins and retires a channel's tracker, so that it shows the table as it is now."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta

import discord
from msgspec.structs import replace

from bot.chat.heard import cached_channel
from bot.chat.parcels import Parcel, nonce, persist
from bot.chat.permissions import lacking, missing_to_send, own_permissions
from bot.engine.engine import Engine
from bot.render.tracker import ENDED, tracker
from bot.render.view import lines, small
from bot.store import lookups
from bot.store.records import Room, Tracker

log = logging.getLogger(__name__)

_OLD = timedelta(minutes=55)  # Discord rations edits to messages over an hour old.
_PATIENCE_SECONDS = 3


class Pinboard:
    def __init__(self, client: discord.Client, engine: Engine) -> None:
        self._client, self._engine, self._store = client, engine, engine.store
        self._unsaved: dict[str, Tracker | None] = {}
        self._deleted: set[int] = set()
        self._unpinnable: set[int] = set()

    async def update(self, channel_id: str) -> None:
        """Raises if Discord or the database fails, and can then be called again."""
        record, room = await self._record(channel_id), await self._engine.look("", channel_id)
        known = cached_channel(self._client, room.server, int(channel_id))
        if missing_to_send(known, permissions := own_permissions(known)):
            return
        channel, clock = self._client.get_partial_messageable(int(channel_id)), room.table.clock
        if record and not (clock.fighting and record.fight == clock.fight_since):
            await self._retire(channel.get_partial_message(record.message), record.pinned and permissions.pin_messages)
            self._deleted.discard(record.message)
            await self._remember(channel_id, None)
            record = None
        if clock.fighting:
            await self._show(channel, room, record, permissions.pin_messages)

    async def lost(self, channel: str, deleted: set[int]) -> bool:
        """Whether the channel's tracker is among these deleted messages."""
        record = await self._record(channel)
        if record is None or record.message not in deleted:
            return False
        self._deleted.add(record.message)
        return True

    def sweep(self) -> None:
        self._unpinnable.clear()

    async def _record(self, channel: str) -> Tracker | None:
        return self._unsaved[channel] if channel in self._unsaved else await self._store.read(lookups.tracker, channel)

    async def _remember(self, channel: str, record: Tracker | None) -> None:
        self._unsaved[channel] = record
        await self._store.write(lookups.set_tracker, channel, record)
        del self._unsaved[channel]

    async def _show(self, channel: discord.PartialMessageable, room: Room, old: Tracker | None, may_pin: bool) -> None:
        post = tracker(room)
        note = "" if may_pin or (old and old.pinned) else small(f"Not pinned. {lacking('pin_messages')}")
        parcel = Parcel(lines(post.text, note), rows=post.rows)
        if old and await self._edit(channel.get_partial_message(old.message), parcel):
            record = replace(old, revision=room.revision)
        else:
            mark = nonce(old.message if old else channel.id ^ room.revision, "t")
            message = await persist(lambda: channel.send(**parcel.arguments(), nonce=mark))
            record = Tracker(message.id, room.table.clock.fight_since, room.revision, pinned=False)
        try:
            await self._remember(room.channel, record)
        finally:
            if old and old.message != record.message:
                await self._delete(channel.get_partial_message(old.message))
        if may_pin and not record.pinned and await self._pin(channel.get_partial_message(record.message)):
            await self._remember(room.channel, replace(record, pinned=True))

    async def _edit(self, message: discord.PartialMessage, parcel: Parcel) -> bool:
        """Returns False if the tracker has to be posted anew."""
        if message.id in self._deleted or discord.utils.utcnow() - message.created_at > _OLD:
            return False
        try:
            await _briefly(lambda: message.edit(**parcel.arguments()))
        except discord.NotFound:
            self._deleted.add(message.id)
            return False
        except TimeoutError:
            return False
        return True

    async def _pin(self, message: discord.PartialMessage) -> bool:
        if message.id in self._unpinnable:
            return False
        try:
            await _briefly(message.pin)
        except TimeoutError:
            return False
        except discord.HTTPException as error:
            log.info("The tracker of channel %s stays unpinned: %s", message.channel.id, error)
            self._unpinnable.add(message.id)
            return False
        return True

    async def _delete(self, message: discord.PartialMessage) -> None:
        if message.id not in self._deleted:
            with contextlib.suppress(discord.HTTPException, TimeoutError):
                await _briefly(message.delete)
        self._deleted.discard(message.id)

    async def _retire(self, message: discord.PartialMessage, unpin: bool) -> None:
        if message.id in self._deleted:
            return
        with contextlib.suppress(discord.NotFound, discord.Forbidden):
            try:
                await _briefly(lambda: message.edit(content=ENDED.text, view=None))
            except TimeoutError:
                await _briefly(message.delete)
            else:
                if unpin:
                    await _briefly(message.unpin)


async def _briefly(request: Callable[[], Awaitable[object]]) -> None:
    """discord.py would sleep through a rate limit of any length."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        await persist(request)
