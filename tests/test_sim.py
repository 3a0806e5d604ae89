import pytest

from tests.game import playing


def test_a_duel_with_a_known_answer_falls_inside_its_error_bar(game):
    """Each kills on a hit, with one chance in two, and A strikes first: A wins two times in three."""
    game.do("!gm\n!rules oldschool\n!char add A hp=1 init=20\n!npc add B hp=1")
    before, answer = game.room(), game.do("!sim")
    low, high = answer.outcome.questions[0].answer.wins["party"].interval
    assert low < 2 / 3 < high < low + 0.05
    assert answer.result["rounds"] == pytest.approx(4 / 3, abs=0.05)
    assert "±" in answer.private
    assert "%" not in answer.text
    assert game.room() == before


def test_a_fight_that_no_one_can_win_is_a_draw_after_100_rounds(game):
    game.do("!gm\n!char add A hp=5 hit=-50\n!npc add B hp=5 hit=-50")
    result = game.do("!sim").result
    assert (result["draws"], result["rounds"]) == (1, 100)


def test_it_starts_from_the_wounds_as_they_stand(game):
    game.do("!gm\n!char add A hp=5 hit=-50\n!npc add B hp=5 hit=-50\n!damage B 2")
    result = game.do("!sim").result
    assert (result["wins"]["party"], result["bled_out"]["B"], result["rounds"]) == (1, 1, 3)


def test_a_seed_repeats_it(tmp_path):
    results = []
    for name in "ab":
        with playing(tmp_path / name, seed=7) as game:
            game.do("!gm\n!rules modern\n!char add A hp=9 weapon=rifle\n!npc add B hp=9 weapon=rifle")
            results.append(game.do("!sim").result)
    assert results[0] == results[1]
