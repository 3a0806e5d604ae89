"""Adds the events of a round or a fight up."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.rules.events import Attacked, Damaged, Deed, Event, FightEnded, RoundEnded, Status, Summary, Tended, status
from bot.rules.systems import SYSTEMS
from bot.rules.table import Table
from bot.rules.turns import order
from grammar.spelling import key


def so_far(events: Sequence[Event], table: Table) -> Summary:
    return Summary(
        table.clock.round,
        _deeds(events),
        misses=sum(isinstance(event, Attacked) and not event.strike.damage for event in events),
        tended=tuple(dict.fromkeys(event.who.name for event in events if isinstance(event, Tended))),
        shaken=_shaken(list(_losses(events)), table),
        everyone=tuple(status(sheet, table.rules) for sheet in table.sheets),
        order=tuple(sheet.name for sheet in order(table)),
    )


def at_end(events: Sequence[Event], before: Table, after: Table) -> Summary:
    pairs = list(zip(before.sheets, after.sheets, strict=True))
    bled = tuple((status(new, after.rules), old.hp - new.hp) for old, new in pairs if new.hp < old.hp)
    return replace(
        so_far(events, after),
        round=before.clock.round,
        bled=bled,
        shaken=_shaken([*_losses(events), *bled], after),
        expired=tuple(
            (new.name, name) for old, new in pairs for name in old.conditions if name not in new.conditions and new.hp
        ),
    )


def recap(events: Sequence[Event], table: Table) -> FightEnded:
    damage, kills = Counter[str](), Counter[str]()
    for deed in _deeds(events):
        damage[deed.attacker] += deed.damage
        kills[deed.attacker] += deed.killed
    bled = [loss for event in events if isinstance(event, RoundEnded) for loss in event.summary.bled]
    died = {who.id: who.name for who, _ in [*_losses(events), *bled] if who.dead}
    return FightEnded(
        table.clock.round,
        dealt=tuple((name, total, kills[name]) for name, total in damage.most_common() if name),
        fallen=tuple(name for id, name in died.items() if id not in table.characters or table.characters[id].dead),
        everyone=tuple(status(sheet, table.rules) for sheet in table.sheets),
    )


def _blows(events: Sequence[Event]) -> Iterator[tuple[str, Status, int, int]]:
    """Attacker, target, damage, and the HP that it took."""
    for event in events:
        if isinstance(event, Attacked) and event.strike.damage:
            yield event.attacker, event.target, event.strike.damage, event.harm.hp
        elif isinstance(event, Damaged) and event.amount.total > 0:
            yield from (("", who, event.amount.total, harm.hp) for who, harm in event.targets)


def _losses(events: Sequence[Event]) -> Iterator[tuple[Status, int]]:
    return ((who, hp) for _, who, _, hp in _blows(events) if hp)


def _deeds(events: Sequence[Event]) -> tuple[Deed, ...]:
    deeds: dict[tuple[str, int], Deed] = {}
    for attacker, target, damage, _ in _blows(events):
        earlier = deeds.get((attacker, target.id))
        deeds[attacker, target.id] = Deed(
            attacker, target.name, damage + (earlier.damage if earlier else 0), target.dead
        )
    return tuple(deeds.values())


def _shaken(losses: list[tuple[Status, int]], table: Table) -> tuple[str, ...]:
    """The NPCs who should check morale: they fell to half their HP or less, or an ally died."""
    if not SYSTEMS[table.rules.system].suggests_morale:
        return ()
    halved = {who.id for who, lost in losses if 2 * who.hp <= who.max_hp < 2 * (who.hp + lost)}
    bereaved = {key(who.side) for who, _ in losses if who.dead}
    return tuple(
        sheet.name
        for sheet in table.sheets
        if sheet.npc and sheet.standing and (sheet.id in halved or key(sheet.side) in bereaved)
    )
