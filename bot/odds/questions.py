"""What can be asked. Each is self-contained, so that another process can answer it."""

from dataclasses import dataclass

from bot.odds.answers import Answer
from bot.odds.work import Progress, Work, too_large
from bot.rules.checks import Side
from bot.rules.gear import Armor, Weapon
from bot.rules.system import Attempt, Method
from bot.rules.table import Table
from grammar.expressions import Check


@dataclass(frozen=True)
class RollQuestion:
    check: Check


@dataclass(frozen=True)
class SkillQuestion:
    skill: Side
    task: Side


@dataclass(frozen=True)
class AttackQuestion:
    """`harms` says that the target is a real character, who can be wounded or killed."""

    method: Method
    attempt: Attempt
    harms: bool


@dataclass(frozen=True)
class WearQuestion:
    weapons: tuple[Weapon, ...]
    armors: tuple[Armor, ...]


@dataclass(frozen=True)
class SimQuestion:
    table: Table
    seed: int


Question = RollQuestion | SkillQuestion | AttackQuestion | WearQuestion | SimQuestion


def answer(question: Question, progress: Progress | None = None) -> Answer:
    """Blocks for up to the work limit. Raises a `Refusal` if the question is too large."""
    try:
        return _answer(question, Work(progress))
    except MemoryError:
        raise too_large() from None


def _answer(question: Question, work: Work) -> Answer:
    # These bring numpy, which a process that only asks need not load.
    from bot.odds.chances import attack_chances, roll_chances, skill_chances
    from bot.odds.sim import simulate
    from bot.odds.wear import wear_table

    match question:
        case RollQuestion(check):
            return roll_chances(check, work)
        case SkillQuestion(skill, task):
            return skill_chances(skill, task, work)
        case AttackQuestion(method, attempt, harms):
            return attack_chances(method, attempt, harms, work)
        case WearQuestion(weapons, armors):
            return wear_table(weapons, armors, work)
        case SimQuestion(table, seed):
            return simulate(table, seed, work)
