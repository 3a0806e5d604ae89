"""Lists of names, kept short."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from grammar.markup import escape

_NUMBERED = re.compile(r"(.*[^0-9])([1-9][0-9]*)")
_LIKE_A_LIST = re.compile(r"^([0-9]*)([-+.])")


@lru_cache(maxsize=1024)
def name(text: str) -> str:
    """A name that is safe at the start of a line too, where "1." or "-" would begin a list."""
    return _LIKE_A_LIST.sub(r"\1\\\2", escape(text)) if text[:1] in "0123456789-+" else escape(text)


def listed(names: Iterable[str], tight: bool = False) -> str:
    """Writes three or more in a row as "Orc1–8". With `tight`, "Orc1, Orc4" is "Orc1, 4"."""
    pieces: list[str] = []
    for stem, members in groupby(names, _stem):
        if stem is None:
            pieces += map(name, members)
            continue
        runs = _runs([int(member[len(stem) :]) for member in members])
        pieces += (run if tight and at else name(stem + run) for at, run in enumerate(runs))
    return ", ".join(pieces)


def _stem(text: str) -> str | None:
    found = _NUMBERED.fullmatch(text)
    return found[1] if found else None


def _runs(numbers: list[int]) -> Iterator[str]:
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield from [f"{run[0]}–{run[-1]}"] if len(run) > 2 else map(str, run)
