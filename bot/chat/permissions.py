"""What the bot may do in a channel. Asking first matters, since Discord blocks an address that is often refused."""

import discord

from bot.chat.login import PERMISSIONS
from grammar.markup import series

_EVERYTHING = discord.Permissions.all()


def permissions_in(channel: object, member: discord.Member) -> discord.Permissions | None:
    """None if the channel is not in the cache."""
    if isinstance(channel, discord.Thread):
        return channel.permissions_for(member) if channel.parent else None
    return channel.permissions_for(member) if isinstance(channel, discord.abc.GuildChannel) else None


def own_permissions(channel: object) -> discord.Permissions:
    """A DM has no limits. Neither, as far as can be told, has a channel that is not in the cache."""
    guild: discord.Guild | None = getattr(channel, "guild", None)
    known = permissions_in(channel, guild.me) if guild and guild.me else None
    return _EVERYTHING if known is None else known


def missing_to_send(channel: object, permissions: discord.Permissions) -> list[str]:
    if not permissions.view_channel:
        return ["view_channel"]
    needed = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    return [] if getattr(permissions, needed) else [needed]


def lacking(*permissions: str) -> str:
    names = series(f"**{PERMISSIONS[name]}**" for name in permissions)
    noun = "permissions" if permissions[1:] else "permission"
    return f"I lack the {names} {noun}, which whoever manages the channel can grant."
