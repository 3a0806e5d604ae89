"""The two ways that a reply leaves: as a message in the channel, or as the answer to an interaction."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any, Literal, Protocol

import discord
from discord.http import handle_message_parameters

from bot.chat.heard import cached_channel
from bot.chat.parcels import Parcel, nonce, parcels, persist
from bot.chat.permissions import missing_to_send, own_permissions
from bot.chat.requests import VISITING, place_of
from bot.chat.whispers import whisper
from bot.render.reply import Post, Reply
from bot.render.view import lines

log = logging.getLogger(__name__)

Audience = Literal["fitting", "speaker", "channel"]
"""Who sees the answer to an interaction. With "fitting", the reply decides."""

DEFER_AFTER_SECONDS = 1.0
_ALREADY_ANSWERED = 40060
_EXPIRED = (10062, 10015, 50027)
_NONCES_LAST = timedelta(minutes=1)  # Discord says "a few minutes".


class Outlet(Protocol):
    async def deliver(self, reply: Reply) -> None: ...

    def may_repeat(self) -> bool:
        """Whether a reply that a crash may have cut off can be sent again, without ever showing twice."""


@dataclass(slots=True)
class ChannelOutlet:
    """`cause` is the id of the message or interaction that is answered."""

    client: discord.Client
    channel: int
    permissions: discord.Permissions
    cause: int
    points_back: bool

    async def deliver(self, reply: Reply) -> None:
        post = reply.public
        if reply.whispers:
            report = await whisper(self.client, reply.whispers, self.cause, self.channel)
            post = replace(post, text=lines(post.text, report))
        for part, parcel in enumerate(parcels(post, self.permissions.attach_files)):
            await persist(partial(self._send, parcel, part))

    def may_repeat(self) -> bool:
        return discord.utils.utcnow() - discord.utils.snowflake_time(self.cause) < _NONCES_LAST

    async def _send(self, parcel: Parcel, part: int) -> None:
        """This is `channel.send`, without the Message that it would build from the answer."""
        arguments = parcel.arguments()
        if part == 0 and self.points_back and self.permissions.read_message_history:
            arguments["message_reference"] = {"message_id": self.cause, "fail_if_not_exists": False}
        arguments.setdefault("allowed_mentions", self.client.allowed_mentions)
        with handle_message_parameters(**arguments, nonce=nonce(self.cause, part)) as parameters:
            await self.client.http.send_message(self.channel, params=parameters)


class InteractionOutlet:
    """Answers at once where it can, since only then can the answer itself choose who sees it."""

    def __init__(self, interaction: discord.Interaction[Any], audience: Audience) -> None:
        self._interaction, self._audience = interaction, audience
        self._stage: Literal["new", "thinking", "acknowledged", "answered"] = "new"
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
        report = await whisper(interaction.client, others, interaction.id, interaction.channel_id) if others else ""
        public = replace(reply.public, text=lines(reply.public.text, report))

        if reply.refused or self._audience == "speaker":
            await self._post(own or public, private=True)
            return
        if reply.needs_public or self._audience == "channel" or not own:
            await self._post(public, private=False)
        if own:
            await self._post(own, private=True)

    def may_repeat(self) -> bool:
        return False

    async def _post(self, post: Post, private: bool) -> None:
        # A follow-up has no nonce, so after a deferred press the channel is the safer way.
        if self._stage == "acknowledged" and not private and await self._post_in_channel(post):
            return
        try:
            for parcel in parcels(post):
                await self._send(parcel, private)
        except discord.HTTPException as error:
            if error.code not in _EXPIRED:
                raise
            # Discord has told the user that it failed. Unless they hear otherwise, they will make the change again.
            log.warning("Interaction %s expired before it was answered.", self._interaction.id)
            if not private:
                await self._post_in_channel(post)

    async def _post_in_channel(self, post: Post) -> bool:
        interaction, (server, _, _) = self._interaction, place_of(self._interaction)
        if server == VISITING or interaction.channel_id is None:
            return False
        channel = cached_channel(interaction.client, server, interaction.channel_id)
        if missing_to_send(channel, permissions := own_permissions(channel)):
            return False
        outlet = ChannelOutlet(interaction.client, interaction.channel_id, permissions, interaction.id, False)
        await outlet.deliver(Reply(post))
        return True

    async def _defer(self) -> None:
        response = self._interaction.response
        async with self._first_response:
            if self._stage != "new":
                return
            # A press is acknowledged without a message, which leaves each follow-up free to choose who sees it.
            thinking = self._interaction.type != discord.InteractionType.component
            await _respond(partial(response.defer, ephemeral=self._audience == "speaker", thinking=thinking))
            self._stage = "thinking" if thinking else "acknowledged"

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


def notice(text: str) -> Reply:
    """A word to the speaker, from outside the engine."""
    return Reply(Post(text), refused=True)
