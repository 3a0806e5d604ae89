"""The budget of one question."""

import time
from collections.abc import Callable

from grammar import limits
from grammar.errors import Refusal

Progress = Callable[[float], None]
"""Is told what share of long work is done."""

MOST_CELLS = 4_000_000
"""The largest array. At 8 bytes a cell, a few of them fit on the smallest host."""


def too_large() -> Refusal:
    return Refusal(
        f"That is too large to work out exactly: the limit is {limits.WORK.most} {limits.WORK.of}. "
        "Try fewer or smaller dice."
    )


class Work:
    """Steps say what they will cost before they start, so that hopeless work is refused at once."""

    def __init__(self, progress: Progress | None = None) -> None:
        self._deadline = time.monotonic() + limits.WORK.most
        self.report: Progress = progress or (lambda share: None)

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def expect(self, nanoseconds: float = 0, cells: float = 0) -> None:
        if cells > MOST_CELLS or nanoseconds > 1e9 * self.seconds_left:
            raise too_large()
