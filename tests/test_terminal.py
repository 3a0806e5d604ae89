"""`gambeson play`, as a real process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.live import GAMBESON


def play(script, *options):
    data = script if isinstance(script, bytes) else script.encode()
    run = subprocess.run([*GAMBESON, "play", *options], input=data, capture_output=True, check=True)
    return run.stdout.decode()


def answers(script, *options):
    return [json.loads(line) for line in play(script, "--json", *options).splitlines()]


def test_each_command_prints_one_line_of_json_and_nothing_else_does():
    script = (
        "\ufeff# a note\r\n\r\n:as ann\r\n:nonsense\r\n:dice 3 4\r\n!char add Él hp=1d6\r\nwhat\r\n".encode()
        + b"r 1d\xff"
    )
    added, unknown, garbled = answers(script)
    assert (added["ok"], added["dice_left"], added["table"]["characters"]["Él"]["hp"]) == (True, 1, 3)
    assert (unknown["ok"], unknown["dice_left"], garbled["ok"]) == (False, 1, False)


def test_an_answer_comes_before_the_next_line_is_read():
    with subprocess.Popen([*GAMBESON, "play", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"roll 1d1\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["result"]["total"] == 1


def test_an_inline_roll_needs_its_option():
    off, _, _, on = answers("She swings [[1d1+5]]\ngm\nrules inline=on\nShe swings [[1d1+5]]")
    assert (off["ok"], on["result"]["total"]) == (False, 6)


def test_a_seed_repeats_the_dice():
    assert play("r 9d99", "--seed", "5") == play("r 9d99", "--seed", "5") != play("r 9d99", "--seed", "6")


def test_files_go_by_their_paths():
    script = "gm\nnpc add Orc hp=5\nexport my table.json\nexport r.CSV\nexport t.txt\nexport no/such.json\n"
    assert [each["ok"] for each in answers(script)] == [True, True, True, True, False, False]
    assert Path("r.CSV").read_text(encoding="utf-8-sig").startswith("name,type,hp")
    _, missing, imported = answers(':channel new\ngm\nimport gone.csv\nimport "my table.json"')
    assert "no such file" in missing["text"]
    assert imported["table"]["characters"]["Orc"]["hp"] == 5


def test_odds_are_drawn_as_bars_in_text():
    assert f" 7 {'█' * 40}  16.7%" in play("odds 2d6")


def test_a_plain_roll_loads_no_heavy_library():
    code = "import sys; from bot.cli import main; main(['play']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], input="r", capture_output=True, text=True).stdout.split()
    assert "lark" in loaded
    assert not {"discord", "numpy", "matplotlib", "rich", "prompt_toolkit"} & set(loaded)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
def test_at_a_keyboard_it_completes_and_remembers():
    import pty

    keyboard, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with subprocess.Popen(GAMBESON, stdin=terminal, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)

        def type_and_wait(keys, wanted):
            os.write(keyboard, keys)
            seen = b""
            while wanted not in seen or b">" not in seen.partition(wanted)[2] + b">" * (not keys.endswith(b"\r")):
                seen += os.read(keyboard, 4096)

        type_and_wait(b"", b"table>")
        type_and_wait(b"char add Garlax hp=13\r", b"joins")
        type_and_wait(b"damage Gar\t", b"lax")
        type_and_wait(b" 2\r", b"11/13")
        type_and_wait(b"\x1b[A\r", b"9/13")
        os.write(keyboard, b"\x04")
        assert process.wait(20) == 0
    os.close(keyboard)
