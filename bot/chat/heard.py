"""Chat messages, straight from the gateway's JSON.

Most are story, and the bot's own replies come back too. Building a `discord.Message` of each would cost as much as
resolving an attack, so one is built only for the few commands that need its author's roles or its files.
"""

from functools import cached_property
from typing import Any

import discord

_SPOKEN = (discord.MessageType.default.value, discord.MessageType.reply.value)

Channel = discord.abc.GuildChannel | discord.Thread | None
"""None for a DM, or for a channel that is not in the cache."""


def listen(client: discord.Client) -> None:
    """Calls the client's `on_heard`, in place of `on_message`, for what people say."""

    def hear(data: Any) -> None:
        if data["type"] in _SPOKEN and not data["author"].get("bot"):
            client.dispatch("heard", Heard(client, data))

    # An edit never rolls again, so those are dropped unread.
    client._connection.parsers.update(MESSAGE_CREATE=hear, MESSAGE_UPDATE=lambda data: None)


def cached_channel(client: discord.Client, server: str, channel: int) -> Channel:
    """`Client.get_channel` would search every server."""
    guild = client.get_guild(int(server)) if server.isdigit() else None
    return guild.get_channel_or_thread(channel) if guild else None


def server_of(guild: int | str | None, channel: int | None) -> str:
    return str(guild) if guild else f"dm-{channel}"


class Heard:
    def __init__(self, client: discord.Client, data: Any) -> None:
        self._client, self._data = client, data
        self.id, self.channel_id = int(data["id"]), int(data["channel_id"])
        self.author: str = data["author"]["id"]
        self.content: str = data["content"]
        self.server = server_of(data.get("guild_id"), self.channel_id)
        self.channel = cached_channel(client, self.server, self.channel_id)

    @property
    def in_a_server(self) -> bool:
        return self.server.isdigit()

    @cached_property
    def message(self) -> discord.Message:
        channel: Any = self.channel or self._client.get_partial_messageable(self.channel_id)
        return discord.Message(state=self._client._connection, channel=channel, data=self._data)
