"""Rolls and skill checks."""

from collections.abc import Iterable

from bot.dice.pool import Group, Pool
from bot.dice.roll import Die, Rolled, Throw
from bot.engine.reports import DiceRolled, Result, SkillChecked
from bot.render.view import Detail, View, describe, dotted, lines, small
from bot.rules.checks import Contest, Effort, skill_outcome
from grammar.markup import counted, escape, shorten

_SIGNS = {">=": "≥", "<=": "≤"}
_LONGEST_REMARK = 300


@describe.register
def _roll(fact: DiceRolled, view: View) -> str:
    remark, results = escape(shorten(fact.remark, _LONGEST_REMARK)), fact.results
    key = legend([result.rolled for result in results], view)
    if len(results) == 1:
        [result] = results
        compares = "compares the total" if result.target else ""
        return lines(
            dotted(_total(result, fact.comparison), _natural(result.rolled), remark),
            small(dotted(_working(result, fact.comparison, view), compares, key)),
        )
    if fact.comparison:
        tally = counted(sum(bool(result.success) for result in results), "success", "successes") + ", by their totals"
    else:
        tally = f"{number(sum(result.rolled.total for result in results))} in all"
    if view.detail >= Detail.SHORT:
        rows = [", ".join(_total(result, fact.comparison) for result in results)]
    else:
        rows = [dotted(_total(result, fact.comparison), _working(result, fact.comparison, view)) for result in results]
    return lines(dotted(f"**{len(results)} rolls**", tally, remark), *rows, small(key))


def _total(result: Result, comparison: str) -> str:
    total = number(result.rolled.total)
    if result.target is None:
        return f"**{total}**"
    verdict = "✅ **Success**" if result.success else "❌ **Failure**"
    sign = _SIGNS.get(comparison, comparison)
    return f"{verdict} · {total}{'' if result.success else ', needs'} {sign} {number(result.target.total)}"


def _working(result: Result, comparison: str, view: View) -> str:
    if result.target is None or result.target.parts == [str(result.target.total)]:
        return working(result.rolled, view)
    return f"{working(result.rolled, view)} {_SIGNS.get(comparison, comparison)} {working(result.target, view)}"


def _natural(rolled: Rolled) -> str:
    d20s = [part for part in rolled.parts if isinstance(part, Throw) and part.text.startswith(("1d20", "2d20k"))]
    kept = [die for throw in d20s for die in throw.dice if not (die.dropped or die.rerolled)]
    if len(kept) == 1 and kept[0].face in (1, 20) and not d20s[0].text[4:5].isdigit():
        return f"natural {kept[0].face}"
    return ""


def number(value: int) -> str:
    return str(value) if abs(value) < 100_000 else f"{value:,}"


def working(rolled: Rolled, view: View) -> str:
    """The expression with its dice, such as "4d6kh3 (6, 4, 3, ~~1~~) + 2"."""
    if view.detail >= Detail.TERSE:
        return "too many dice to list"
    pieces = []
    for part in rolled.parts:
        if isinstance(part, str):
            pieces.append("×".join(part.split("*")))
        elif not isinstance(part, Throw):
            pieces.append(f" \\[{escape(part.text)}\\]")
        elif view.detail == Detail.SHORT and len(part.dice) > 20:
            pieces.append(f"{part.text} ({part.total} from {len(part.dice)} dice)")
        else:
            pieces.append(f"{part.text} ({', '.join(map(_die, part.dice))})")
    return "".join(pieces)


def _die(die: Die) -> str:
    text = str(die.face) if die.face == die.value else f"{die.face}→{die.value}"
    if die.counted:
        text = f"**{text}**"
    elif die.dropped or die.rerolled:
        text = f"~~{text}~~"
    return text + "💥" * die.exploded + "🔁" * die.rerolled


def legend(rolls: Iterable[Rolled], view: View) -> str:
    """Says what the marks on these dice mean."""
    marks: dict[str, None] = {}
    for rolled in rolls if view.detail == Detail.FULL else ():
        for part in rolled.parts:
            for die in part.dice if isinstance(part, Throw) else ():
                if die.dropped:
                    marks["~~dropped~~"] = None
                if die.exploded:
                    marks["💥 exploded"] = None
                if die.rerolled:
                    marks["🔁 rerolled"] = None
                if die.counted:
                    marks["**counted**"] = None
    return ", ".join(marks)


def pool(dice: Pool) -> str:
    """Spells out that a multiplier or a bonus goes on each die, since in `!roll` it goes on the total."""
    return " and ".join(map(_group, dice))


def _group(group: Group) -> str:
    changes = f"×{group.times}" * (group.times != 1) + f"{group.plus:+}" * bool(group.plus)
    dice = f"{group.count}d{group.sides}"
    return f"{dice}, {changes} each" if changes and group.count > 1 else dice + changes


@describe.register
def _skill_check(fact: SkillChecked, view: View) -> str:
    return lines(dotted(verdict(fact.contest), escape(fact.name)), contest_working(fact.contest, view))


def verdict(contest: Contest) -> str:
    outcome = skill_outcome(contest.margin).replace("_", " ").capitalize()
    mark = "✅" if contest.margin >= 0 else "❌"
    return f"{mark} **{outcome} by {abs(contest.margin)}** · {contest.skill.total} vs {contest.task.total}"


def contest_working(contest: Contest, view: View, task: str = "Task") -> str:
    key = legend([contest.skill.rolled, contest.task.rolled], view)
    return lines(small(_effort(contest.skill, "Skill", view)), small(dotted(_effort(contest.task, task, view), key)))


def _effort(effort: Effort, role: str, view: View) -> str:
    modifiers = "".join(f" {amount:+} {reason}".rstrip() for reason, amount in effort.modifiers)
    label = f"{role}, {escape(effort.label)}" if effort.label else role
    return f"{label}: {working(effort.rolled, view)}{modifiers}"
