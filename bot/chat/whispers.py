"""Private answers by DM. One that fails is reported, and never shown in the channel instead."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import discord

from bot.chat.parcels import FAILURES, nonce, parcels, persist
from bot.render.reply import Post
from bot.render.view import lines, mention, small
from grammar.markup import series

log = logging.getLogger(__name__)


async def whisper(client: discord.Client, whispers: Mapping[str, Post], cause: int, channel: int | None) -> str:
    """Returns what the channel should be told about them."""
    sent, failed = [], []
    for number, (user, post) in enumerate(whispers.items()):
        try:
            dm = await persist(partial(client.create_dm, discord.Object(int(user))))
            text = lines(post.text, small(f"From <#{channel}>") if channel and channel != dm.id else "")
            for part, parcel in enumerate(parcels(replace(post, text=text))):
                mark = nonce(cause, f"d{number}", part)
                await persist(lambda: dm.send(**parcel.arguments(), nonce=mark))  # noqa: B023
            sent.append(mention(user))
        except FAILURES as error:
            log.info("A DM to user %s failed: %s", user, error)
            failed.append(mention(user))
    return lines(
        small(f"Sent by DM to {series(sent)}.") if sent else "",
        f"⚠️ I could not DM {series(failed)}. Allow DMs from this server, or use `/do`, which answers privately here."
        * bool(failed),
    )
