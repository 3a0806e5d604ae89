"""Reads what a message's commands will need beyond their own table."""

from bot.engine.play import Records
from bot.engine.request import Request
from bot.engine.script import Step
from bot.store import journal, rooms
from bot.store.records import Opens, Room
from bot.store.store import Store
from grammar.commands.looking import Log, ShowSummary
from grammar.commands.play import EndRound, Fight, NextTurn, Redo, Undo
from grammar.commands.setup import Bring, ImportFile


async def gather(store: Store, request: Request, room: Room, steps: list[Step], records: Records) -> None:
    channel = room.channel
    stretches: set[Opens] = set()
    for step in steps:
        match step.parsed.command:
            case EndRound():
                stretches.add(Opens.ROUND)
            case NextTurn() if room.table.up is None or len(steps) > 1:
                stretches.add(Opens.ROUND)
            case ShowSummary(number):
                stretches.add(Opens.ROUND)
                if number is not None:
                    records.endings[number] = await store.read(journal.ending, channel, number)
            case Fight(end=True) | Log():
                stretches.add(Opens.FIGHT)
            case Undo(number):
                records.undone = await store.read(journal.undone, channel)
                records.undoable = await (
                    store.read(journal.last_change, channel)
                    if number is None
                    else store.read(journal.from_change, channel, number)
                )
            case Redo():
                records.undone = await store.read(journal.undone, channel)
            case Bring(channel=mention):
                if (other := request.find(mention.text)) and (found := await store.read(rooms.load, other)):
                    records.rooms[other] = found
            case ImportFile(path) if records.upload is None and (request.user in room.gms or len(steps) > 1):
                records.upload = await request.read_file(path)
    for start in stretches:
        records.history[start] = await store.read(journal.since, channel, start)
