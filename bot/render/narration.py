"""Several facts as one text."""

from collections.abc import Sequence
from itertools import groupby

from bot.engine.reports import Fact
from bot.render.strikes import volley
from bot.render.view import View, describe, lines
from bot.rules.events import Attacked


def narrate(facts: Sequence[Fact], view: View) -> str:
    """Facts in order, with a run of attacks told as one volley."""
    if len(facts) == 1:
        return describe(facts[0], view)
    passages = []
    for _, grouped in groupby(facts, type):
        run = list(grouped)
        attacks = [fact for fact in run if isinstance(fact, Attacked)]
        passages += [volley(attacks, view)] if attacks[1:] else [describe(fact, view) for fact in run]
    return lines(*passages)
