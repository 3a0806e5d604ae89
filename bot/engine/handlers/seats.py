"""The GM's seat, the rules, the prefix, and forgetting."""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.engine import values
from bot.engine.play import Play, handles
from bot.engine.reports import Noted, RulesShown, Seated
from bot.rules.events import RulesSet
from bot.rules.options import MANNERS, Rules
from bot.rules.systems import SYSTEMS
from grammar import limits
from grammar.commands.setup import Forget, Gm, Prefix, SetRules
from grammar.errors import Refusal
from grammar.phrases import Setting
from grammar.spelling import plain

_SYSTEMS = {name: system for system in SYSTEMS.values() for name in (system.name, *system.aliases)}
_ANY_RULES: Any = msgspec.inspect.type_info(Rules)
_OPTIONS = {field.name: field.type for field in _ANY_RULES.fields if field.name != "system"}
_USABLE_PREFIX = re.compile(r"[^\s`@<\\/#]*[^\s`@<\\/#\w]")


@handles
def seat(play: Play, command: Gm) -> None:
    speaker = play.request.user
    if command.leave:
        if not play.is_gm:
            raise Refusal("You are not a GM here, so there is no seat to leave.")
        play.gms = tuple(gm for gm in play.gms if gm != speaker)
        play.tell(Seated(speaker, "left"))
        return
    user = play.user_named(command.user) if command.user else speaker
    if user != speaker:
        play.require_gm("add a co-GM")
    elif play.gms and not (play.is_gm or play.request.manages("channel")):
        raise Refusal("This table has a GM. They can add you with `!gm @you`, and whoever manages the channel may sit.")
    if user in play.gms:
        play.tell(Seated(user, "already"))
        return
    limits.GMS.check(len(play.gms) + 1)
    play.tell(Seated(user, "added" if play.gms else "took"))
    play.gms += (user,)


@handles
def set_rules(play: Play, command: SetRules) -> None:
    rules = play.table.rules
    if command.system is None and not command.settings:
        play.tell(RulesShown(rules))
        return
    play.require_gm("change the rules")
    if command.system:
        defaults = values.choice(command.system, _SYSTEMS, "The game").defaults
        rules = replace(defaults, **{manner: getattr(rules, manner) for manner in MANNERS})
    for setting in command.settings:
        name = values.known_key(setting.key, _OPTIONS, "a table option")
        rules = replace(rules, **{name: _option(setting, _OPTIONS[name])})
    play.table = replace(play.table, rules=rules)
    play.tell(RulesSet(rules))


def _option(setting: Setting, kind: Any) -> object:
    if isinstance(kind, msgspec.inspect.BoolType):
        return values.yes_or_no(setting)
    if isinstance(kind, msgspec.inspect.IntType):
        return values.fixed_number(setting, kind.ge or 0)
    return values.word(setting, kind.values)


@handles
def set_prefix(play: Play, command: Prefix) -> None:
    if command.prefix is None:
        play.tell(Noted("Commands here start like `!help`, or with a mention of me. `!prefix ?` changes that."))
        return
    if not play.request.manages("server"):
        raise Refusal("Only a member who can manage this server may change the prefix.")
    prefix = plain(command.prefix.text)
    limits.PREFIX.check(len(prefix), command.prefix.at)
    if not _USABLE_PREFIX.fullmatch(prefix):
        message = "A prefix ends in a sign, such as `?` or `g!`, and has no space, backtick or any of `@ # < / \\`."
        raise Refusal(message, command.prefix.at)
    play.effects.prefix = prefix
    play.tell(Noted("The prefix is changed for this whole server: try `!help`. Mentioning me always works too."))


@handles
def forget(play: Play, command: Forget) -> None:
    if command.table and not (play.room.unreadable and play.request.manages("channel")):
        play.require_gm("delete the table")
    what = (
        "this table: its characters, rules, GMs and history"
        if command.table
        else "your characters, seats, saved commands and log entries, in every server"
    )
    if not command.confirmed:
        again = f"`!forget {'table' if command.table else 'me'} confirm`"
        play.tell(Noted(f"This deletes {what}. It cannot be undone. To go ahead, type {again}."))
        return
    play.effects.forget_table, play.effects.forget_user = command.table, not command.table
    play.tell(Noted(f"Deleted {what}."))
