"""The bot as a real process, with a stand-in for Discord on loopback."""

import asyncio
import contextlib
import sqlite3
import sys

from bot.store import rooms
from tests.fake_discord import FakeDiscord

GAMBESON = [sys.executable, "-m", "bot"]


def is_tracker(sent):
    return "The tracker" in sent.content


def labels(sent):
    return [part.get("label") or part.get("placeholder") for part in sent.components]


class Live(FakeDiscord):
    def __init__(self, database, **options):
        super().__init__(**options)
        self.database = database

    async def start(self, argv=(*GAMBESON, "run"), **settings):
        self.process = await self.launch(argv, {"GAMBESON_DB": str(self.database), **settings})
        return self.process

    async def crash(self):
        self.process.kill()
        await self.process.wait()

    async def answer(self, channel=None, timeout=20):
        """The next thing that the bot says, apart from keeping its tracker."""
        while True:
            sent = await self.reply(channel, timeout)
            if sent.kind not in ("pin", "unpin", "edit", "delete") and not is_tracker(sent):
                return sent

    async def ask(self, text, user="gm", channel="table", **more):
        self.say(text, user=user, channel=channel, **more)
        return await self.answer(channel)

    async def run(self, command, /, user="gm", channel="table", **options):
        self.slash(command, user=user, channel=channel, **options)
        return await self.answer(channel)

    async def press(self, label, message, user="gm", **more):
        self.click(label, message, user=user, **more)
        return await self.answer(message.channel)

    async def tracker(self, showing=""):
        """The fight's newest tracker, once it shows that text."""
        await until(lambda: any(is_tracker(sent) and showing in sent.content for sent in self._trackers()[-1:]))
        return self._trackers()[-1]

    def _trackers(self):
        return [sent for sent in self.sent if is_tracker(sent) and sent.id in self.messages]

    def channel_id(self, name="table"):
        return self._channel(name)["id"]

    def stored(self, channel="table"):
        """The characters as they are on disk, by name."""
        with contextlib.closing(sqlite3.connect(self.database)) as db:
            return {sheet.name: sheet for sheet in rooms.load(db, self.channel_id(channel)).table.sheets}


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.02)
