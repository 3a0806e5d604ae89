"""Reads messages and interactions as requests to the engine."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import discord

from bot.chat.heard import Heard, server_of
from bot.chat.parcels import FAILURES, persist
from bot.chat.permissions import permissions_in
from bot.engine.request import Press, Realm, Request, Upload
from grammar import limits
from grammar.errors import Refusal
from grammar.message import Line, command_lines, inline_rolls

VISITING = "visiting"
"""The server of a user-installed app's rolls, in places where the bot is absent. It has no tables."""

_MENTION = re.compile(r"<(?:@!?|#)([1-9][0-9]{0,18})>")


def from_message(heard: Heard, prefix: str, me: int) -> Request | None:
    """Gives nothing if the message holds nothing for this bot."""
    content, addressed = heard.content, False
    if "<@" in content:
        # Discord offers the bot's own role under the same name as the bot.
        role = heard.channel.guild.self_role if heard.channel and "<@&" in content else None
        lead = re.compile(
            rf"^[^\S\n]*<@(?:!?{me}|&{role.id if role else me})>[,:]?[^\S\n]*(?:{re.escape(prefix)}|!)?", re.MULTILINE
        )
        content, addressed = lead.sub(lambda _: prefix, content), bool(lead.search(content))
    lines: Sequence[Line] = command_lines(content, prefix)
    only_if: Any = None
    if addressed and content.strip() == prefix:
        lines = [Line("help")]
    elif not (addressed and lines) and not any(line.known for line in lines):
        # Other bots share the prefix.
        lines, only_if = [line for line in lines if line.nearly_known][:1], "table"
        if not lines and "[[" in content:
            lines, only_if = inline_rolls(content), "inline"
    if not lines:
        return None

    return Request(
        heard.server,
        str(heard.channel_id),
        heard.author,
        lines,
        length=len(heard.content),
        id=heard.id,
        parent=_parent(heard.channel),
        manages=partial(_author_manages, heard),
        only_if=only_if,
        find=partial(_find, heard.channel.guild if heard.channel else None, me),
        read_file=lambda path: _download(heard.message.attachments),
    )


def from_interaction(
    interaction: discord.Interaction[Any],
    text: str,
    press: Press | None = None,
    attachment: discord.Attachment | None = None,
) -> Request:
    lines = [Line(line.strip().removeprefix("!"), number) for number, line in enumerate(text.split("\n"), 1)]
    server, channel, parent = place_of(interaction)
    return Request(
        server,
        channel,
        str(interaction.user.id),
        [line for line in lines if line.text] or [Line("help")],
        length=len(text),
        id=interaction.id,
        parent=parent,
        manages=partial(_manages, interaction.permissions if interaction.guild_id else None),
        press=press,
        find=partial(_find, interaction.guild, interaction.client.user.id),
        read_file=lambda path: _download([attachment] if attachment else []),
    )


def place_of(interaction: discord.Interaction[Any]) -> tuple[str, str, str | None]:
    """The server, the channel, and a thread's parent."""
    if interaction.is_user_integration() and not (interaction.is_guild_integration() or interaction.context.dm_channel):
        return VISITING, f"{VISITING}-{interaction.channel_id}", None
    server = server_of(interaction.guild_id, interaction.channel_id)
    return server, str(interaction.channel_id), _parent(interaction.channel)


def _parent(channel: object) -> str | None:
    return str(channel.parent_id) if isinstance(channel, discord.Thread) else None


def _author_manages(heard: Heard, realm: Realm) -> bool:
    if not isinstance(author := heard.message.author, discord.Member):
        return not heard.in_a_server
    here = permissions_in(heard.channel, author)
    return _manages(author.guild_permissions if here is None else here, realm)


def _manages(permissions: discord.Permissions | None, realm: Realm) -> bool:
    """A DM has no permissions, and is one's own."""
    return permissions is None or (permissions.manage_guild if realm == "server" else permissions.manage_channels)


def _find(guild: discord.Guild | None, me: int, reference: str) -> str | None:
    if found := _MENTION.fullmatch(reference):
        return None if int(found[1]) == me else found[1]
    channels = [*guild.channels, *guild.threads] if guild and reference.startswith("#") else []
    named = [channel for channel in channels if channel.name.lower() == reference[1:].lower()]
    return str(named[0].id) if len(named) == 1 else None


async def _download(attachments: Sequence[discord.Attachment]) -> Upload | None:
    """Any path that was typed is ignored: only the terminal reads the host's files."""
    if not attachments:
        return None
    if attachments[1:]:
        raise Refusal("Attach one file at a time: the `.json` for the whole table, or the `.csv` for its roster.")
    [attachment] = attachments
    limits.IMPORT.check(attachment.size)
    try:
        return Upload(attachment.filename, await persist(attachment.read))
    except FAILURES:
        raise Refusal("I could not download that file from Discord. Attach it again.") from None
