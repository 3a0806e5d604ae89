"""The tables in memory. Idle ones leave it."""

import time
from collections import OrderedDict

from bot.store.records import Room

MOST_ROOMS = 1_000
IDLE_SECONDS = 30 * 60


class RoomCache:
    def __init__(self) -> None:
        self._rooms: OrderedDict[str, tuple[float, Room]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._rooms)

    def get(self, channel: str) -> Room | None:
        found = self._rooms.get(channel)
        return found[1] if found else None

    def put(self, room: Room) -> None:
        self._rooms[room.channel] = time.monotonic(), room
        self._rooms.move_to_end(room.channel)
        self.sweep()

    def drop(self, *channels: str) -> None:
        for channel in channels:
            self._rooms.pop(channel, None)

    def sweep(self) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        while self._rooms and (len(self._rooms) > MOST_ROOMS or next(iter(self._rooms.values()))[0] < idle_since):
            self._rooms.popitem(last=False)
