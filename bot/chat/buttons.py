"""Buttons and menus. Each carries its whole meaning in its id, so that it works after a restart."""

import re
from collections.abc import Sequence
from typing import Any, get_args

import discord

from bot.engine.request import Press, Scope
from bot.render.reply import Button, Menu, Row
from bot.render.suggestions import unmarked
from grammar.markup import shorten

_LONGEST_ID = 100
_ID = re.compile(rf"({'|'.join(get_args(Scope))}):([0-9a-f]+):([0-9a-f]+):(.*)", re.DOTALL)
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "attack": discord.ButtonStyle.danger,
}


def view_of(rows: Sequence[Row]) -> discord.ui.View | None:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        for item in (
            [_menu(row, number)] if isinstance(row, Menu) else filter(None, (_button(one, number) for one in row))
        ):
            view.add_item(item)
    view.stop()  # Presses arrive through `pressed`. A live view would stay in memory for good.
    return view if view.total_children_count else None


def pressed(interaction: discord.Interaction[Any]) -> tuple[Press, str] | None:
    """The claim and the command of a press."""
    data: Any = interaction.data or {}
    if not (found := _ID.fullmatch(data.get("custom_id", ""))):
        return None
    scope: Any = found[1]
    return Press(scope, int(found[2], 16), int(found[3], 16)), next(iter(data.get("values") or ()), found[4])


def _id(press: Press, command: str) -> str:
    return f"{press.scope}:{press.founded:x}:{press.since:x}:{command}"


def _button(button: Button, row: int) -> discord.ui.Item[Any] | None:
    """A command that is too long for an id gets no button."""
    if len(custom_id := _id(button.press, button.command)) > _LONGEST_ID:
        return None
    return discord.ui.Button(label=button.label, custom_id=custom_id, style=_STYLES[button.style], row=row)


def _menu(menu: Menu, row: int) -> discord.ui.Item[Any]:
    options = [
        discord.SelectOption(label=one.label, value=one.command, description=shorten(unmarked(one.description), 90))
        for one in menu.choices
    ]
    return discord.ui.Select(custom_id=_id(menu.press, ""), placeholder=menu.label, options=options, row=row)
