import pytest

from tests.live import GAMBESON
from tests.scenario import SCENARIOS, replay


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.txt")), ids=lambda path: path.stem)
def test_a_recorded_game_replays(path, tmp_path):
    assert replay(path.read_text(encoding="utf-8"), GAMBESON, tmp_path / "table.db") > 10
