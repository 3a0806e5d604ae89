"""Knowing which servers the bot has left, and deleting what is no longer needed."""

import logging
import time

import discord

from bot.chat.desk import Desk
from bot.store import upkeep
from bot.store.records import StoreError

log = logging.getLogger(__name__)


async def reconcile(client: discord.AutoShardedClient, desk: Desk) -> None:
    """The bot may have been removed or invited again while it was off. Other shards' servers are not ours to judge."""
    store, shards = desk.engine.store, client.shards
    present = {str(guild.id) for guild in client.guilds}
    absent = [server for server in await store.read(upkeep.servers) - present if server.isdigit()]
    left = [server for server in absent if (int(server) >> 22) % (client.shard_count or 1) in shards]
    await store.write(upkeep.mark_present, present)
    await store.write(upkeep.mark_left, left, time.time())


async def sweep(desk: Desk) -> None:
    desk.engine.cache.sweep()
    desk.trackers.sweep()
    try:
        for server in await desk.engine.store.write(upkeep.sweep, time.time()):
            desk.prefixes.pop(server, None)
            log.info("Deleted the data of server %s, which the bot left 30 days ago.", server)
    except StoreError as error:
        log.warning("Old data stays until the next sweep, because %s.", error)
