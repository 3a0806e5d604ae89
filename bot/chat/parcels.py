"""A post as the Discord messages that will carry it, and sending that outlasts a bad network."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import aiohttp
import discord
from msgspec import Struct

from bot.chat.buttons import Controls
from bot.chat.permissions import lacking
from bot.render.length import parts
from bot.render.reply import File, Post, Row
from bot.render.view import lines, small

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")

FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
"""What `persist` raises once it has given up."""

_MOST_PARTS = 4
_MOST_FILES = 10
_PAUSES = (0.1, 0.25, 0.5, 1, 2, 4, 8)


class Parcel(Struct, frozen=True):
    text: str
    files: Sequence[File] = ()
    rows: Sequence[Row] = ()
    pings: Sequence[str] = ()

    def arguments(self, files_as: str = "files") -> dict[str, Any]:
        """For one try at sending. An upload is used up by its try."""
        arguments: dict[str, Any] = {"content": self.text}
        if self.files:
            arguments[files_as] = [
                discord.File(io.BytesIO(file.data), file.name, description=file.description or None)
                for file in self.files[:_MOST_FILES]
            ]
        if self.rows:
            arguments["view"] = Controls(self.rows)
        if self.pings:
            users = [discord.Object(int(user)) for user in self.pings if user.isdigit()]
            arguments["allowed_mentions"] = discord.AllowedMentions(
                everyone=False, users=users, roles=False, replied_user=False
            )
        return arguments


def parcels(post: Post, may_attach: bool = True) -> list[Parcel]:
    """The files, the buttons and the ping go with the last."""
    text, files = post.text, post.files
    if files and not may_attach:
        text, files = lines(text, small(f"A file is left out. {lacking('attach_files')}")), []
    texts = parts(text)
    if len(texts) > _MOST_PARTS and may_attach:
        texts = [
            texts[0],
            "…\n-# That is too long for the chat. The file has the whole of it, and this is its end.",
            texts[-1],
        ]
        files = [File("reply.md", text.encode()), *files]
    return [*map(Parcel, texts[:-1]), Parcel(texts[-1], files, post.rows, post.pings)]


def nonce(cause: int, *parts: object) -> str:
    """The same for each try at one message, so that Discord posts it once."""
    return "-".join([f"{cause:x}", *map(str, parts)])


async def persist(send: Callable[[], Awaitable[_Result]]) -> _Result:
    """Tries again after what discord.py does not: a 503, a reset, or its own tries running out. Never after a 403."""
    for pause in _PAUSES:
        try:
            return await send()
        except discord.HTTPException as error:
            if error.status < 500 and error.status != 429:
                raise
            log.warning("Discord answered %s. Trying again.", error.status)
        except (aiohttp.ClientError, OSError) as error:
            log.warning("The connection to Discord failed (%s). Trying again.", type(error).__name__)
        await asyncio.sleep(pause)
    return await send()
