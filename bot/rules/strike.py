"""One whole attack: aim, damage dice, and what it leaves of the target."""

from msgspec import Struct
from msgspec.structs import replace

from bot.dice.source import Cup
from bot.rules.checks import Contest, Rolling, Step
from bot.rules.clash import Landing, land
from bot.rules.harm import Harm, harm, wear
from bot.rules.options import Rules
from bot.rules.sheet import Sheet
from bot.rules.system import Attempt, Method


class Strike(Struct, frozen=True, omit_defaults=True):
    """An attack as it was rolled."""

    outcome: str
    steps: tuple[Step, ...] = ()
    landing: Landing | None = None
    suppresses: bool = False
    breaks_shield: bool = False

    @property
    def damage(self) -> int:
        return self.landing.damage if self.landing else 0

    @property
    def margin(self) -> int | None:
        return next((step.margin for step in self.steps if isinstance(step, Contest)), None)


def strike(method: Method, attempt: Attempt, cup: Cup) -> Strike:
    aim = method.aim(attempt, Rolling(cup))
    if aim.hit is None:
        return Strike(aim.outcome, aim.steps, None, aim.suppresses, aim.breaks_shield)
    landing = land(aim.hit, cup)
    return Strike(aim.outcome or landing.outcome, aim.steps, landing, aim.suppresses, aim.breaks_shield)


def suffer(target: Sheet, rolled: Strike, rules: Rules) -> tuple[Sheet, Harm]:
    if rolled.breaks_shield:
        target = replace(target, shield="broken")
    if rolled.landing and rolled.landing.hit.wears:
        target = wear(target, rolled.landing.through, rules)
    target, taken = harm(target, rolled.damage, rules)
    if rolled.suppresses and not target.dead:
        target = target.given("suppressed", 1)
    return target, taken
