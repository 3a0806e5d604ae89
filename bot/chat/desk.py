"""The way of every command in Discord: the engine, the reply, and then the tracker."""

import asyncio
import logging
from collections import OrderedDict
from typing import Any
from weakref import WeakValueDictionary

import discord

from bot.chat import requests
from bot.chat.heard import Heard, cached_channel
from bot.chat.outlets import Audience, InteractionOutlet, MessageOutlet, Outlet, plain_reply
from bot.chat.pace import Pace
from bot.chat.permissions import lacking, missing_to_send, own_permissions
from bot.chat.trackers import Trackers
from bot.chat.whispers import whisper
from bot.chat.workshop import Workshop
from bot.engine.engine import Engine
from bot.engine.reports import LogShown
from bot.engine.request import Request
from bot.engine.resolve import Outcome
from bot.render.compose import compose
from bot.render.reply import Post, Reply
from bot.render.view import lines, small
from bot.rules.events import FightStarted
from grammar import limits

log = logging.getLogger(__name__)

_IDS_REMEMBERED = 4_096
_TOO_FAST = f"{limits.PACE.refusal().message} That was not done, and I will be silent until you slow down."


class Desk:
    def __init__(self, client: discord.Client, engine: Engine, workshop: Workshop) -> None:
        self.engine, self.trackers = engine, Trackers(client, engine)
        self.prefixes: dict[str, str] = {}
        self._client, self._workshop, self._pace = client, workshop, Pace()
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._sending: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._running: set[asyncio.Task[Any] | None] = set()
        self._open = True

    async def take_message(self, message: Heard) -> None:
        channel, me = message.channel, self._client.user
        request = me and requests.from_message(message, self.prefixes.get(message.server, "!"), me.id)
        if not request or not self._admits(message.id):
            return
        pace, permissions = self._pace.judge(message.author), own_permissions(channel)
        missing = missing_to_send(channel, permissions)
        if pace == "ignore" or (request.only_if and (missing or pace == "warn")):
            return
        outlet = MessageOutlet(self._client, message, permissions)
        if missing:
            log.warning("Cannot answer in channel %s without the permission %s.", request.channel, missing[0])
            notice = Post(f"I cannot answer in <#{request.channel}>, so your command was not done. {lacking(*missing)}")
            await whisper(self._client, {request.user: notice}, message.id, None)
        elif pace == "warn":
            await outlet.deliver(plain_reply(_TOO_FAST))
        else:
            await self._serve(request, outlet)

    async def take_interaction(
        self, interaction: discord.Interaction[Any], request: Request, audience: Audience
    ) -> None:
        if self._admits(interaction.id):
            outlet = InteractionOutlet(interaction, audience)
            async with outlet.in_time():
                await self._serve(request, outlet)

    def shown_prefix(self, server: str) -> str:
        typing_works = server != requests.VISITING and (self._client.intents.message_content or not server.isdigit())
        return self.prefixes.get(server, "!") if typing_works else "/" if server == requests.VISITING else "/do "

    async def close(self) -> None:
        """Takes nothing new, and returns once all that was taken has been answered."""
        self._open = False
        await asyncio.gather(*filter(None, self._running), return_exceptions=True)
        await self.trackers.finish()

    def _admits(self, event: int) -> bool:
        """The store knows every id too, but a twin that comes while the first is running must not even be deferred."""
        if not self._open or event in self._seen:
            return False
        self._seen[event] = None
        if len(self._seen) > _IDS_REMEMBERED:
            self._seen.popitem(last=False)
        return True

    async def _serve(self, request: Request, outlet: Outlet) -> None:
        self._running.add(task := asyncio.current_task())
        try:
            outcome = await self.engine.play(request)
            if outcome.effects.prefix:
                self.prefixes[request.server] = outcome.effects.prefix
            try:
                if (outcome.facts or outcome.refusal) and (not outcome.repeat or outlet.may_repeat()):
                    await self._answer(outcome, outlet)
            except Exception:
                log.exception("The reply to %s in channel %s was not delivered.", request.id, request.channel)
            self._refresh_trackers(outcome)
        finally:
            self._running.discard(task)

    async def _answer(self, outcome: Outcome, outlet: Outlet) -> None:
        """Nothing is awaited between the engine's lock and this one, so replies keep the order of their commands.

        Questions change nothing and may take seconds, so they are worked out first and give up their place.
        """
        reply = await self._reply(await self.engine.answer(outcome)) if outcome.questions else None
        channel = outcome.request.channel
        async with self._sending.get(channel) or self._sending.setdefault(channel, asyncio.Lock()):
            reply = reply or await self._reply(outcome)
            # A commit frees many commands, and writing all their replies before sending any is measurably faster.
            await asyncio.sleep(0)
            await outlet.deliver(reply)

    async def _reply(self, outcome: Outcome) -> Reply:
        request = outcome.request
        prefix = self.shown_prefix(request.server)
        try:
            long = any(isinstance(fact, LogShown) for fact in outcome.facts)
            reply = await asyncio.to_thread(compose, outcome, prefix) if long else compose(outcome, prefix)
        except Exception:
            log.exception("The reply to %s in channel %s could not be written.", request.id, request.channel)
            done = f"It was saved as change #{outcome.entry.number}" if outcome.entry else "Nothing changed"
            return plain_reply(f"Something went wrong while I wrote the reply. {done}. The details are in my log.")
        if outcome.questions:
            await self._draw(reply)
        if any(isinstance(fact, FightStarted) for fact in outcome.facts) and request.channel.isdigit():
            channel = cached_channel(self._client, request.server, int(request.channel))
            if missing := missing_to_send(channel, own_permissions(channel)):
                reply.public.text = lines(reply.public.text, small(f"There is no tracker. {lacking(*missing)}"))
        return reply

    async def _draw(self, reply: Reply) -> None:
        drawn = {}
        for post in (reply.public, *reply.whispers.values()):
            for picture in post.pictures:
                try:
                    if id(picture.answer) not in drawn:
                        drawn[id(picture.answer)] = await self._workshop.draw(picture)
                    post.files.append(drawn[id(picture.answer)])
                except Exception:
                    log.exception("A chart could not be drawn. The reply goes without it.")

    def _refresh_trackers(self, outcome: Outcome) -> None:
        before, after = outcome.before, outcome.after
        if (after is not before or outcome.repeat) and (before.table.clock.fighting or after.table.clock.fighting):
            self.trackers.refresh(after.channel)
        for channel in outcome.elsewhere:
            self.trackers.refresh(channel)
