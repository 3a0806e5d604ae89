"""Attacks, with and without sheets."""

from collections.abc import Sequence
from itertools import zip_longest

from bot.engine.reports import Clashed
from bot.render import dice
from bot.render.health import state, states
from bot.render.names import listed, name
from bot.render.view import Detail, View, describe, dotted, lines, small
from bot.rules.checks import Contest, Test
from bot.rules.clash import Clash, Landing, Layer
from bot.rules.events import Attacked, Status, Withheld
from bot.rules.harm import Harm
from bot.rules.strike import Strike

_MOST_PAIRS_A_LINE_EACH = 6
_OUTCOMES = {"hit_cover": "hit on cover", "shield": "blocked by the shield"}
_HARMLESS = {
    "miss": "{attacker} misses {target}",
    "critical_miss": "{attacker} misses {target} badly: a critical miss",
    "defended": "{target} fends off {attacker}",
    "shield": "{target}'s shield blocks {attacker}",
    "suppression": "{attacker} suppresses {target}",
    "blocked": "{attacker} hits {target}: blocked by armor",
    "hit_cover": "{attacker} hits {target}'s {layer}: no damage",
}
_SEVERITIES = {"scratch": "a scratch", "flesh": "a flesh wound"}


def outcome_words(outcome: str) -> str:
    return _OUTCOMES.get(outcome) or outcome.replace("_", " ")


@describe.register
def _sheetless(fact: Clashed, view: View) -> str:
    strike, landing = fact.strike, fact.strike.landing
    if landing and not strike.steps:
        headline = dotted(f"**{strike.damage} damage**", strike.outcome, landing.hit.mode)
        return lines(headline, _pairs(landing, view), small(_pools(landing, fact.weapon, view)))
    outcome = outcome_words(strike.outcome).capitalize() + (f": {strike.damage} damage" if landing else "")
    effect = "the target is suppressed" if strike.suppresses else ""
    return lines(
        dotted(f"**{outcome}**", effect), _how(strike, fact.weapon, view), _small_print(strike, fact.weapon, view)
    )


@describe.register
def _attack(fact: Attacked, view: View) -> str:
    strike, target = fact.strike, fact.target
    touched = (strike.damage or strike.suppresses) and not target.dead
    return lines(
        dotted(f"{_mark(fact)}**{_headline(fact)}**", *_notes(fact, view)),
        _how(strike, fact.weapon, view),
        f"{name(target.name)}{split(target, fact.harm, view)}: {state(target, view)}" if touched else "",
        _small_print(strike, fact.weapon, view),
    )


def volley(attacks: Sequence[Attacked], view: View) -> str:
    """Several attacks, a line each, and then how their targets stand."""
    rows = []
    for fact in attacks:
        headline = f"{_mark(fact)}**{_headline(fact)}**" if fact.strike.damage else _headline(fact)
        rows += [dotted(headline, *_notes(fact, view)), small(_how_briefly(fact)) * (view.detail == Detail.FULL)]
    touched = {fact.target.id for fact in attacks if fact.strike.damage or fact.strike.suppresses}
    latest = {fact.target.id: fact.target for fact in attacks if fact.target.id in touched}
    return lines(*rows, states((who for who in latest.values() if not who.dead), view))


@describe.register
def _withheld(fact: Withheld, view: View) -> str:
    who, one = listed(fact.attackers), len(fact.attackers) == 1
    if fact.reason:
        return f"{who} cannot attack: {fact.reason}."
    return f"{who} {'holds the blow' if one else 'hold their blows'}: the target is dead."


def _mark(fact: Attacked) -> str:
    return "💀 " if fact.target.dead else "🩸 " if fact.harm.hp else ""


def _headline(fact: Attacked) -> str:
    strike, target = fact.strike, name(fact.target.name)
    attacker = name(fact.attacker) or (f"{name(fact.weapon)} blow" if fact.weapon else "The blow")
    if strike.damage:
        verb = "kills" if fact.target.dead else "wounds" if fact.harm.hp else "hits"
        return f"{attacker} {verb} {target}: {strike.damage} damage"
    layers = strike.landing.hit.layers if strike.landing else ()
    layer = _layer_word(layers[0]) if layers else "cover"
    usual = "{attacker} hits {target}: no damage" if strike.landing else "{attacker} attacks {target}: {outcome}"
    words = _HARMLESS.get(strike.outcome, usual)
    return words.format(attacker=attacker, target=target, layer=layer, outcome=strike.outcome)


def _notes(fact: Attacked, view: View) -> list[str]:
    suffix = "th" if 10 < fact.nth % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(fact.nth % 10, "th")
    return [
        "critical hit" * (fact.strike.outcome == "critical_hit"),
        severity(fact.target, fact.harm),
        f"modifier {fact.modifier:+}" * bool(fact.modifier),
        f"⚠️ {fact.nth}{suffix} attack this round" * (fact.nth > 1),
        "forced" * fact.forced,
        "**the armor is ruined**" * (fact.armor_ruined and not fact.target.dead),
        "the shield breaks" * (fact.strike.breaks_shield and view.detail > Detail.FULL),
    ]


def severity(target: Status, harm: Harm) -> str:
    return "" if target.dead or not harm.severity else _SEVERITIES.get(harm.severity, f"a {harm.severity} wound")


def split(target: Status, harm: Harm, view: View) -> str:
    """How one strike divided between the buffer and HP."""
    if view.hides(target) or not harm.buffer:
        return ""
    return f" loses {harm.buffer} {view.system.buffer or 'DC'}" + f" and {harm.hp} HP" * bool(harm.hp)


def _how(strike: Strike, weapon: str, view: View) -> str:
    """Just enough to check the attack against the rules."""
    landing = strike.landing
    return lines(_steps(strike), _damage(landing, weapon) if landing and view.detail == Detail.FULL else "")


def _small_print(strike: Strike, weapon: str, view: View) -> str:
    landing = strike.landing
    contests = [step for step in strike.steps if isinstance(step, Contest)]
    return lines(
        *(dice.contest_working(contest, view, task="Range") for contest in contests),
        small(_pools(landing, weapon, view)) if landing and _is_worth_listing(landing) else "",
    )


def _how_briefly(fact: Attacked) -> str:
    landing = fact.strike.landing
    return dotted(_steps(fact.strike), _damage(landing, fact.weapon).replace("\n", " · ") if landing else "")


def _steps(strike: Strike) -> str:
    return dotted(*(test(step) if isinstance(step, Test) else _margin(step) for step in strike.steps))


def test(step: Test) -> str:
    bonus = f" ({step.face}{step.total - step.face:+})" if step.total != step.face else ""
    return f"{step.label} {step.total}{bonus} {step.verdict}".rstrip()


def _margin(contest: Contest) -> str:
    return f"Margin {contest.margin:+} ({contest.skill.total} vs {contest.task.total})"


def _is_worth_listing(landing: Landing) -> bool:
    """False for a lone plain die that meets nothing."""
    return bool(landing.clashes or landing.hit.location or len(landing.weapon) > 1)


def _damage(landing: Landing, weapon: str) -> str:
    hit = landing.hit
    if not _is_worth_listing(landing):
        return f"Damage {dice.pool(hit.weapon)}: {landing.through}"
    layers = []
    for layer, clash in zip(hit.layers, landing.clashes, strict=False):
        if clash.armor:
            layers.append("; ".join(_each_pair(clash, hit.mode == "deduct", _layer_word(layer))))
    if not layers:
        layers = [f"rolls {', '.join(str(worth) for worth, _ in landing.weapon)}"]
    layers[0] = f"{name(weapon) or 'Weapon'} {layers[0]}"
    location = hit.location + f", {hit.per_die:+} each die" * bool(hit.per_die)
    reaches_the_body = not landing.clashes or any(landing.clashes[-1].dealt)
    return dotted("\nThen ".join(layers), _rating(landing), location * reaches_the_body)


def _rating(landing: Landing) -> str:
    return f"less rating {landing.hit.rating}" if landing.hit.rating and landing.through else ""


def _layer_word(layer: Layer) -> str:
    return "cover" if layer.name == "cover" else "armor"


def _each_pair(clash: Clash, deduct: bool, against: str = "") -> list[str]:
    """The first pair says what the weapon is `against`."""
    words: list[str] = []
    for die, partner, dealt in zip_longest(clash.attack, clash.armor[: len(clash.attack)], clash.dealt):
        if partner is None:
            words.append(f"{die} is unopposed" if dealt else f"{die} deals nothing")
            continue
        verb = "beats" if dealt else "ties" if die == partner[0] else "loses to"
        other = f"{against} {partner[0]}" if against and not words else partner[0]
        words.append(f"{die} {verb} {other}" + f" by {dealt}" * bool(deduct and dealt))
    return words


def _pairs(landing: Landing, view: View) -> str:
    [clash] = landing.clashes
    if len(clash.attack) > _MOST_PAIRS_A_LINE_EACH or view.detail > Detail.FULL or not clash.armor:
        count = f"{sum(map(bool, clash.dealt))} of {len(clash.attack)} dice get through"
        return dotted(count if clash.armor else "", _rating(landing))
    pairs = zip(_each_pair(clash, landing.hit.mode == "deduct"), clash.dealt, strict=True)
    rating = _rating(landing) and f"{landing.through} gets through, {_rating(landing)}"
    return lines(*(f"{'✅' if dealt else '🛡️'} {words}" for words, dealt in pairs), rating)


def _pools(landing: Landing, weapon: str, view: View) -> str:
    met = zip(landing.hit.layers, landing.clashes, strict=False)
    pools = [(weapon, landing.hit.weapon, landing.weapon), *((one.name, one.dice, clash.armor) for one, clash in met)]
    parts = []
    for label, pool, rolled in pools if view.detail < Detail.TERSE else ():
        shown = view.detail == Detail.FULL or len(rolled) <= 20
        worths = ", ".join(str(worth) for worth, _ in rolled) if shown else "too many to list"
        if len(rolled) == 1 and rolled[0][0] != rolled[0][1]:
            worths += f" (rolled {rolled[0][1]})"
        parts.append(f"{name(label)} {dice.pool(pool)}: {worths}".lstrip() if pool else "no armor")
    return dotted(*parts)
