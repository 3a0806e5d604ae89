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
_ROW, _BUTTON, _MENU = 1, 2, 3
_STYLES = {"main": 1, "plain": 2, "attack": 4}

Component = dict[str, Any]


class Controls(discord.ui.View):
    """Rows as Discord's JSON, which is all that discord.py asks of a view that is finished.

    Presses arrive through `pressed`, so nothing of a live view is needed, and building one would cost as much as
    resolving the attack that it goes under.
    """

    timeout: Any = None

    def __init__(self, rows: Sequence[Row]) -> None:
        built = ([_menu(row)] if isinstance(row, Menu) else list(filter(None, map(_button, row))) for row in rows)
        self._rows = [{"type": _ROW, "components": components} for components in built if components]

    def to_components(self) -> list[Component]:
        return self._rows

    def is_finished(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False

    def has_components_v2(self) -> bool:
        return False


def pressed(interaction: discord.Interaction[Any]) -> tuple[Press, str] | None:
    """The claim and the command of a press."""
    data: Any = interaction.data or {}
    if not (found := _ID.fullmatch(data.get("custom_id", ""))):
        return None
    scope: Any = found[1]
    return Press(scope, int(found[2], 16), int(found[3], 16)), next(iter(data.get("values") or ()), found[4])


def _id(press: Press, command: str) -> str:
    return f"{press.scope}:{press.founded:x}:{press.since:x}:{command}"


def _button(button: Button) -> Component | None:
    """A command that is too long for an id gets no button."""
    if len(custom_id := _id(button.press, button.command)) > _LONGEST_ID:
        return None
    return {"type": _BUTTON, "style": _STYLES[button.style], "label": button.label, "custom_id": custom_id}


def _menu(menu: Menu) -> Component:
    options = [
        {"label": one.label, "value": one.command, "description": shorten(unmarked(one.description), 90)}
        for one in menu.choices
    ]
    return {"type": _MENU, "custom_id": _id(menu.press, ""), "placeholder": menu.label, "options": options}
