"""The two ways that a reply leaves: under a message, or as the answer to an interaction."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any, Literal, Protocol

import discord
from discord.http import handle_message_parameters

from bot.chat.heard import Heard
from bot.chat.parcels import Parcel, nonce, parcels, persist
from bot.chat.whispers import whisper
from bot.render.reply import Post, Reply
from bot.render.view import lines

Audience = Literal["fitting", "speaker", "channel"]
"""Who sees the answer to an interaction. With "fitting", the reply decides."""

DEFER_AFTER_SECONDS = 1.0
_ALREADY_ANSWERED = 40060
_NONCES_LAST = timedelta(minutes=1)  # Discord says "a few minutes".


class Outlet(Protocol):
    async def deliver(self, reply: Reply) -> None: ...

    def may_repeat(self) -> bool:
        """Whether a reply that a crash may have cut off can be sent again, without ever showing twice."""


class MessageOutlet:
    def __init__(self, client: discord.Client, message: Heard, permissions: discord.Permissions) -> None:
        self._client, self._message, self._permissions = client, message, permissions

    async def deliver(self, reply: Reply) -> None:
        message, post = self._message, reply.public
        if reply.whispers:
            source = message.channel_id if message.in_a_server else None
            post = replace(post, text=lines(post.text, await whisper(self._client, reply.whispers, message.id, source)))
        for part, parcel in enumerate(parcels(post, self._permissions.attach_files)):
            await persist(partial(self._send, parcel, part))

    def may_repeat(self) -> bool:
        return discord.utils.utcnow() - discord.utils.snowflake_time(self._message.id) < _NONCES_LAST

    async def _send(self, parcel: Parcel, part: int) -> None:
        """This is `channel.send`, without the Message that it would build from the answer."""
        message, arguments = self._message, parcel.arguments()
        if part == 0 and self._permissions.read_message_history:
            arguments["message_reference"] = {"message_id": message.id, "fail_if_not_exists": False}
        arguments.setdefault("allowed_mentions", self._client.allowed_mentions)
        with handle_message_parameters(**arguments, nonce=nonce(message.id, part)) as parameters:
            await self._client.http.send_message(message.channel_id, params=parameters)


class InteractionOutlet:
    """Answers at once where it can, since only then can the answer itself choose who sees it."""

    def __init__(self, interaction: discord.Interaction[Any], audience: Audience) -> None:
        self._interaction, self._audience = interaction, audience
        self._stage: Literal["new", "thinking", "answered"] = "new"
        self._first_response = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Defers if the work inside takes long."""
        deferring: list[asyncio.Task[None]] = []
        timer = asyncio.get_running_loop().call_later(
            DEFER_AFTER_SECONDS, lambda: deferring.append(asyncio.create_task(self._defer()))
        )
        try:
            yield
        finally:
            timer.cancel()
            await asyncio.gather(*deferring, return_exceptions=True)

    async def deliver(self, reply: Reply) -> None:
        interaction = self._interaction
        others = dict(reply.whispers)
        own = others.pop(str(interaction.user.id), None) or reply.aside
        source = interaction.channel_id if interaction.guild_id else None
        report = await whisper(interaction.client, others, interaction.id, source) if others else ""
        public = replace(reply.public, text=lines(reply.public.text, report))

        if reply.refused or self._audience == "speaker":
            posts = [(own or public, True)]
        elif own and not reply.needs_public and self._audience == "fitting":
            posts = [(own, True)]
        else:
            posts = [(public, False), (own, True)] if own else [(public, False)]
        for post, private in posts:
            for parcel in parcels(post):
                await self._send(parcel, private)

    def may_repeat(self) -> bool:
        return False

    async def _defer(self) -> None:
        response = self._interaction.response
        async with self._first_response:
            if self._stage != "new":
                return
            # A press is acknowledged without a message, which leaves each follow-up free to choose who sees it.
            thinking = self._interaction.type != discord.InteractionType.component
            await _respond(partial(response.defer, ephemeral=self._audience == "speaker", thinking=thinking))
            self._stage = "thinking" if thinking else "answered"

    async def _send(self, parcel: Parcel, private: bool) -> None:
        interaction = self._interaction
        async with self._first_response:
            stage, self._stage = self._stage, "answered"
        if stage == "new":
            await _respond(lambda: interaction.response.send_message(**parcel.arguments(), ephemeral=private))
            return
        if stage == "thinking":
            fits = private == (self._audience == "speaker")
            filling = parcel if fits else Parcel("Answered privately.")
            await persist(lambda: interaction.edit_original_response(**filling.arguments(files_as="attachments")))
            if fits:
                return
        await persist(lambda: interaction.followup.send(**parcel.arguments(), ephemeral=private))


async def _respond(respond: Callable[[], Awaitable[object]]) -> None:
    try:
        await persist(respond)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ANSWERED:  # That means an earlier try arrived, and only its answer was lost.
            raise


def plain_reply(text: str, refused: bool = True) -> Reply:
    return Reply(Post(text), refused)
