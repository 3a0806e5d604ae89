"""Writes an outcome's reply for Discord: with the server's prefix and its charts, and never holding the loop up."""

import asyncio
import logging

import discord

from bot.chat.heard import cached_channel
from bot.chat.outlets import notice
from bot.chat.permissions import lacking, missing_to_send, own_permissions
from bot.chat.workshop import Workshop
from bot.engine.reports import LogShown
from bot.engine.resolve import Outcome
from bot.render.compose import compose
from bot.render.reply import File, Reply
from bot.render.view import lines, small
from bot.rules.events import FightStarted

log = logging.getLogger(__name__)

_MUCH_TO_WRITE = 500  # Facts times characters. That is up to some 40 ms.


class Scribe:
    def __init__(self, client: discord.Client, workshop: Workshop) -> None:
        self._client, self._workshop = client, workshop
        self.prefixes: dict[str, str] = {}

    def prefix(self, server: str) -> str:
        return self.prefixes.get(server, "!")

    def shown_prefix(self, server: str) -> str:
        """Without the message-content intent, a prefix is heard only in DMs."""
        return "/do " if server.isdigit() and not self._client.intents.message_content else self.prefix(server)

    async def write(self, outcome: Outcome) -> Reply:
        request, facts = outcome.request, outcome.facts
        prefix = self.shown_prefix(request.server)
        try:
            long = len(facts) * len(outcome.after.table.characters) > _MUCH_TO_WRITE or LogShown in map(type, facts)
            reply = await asyncio.to_thread(compose, outcome, prefix) if long else compose(outcome, prefix)
        except Exception:
            log.exception("The reply to %s in channel %s could not be written.", request.id, request.channel)
            done = f"It was saved as change #{outcome.entry.number}" if outcome.entry else "Nothing changed"
            return notice(f"Something went wrong while I wrote the reply. {done}. The details are in my log.")
        if outcome.questions:
            await self._draw(reply)
        if FightStarted in map(type, facts):
            channel = cached_channel(self._client, request.server, int(request.channel))
            if missing := missing_to_send(channel, own_permissions(channel)):
                reply.public.text = lines(reply.public.text, small(f"There is no tracker. {lacking(*missing)}"))
        return reply

    async def _draw(self, reply: Reply) -> None:
        drawn: dict[int, File] = {}
        for post in (reply.public, *reply.whispers.values()):
            for picture in post.pictures:
                try:
                    if id(picture.answer) not in drawn:
                        drawn[id(picture.answer)] = await self._workshop.draw(picture)
                    post.files.append(drawn[id(picture.answer)])
                except Exception:
                    log.exception("A chart could not be drawn. The reply goes without it.")
