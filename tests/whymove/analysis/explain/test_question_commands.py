import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import whymove

SHOT = "B:W17,19:B6,11"


def test_the_board_comes_first_and_then_the_answer(cli):
    printed = cli("why-not", "11-15", "--fen", SHOT).stdout
    assert printed.startswith(str(whymove.Position.from_fen(SHOT)))
    assert printed == f"{whymove.why_not(SHOT, '11-15')}\n"


def test_json_stands_alone_on_standard_output_and_is_what_python_gives(cli):
    done = cli(
        "what-next",
        "--fen",
        SHOT,
        "--if",
        "17-13",
        "--agent",
        "uct:iterations=99",
        "--seed",
        4,
        "--json",
        "--svg",
        "a.svg",
    )
    assert (
        json.loads(done.stdout)
        == whymove.what_next(SHOT, "17-13", agent="uct:iterations=99", seed=4).to_dict()
    )
    assert ElementTree.parse(Path("a.svg")).getroot().tag.endswith("svg")


def test_moves_are_played_from_the_start(cli):
    assert json.loads(cli("why", "--moves", "11-16 32-28", "--json").stdout)["fen"] == "B:W28,30,31:B10,12,16"


def test_an_illegal_move_is_an_answer_and_no_error(cli):
    done = cli("why-not", "6-1", "--fen", SHOT)
    assert done.returncode == 0 and "a man cannot move backward" in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["why", "--fen", "B:W99:B1"],
        ["why", "--moves", "11-15 11-15"],
        ["why", "--study", "none"],
        ["why", "--game", 1, "--ply", 1],
        ["why", "--game", 1, "--ply", 1, "--fen", SHOT],
        ["why", "--source", "model"],
        ["why", "--agent", "oracle"],
        ["why", "--rules", "italian"],
        ["why-not"],
        ["what-next", "--if", "1-5"],
    ],
)
def test_bad_input_gets_one_line(cli, arguments):
    done = cli(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_an_answer_from_a_study_imports_no_heavy_library(setting):
    whymove.why(whymove.locate(study=setting.study.folder, game=1, ply=5))  # a compile would import more
    program = "import sys, whymove; whymove.why(whymove.locate(study=sys.argv[1], game=1, ply=5)); print(*sys.modules)"
    command = [sys.executable, "-c", program, setting.study.folder]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "pm4py", "scipy.linalg", "matplotlib", "pydantic", "sklearn"} & set(loaded)
