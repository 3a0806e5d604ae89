"""Keeps each fight's pinned message current. Edits are merged, and no reply ever waits for one."""

import asyncio
import contextlib
import logging
import time
from datetime import timedelta
from itertools import chain
from typing import Any

import discord

from bot.chat.heard import cached_channel
from bot.chat.parcels import Parcel, nonce, persist
from bot.chat.permissions import lacking, missing_to_send, own_permissions
from bot.engine.engine import Engine
from bot.render.tracker import ENDED, tracker
from bot.render.view import lines, small
from bot.store import lookups
from bot.store.records import Room, Tracker

log = logging.getLogger(__name__)

SECONDS_BETWEEN_EDITS = 1.0
_OLD = timedelta(minutes=55)  # Discord rations edits to messages over an hour old.
_EDIT_SECONDS = 4


class Trackers:
    def __init__(self, client: discord.Client, engine: Engine) -> None:
        self._client, self._engine, self._store = client, engine, engine.store
        self._behind: set[str] = set()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._not_before: dict[str, float] = {}
        self._deleted: set[int] = set()
        self._unpinnable: set[int] = set()

    def refresh(self, channel: str) -> None:
        if not channel.isdigit():
            return
        self._behind.add(channel)
        if channel not in self._tasks:
            self._tasks[channel] = asyncio.create_task(self._catch_up(channel))

    async def refresh_outdated(self) -> None:
        """Leaves out archived threads, which are not in the cache."""
        outdated = set(await self._store.read(lookups.outdated_trackers))
        for guild in self._client.guilds if outdated else ():
            for channel in outdated.intersection(str(each.id) for each in chain(guild.channels, guild.threads)):
                self.refresh(channel)

    async def notice_deletion(self, channel: int, messages: set[int]) -> None:
        record = await self._store.read(lookups.tracker, str(channel))
        if record and record.message in messages:
            self._deleted.add(record.message)
            self.refresh(str(channel))

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks.values())

    def sweep(self) -> None:
        self._not_before.clear()
        self._unpinnable.clear()

    async def _catch_up(self, channel: str) -> None:
        try:
            while channel in self._behind:
                await asyncio.sleep(self._not_before.get(channel, 0) - time.monotonic())
                self._behind.discard(channel)
                await self._update(channel)
                self._not_before[channel] = time.monotonic() + SECONDS_BETWEEN_EDITS
        except Exception:
            log.exception("The tracker of channel %s stays behind until the next change.", channel)
        finally:
            del self._tasks[channel]

    async def _update(self, channel_id: str) -> None:
        record = await self._store.read(lookups.tracker, channel_id)
        room = await self._engine.look("", channel_id)
        permissions = own_permissions(known := cached_channel(self._client, room.server, int(channel_id)))
        if missing_to_send(known, permissions):
            return
        channel, clock = self._client.get_partial_messageable(int(channel_id)), room.table.clock
        if record and not (clock.fighting and record.fight == clock.fight_since):
            await self._retire(channel.get_partial_message(record.message), record.pinned and permissions.pin_messages)
            await self._store.write(lookups.set_tracker, channel_id, record := None)
        if clock.fighting:
            await self._show(channel, room, record, permissions.pin_messages)

    async def _show(self, channel: discord.PartialMessageable, room: Room, old: Tracker | None, may_pin: bool) -> None:
        post, pinned = tracker(room), bool(old and old.pinned)
        note = "" if may_pin or pinned else small(f"Not pinned. {lacking('pin_messages')}")
        parcel = Parcel(lines(post.text, note), rows=post.rows)
        message = previous = channel.get_partial_message(old.message) if old else None
        if message is None or not await self._edit(message, parcel.arguments()):
            mark = nonce(old.message, "t") if old else nonce(channel.id ^ room.revision, "t")
            message, pinned = await persist(lambda: channel.send(**parcel.arguments(), nonce=mark)), False
        if may_pin and not pinned:
            pinned = await self._pin(message)
        record = Tracker(message.id, room.table.clock.fight_since, room.revision, pinned)
        await self._store.write(lookups.set_tracker, room.channel, record)
        if previous and previous.id != message.id and self._exists(previous):
            with contextlib.suppress(discord.HTTPException):
                await previous.delete()

    async def _edit(self, message: discord.PartialMessage, arguments: dict[str, Any]) -> bool:
        """Returns False if the tracker has to be posted anew."""
        if message.id in self._deleted or discord.utils.utcnow() - message.created_at > _OLD:
            return False
        try:
            async with asyncio.timeout(_EDIT_SECONDS):  # discord.py would sleep through a limit of any length.
                await persist(lambda: message.edit(**arguments))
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
            await persist(message.pin)
        except discord.HTTPException as error:
            log.info("The tracker of channel %s stays unpinned: %s", message.channel.id, error)
            self._unpinnable.add(message.id)
            return False
        return True

    async def _retire(self, message: discord.PartialMessage, unpin: bool) -> None:
        if self._exists(message):
            with contextlib.suppress(discord.HTTPException, TimeoutError):
                async with asyncio.timeout(_EDIT_SECONDS):
                    if unpin:
                        await persist(message.unpin)
                    await persist(lambda: message.edit(content=ENDED.text, view=None))

    def _exists(self, message: discord.PartialMessage) -> bool:
        """Asked once for each tracker, when it is given up."""
        deleted = message.id in self._deleted
        self._deleted.discard(message.id)
        return not deleted
