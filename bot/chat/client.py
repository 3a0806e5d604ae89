"""Hands Discord's events on."""

import logging
from typing import Any

import discord
from discord.ext import tasks

from bot.chat import buttons, slash
from bot.chat.desk import Desk
from bot.chat.heard import Heard, listen
from bot.chat.housekeeping import keep_house
from bot.chat.login import PERMISSIONS, intents, invite_link
from bot.chat.permissions import lacking, missing_to_send, own_permissions
from bot.chat.requests import from_interaction
from bot.chat.workshop import Workshop
from bot.engine.engine import Engine
from bot.render.compose import with_prefix
from bot.render.help import WELCOME
from bot.render.view import lines
from bot.store import lookups

log = logging.getLogger(__name__)


class Gambeson(discord.AutoShardedClient):
    def __init__(self, engine: Engine, workshop: Workshop, message_content: bool = True, **sharding: Any) -> None:
        super().__init__(
            intents=intents(message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **sharding,
        )
        self.desk = Desk(self, engine, workshop)
        self.tree = slash.command_tree(self, self.desk)
        self._store = engine.store
        listen(self)

    async def setup_hook(self) -> None:
        self.desk.scribe.prefixes = await self._store.read(lookups.prefixes)
        if self.shard_ids is None or 0 in self.shard_ids:
            await slash.sync(self.tree, self._store)
        log.info("Invite the bot to a server with %s", invite_link(self.application_id or 0))

    async def close(self) -> None:
        self._sweep.cancel()
        await super().close()

    async def on_ready(self) -> None:
        log.info(
            "Ready as %s in %d servers, on shards %s of %s.",
            self.user,
            len(self.guilds),
            [*self.shards],
            self.shard_count,
        )
        if not self._sweep.is_running():
            self._sweep.start()

    async def on_heard(self, heard: Heard) -> None:
        await self.desk.take_message(heard)

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type == discord.InteractionType.component and (found := buttons.pressed(interaction)):
            press, command = found
            request = from_interaction(interaction, command, press)
            await self.desk.take_interaction(interaction, request, "speaker" if press.scope == "view" else "fitting")

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.desk.trackers.notice_deletion(event.channel_id, {event.message_id})

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self.desk.trackers.notice_deletion(event.channel_id, event.message_ids)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        for channel in filter(None, (guild.system_channel, *guild.text_channels)):
            if not missing_to_send(channel, permissions := own_permissions(channel)):
                missing = [name for name in PERMISSIONS if not getattr(permissions, name)]
                welcome = with_prefix(WELCOME, self.desk.scribe.shown_prefix(str(guild.id)))
                await channel.send(lines(welcome, lacking(*missing) if missing else ""))
                return
        log.warning("Joined server %s, but may not write in any of its channels.", guild.id)

    @tasks.loop(minutes=10)
    async def _sweep(self) -> None:
        await keep_house(self, self.desk)
