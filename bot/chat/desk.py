"""The way of every command in Discord: the engine, the reply, and then the tracker."""

import asyncio
import logging
from collections import OrderedDict
from typing import Any

import discord

from bot.chat import requests
from bot.chat.heard import Heard
from bot.chat.outlets import Audience, ChannelOutlet, InteractionOutlet, Outlet, notice
from bot.chat.pace import Pace
from bot.chat.permissions import lacking, missing_to_send, own_permissions
from bot.chat.scribe import Scribe
from bot.chat.trackers import Trackers
from bot.chat.whispers import whisper
from bot.chat.workshop import Workshop
from bot.engine.engine import Engine
from bot.engine.locks import Locks
from bot.engine.request import Request
from bot.engine.resolve import Outcome
from bot.render.reply import Post
from grammar import limits

log = logging.getLogger(__name__)

_IDS_REMEMBERED = 4_096
_TOO_FAST = f"{limits.PACE.refusal().message} That was not done, and I will be silent until you slow down."
_CLOSING = "I am just shutting down, so that was not done. Try again once I am back."


class Desk:
    def __init__(self, client: discord.Client, engine: Engine, workshop: Workshop) -> None:
        self.engine, self.trackers, self.scribe = engine, Trackers(client, engine), Scribe(client, workshop)
        self._client, self._pace, self._sending = client, Pace(), Locks()
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._told_of_silence: set[tuple[str, str]] = set()
        self._running: set[asyncio.Task[Any] | None] = set()
        self._open = True

    async def take_message(self, message: Heard) -> None:
        me = self._client.user
        request = me and requests.from_message(message, self.scribe.prefix(message.server), me.id)
        if not request or not self._open or not self._is_new(message.id):
            return
        pace, permissions = self._pace.judge(message.author), own_permissions(message.channel)
        missing = missing_to_send(message.channel, permissions)
        if pace == "ignore" or (request.only_if and (missing or pace == "warn")):
            return
        outlet = ChannelOutlet(self._client, message.channel_id, permissions, message.id, points_back=True)
        if missing:
            await self._explain_silence(message, missing)
        elif pace == "warn":
            await outlet.deliver(notice(_TOO_FAST))
        else:
            await self._serve(request, outlet)

    async def take_interaction(
        self, interaction: discord.Interaction[Any], request: Request, audience: Audience
    ) -> None:
        if not self._is_new(interaction.id):
            return
        outlet = InteractionOutlet(interaction, audience)
        async with outlet.in_time():
            await (self._serve(request, outlet) if self._open else outlet.deliver(notice(_CLOSING)))

    def sweep(self) -> None:
        self._told_of_silence.clear()
        self.trackers.sweep()
        self.engine.cache.sweep()

    async def close(self) -> None:
        """Takes nothing new, and returns once all that was taken has been answered."""
        self._open = False
        await asyncio.gather(*filter(None, self._running), return_exceptions=True)
        await self.trackers.finish()

    def _is_new(self, event: int) -> bool:
        """The store knows every id too, but a twin that comes while the first is running must not even be deferred."""
        if event in self._seen:
            return False
        self._seen[event] = None
        if len(self._seen) > _IDS_REMEMBERED:
            self._seen.popitem(last=False)
        return True

    async def _explain_silence(self, message: Heard, missing: list[str]) -> None:
        if (told := (message.author, f"{message.channel_id}")) not in self._told_of_silence:
            self._told_of_silence.add(told)
            log.warning("Cannot answer in channel %s without the permission %s.", message.channel_id, missing[0])
            text = f"I cannot answer in <#{message.channel_id}>, so commands typed there are not done. "
            await whisper(self._client, {message.author: Post(text + lacking(*missing))}, message.id, None)

    async def _serve(self, request: Request, outlet: Outlet) -> None:
        self._running.add(task := asyncio.current_task())
        try:
            outcome = await self.engine.play(request)
            if outcome.effects.prefix:
                self.scribe.prefixes[request.server] = outcome.effects.prefix
            try:
                if (outcome.facts or outcome.refusal) and (not outcome.repeat or outlet.may_repeat()):
                    await self._answer(outcome, outlet)
            except Exception:
                log.exception("The reply to %s in channel %s was not delivered.", request.id, request.channel)
            self.trackers.follow(outcome)
        finally:
            self._running.discard(task)

    async def _answer(self, outcome: Outcome, outlet: Outlet) -> None:
        """Nothing is awaited between the engine's lock and this one, so replies keep the order of their commands.

        What changes nothing and may take seconds gives up its place: questions, and answers that need a DM.
        """
        reply = await self.scribe.write(await self.engine.answer(outcome)) if outcome.questions else None
        async with self._sending[outcome.request.channel]:
            reply = reply or await self.scribe.write(outcome)
            if outcome.entry or not reply.whispers:
                # A commit frees many commands, and writing all their replies before sending any is measurably faster.
                await asyncio.sleep(0)
                await outlet.deliver(reply)
                return
        await outlet.deliver(reply)
