"""Keeps what users type from acting as Discord Markdown, a link or a mention."""

from collections.abc import Iterable

# discord.utils.escape_markdown takes cubic time on some input, so this is a plain table.
_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "\\*_~`|<>[]#"} | {"@": "@\u200b", "\n": " ", "\r": " "})
_LONGEST_QUOTE = 60


def escape(text: str) -> str:
    return text.translate(_ESCAPES).replace("://", ":\u200b//")


def bold(text: str) -> str:
    return f"**{escape(shorten(text))}**"


def code(text: str) -> str:
    return f"`{verbatim(shorten(text)) or ' '}`"


def verbatim(text: str) -> str:
    """Makes text safe between backticks, where a backslash escapes nothing."""
    return " ".join(text.replace("`", "'").splitlines()).replace("@", "@\u200b")


def shorten(text: str, most: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def series(items: Iterable[str], last: str = "and") -> str:
    """Joins as a sentence does: "a, b and c"."""
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def choices(words: Iterable[str]) -> str:
    return series(map(code, words), "or")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
