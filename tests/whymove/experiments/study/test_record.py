"""What a study's record keeps, for any game, and that no reader takes a part of it for the whole."""

import pickle
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pytest

import whymove
from checkers.rules import ENGLISH
from tests.tiny import Stones
from whymove.executor import InProcess
from whymove.experiments.study import pipeline
from whymove.experiments.study.jobs import Job, Made, run_jobs
from whymove.experiments.study.play import plays_the_same
from whymove.games import registry
from whymove.records.study import StudyError, read_study
from whymove.web.site import Site

ROOT = Path(__file__).parents[4]
SETTING = "sample/i20-s30-m3"


@dataclass
class Played:
    study: object
    games_played: int = 0


@pytest.fixture
def derived(monkeypatch):
    """Replace all derived work by one job, and return the games that it ran with."""
    games = []

    def derive(study, analysis, executor, progress):
        job = Job(study.folder, "one", lambda: games.append(study.game) or Made([]))
        run_jobs("", [job], executor, progress)
        return Played(study)

    monkeypatch.setattr(pipeline, "compile_if_needed", lambda *_: None)
    monkeypatch.setattr(pipeline, "derive", derive)
    monkeypatch.setattr(registry, "_given", {})
    return games


@pytest.mark.parametrize("table", ["moves.csv", "candidates.csv"])
@pytest.mark.parametrize("cut", ["in mid-row", "at a row's end", "at a game's end", "after the header"])
def test_every_reader_refuses_a_record_that_was_cut_short(cli, table, cut):
    shutil.copytree(ROOT / "logs" / "sample", "logs/sample")
    site, path = Site(Path()), Path("logs", SETTING, table)
    site.setting(SETTING)  # it was whole when it was last looked at
    lines = path.read_bytes().splitlines(keepends=True)
    last_game = lines[-1].partition(b",")[0] + b","
    kept = {
        "in mid-row": [*lines[:-1], lines[-1][:-2]],
        "at a row's end": lines[:-1],
        "at a game's end": [line for line in lines if not line.startswith(last_game)],
        "after the header": lines[:1],
    }
    path.write_bytes(b"".join(kept[cut]))

    cause, logged = f"{table} is damaged or cut short", ["--study", "sample", "--game", 1, "--ply", 1]
    for arguments in (
        ["study", "sample", "--workers", 0],
        ["why"],
        ["why", *logged],
        ["what-next", "--study", SETTING],
        ["inside", *logged],
        ["mine", "sample"],
        ["mine", path.with_name("moves.csv")],
        ["habits", SETTING],
        ["diff", SETTING, SETTING],
    ):
        refused = cli(*arguments)
        assert (refused.returncode, cause in refused.stderr) == (2, True), (arguments, refused.stderr)
    for reader in whymove.open_study, site.setting:
        with pytest.raises(StudyError, match=cause):
            reader("sample")
    assert site.settings() == []


# It gives priors, and marks its move as sampled, under some seeds only.
SAMPLER = """
from random import Random

import whymove

class Sampler:
    def decide(self, position, seed):
        moves = position.legal_moves()
        move = Random(seed).choice(moves)
        if seed % 5:
            return move
        options = [whymove.Candidate(one, prior=(place + 1) / 8) for place, one in enumerate(moves)]
        return whymove.Decision(move, tuple(options), sampled=seed % 2 == 0)
"""


def test_priors_and_sampling_are_kept_even_if_only_some_games_have_them(derived):
    Path("sampler.py").write_text(SAMPLER)
    study = whymove.run_study(rules=Stones(), agent="sampler.py:Sampler", games=12, workers=0).study
    setting, player, seen = study.setting(), *study.players.values(), set()
    table = pd.read_csv(setting.folder / "candidates.csv")
    assert set(table["prior"].notna().groupby(table["game"]).any()) == {False, True}
    for row in setting.move_table().itertuples():
        logged = setting.ply(row.game, row.ply)
        made = player.decide(logged.position, logged.seed)
        priors = [one.prior for one in logged.decision.candidates]
        assert priors == pytest.approx([one.prior for one in made.candidates], abs=1e-6)
        assert logged.decision.sampled == made.sampled
        seen.add(logged.decision.sampled)
    assert seen == {False, True}
    assert plays_the_same(study, InProcess(), every_game=True)


def test_a_record_without_priors_has_the_bytes_of_the_stored_sample(derived):
    sample = read_study(ROOT / "logs" / "sample")
    options = {key: getattr(sample.plan, key) for key in ("start", "rules", "seed")}
    setting = whymove.run_study(iterations=20, games=2, workers=0, **options).study.setting()
    for table in "moves.csv", "candidates.csv":
        assert (
            (sample.setting().folder / table).read_bytes().startswith((setting.folder / table).read_bytes())
        )


@pytest.fixture
def take_away(derived):
    pytest.importorskip("pyspiel")
    shutil.copy(ROOT / "examples" / "take_away.py", ".")
    return {"rules": "take_away.py", "iterations": 5, "games": 4, "workers": 0}


def test_a_game_from_a_file_gives_the_same_record_on_workers(take_away):
    here, there = (whymove.run_study(**take_away | {"workers": n, "name": n}).study.setting() for n in (0, 2))
    for table in "moves.csv", "candidates.csv":
        assert (here.folder / table).read_bytes() == (there.folder / table).read_bytes()


def test_a_changed_game_is_never_mixed_with_old_records(take_away):
    whymove.run_study(**take_away)
    registry._given.clear()
    with pytest.raises(StudyError, match="runs only if you give its file to --rules"):
        whymove.run_study("default", workers=0)
    assert whymove.run_study("default", rules="take_away.py", workers=0).games_played == 0

    Path("take_away.py").write_text(f"{Path('take_away.py').read_text()}# edited")
    with pytest.raises(StudyError, match="code has changed since"):
        whymove.run_study(**take_away, name="default")
    again = whymove.run_study(**take_away)
    assert (again.study.name, again.games_played) == ("default-2", 4)


def test_two_game_objects_of_one_name_never_share_a_study(derived):
    class Longer(Stones):
        def initial_state(self):
            return replace(super().initial_state(), stones=15)

    runs = [
        whymove.run_study(rules=one(), agent="random", games=2, workers=0) for one in (Stones, Longer, Stones)
    ]
    assert [(one.study.name, one.games_played) for one in runs] == [
        ("default", 2),
        ("default-2", 2),
        ("default", 0),
    ]


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (None, {"rules": replace(ENGLISH, crown_points=9)}, "not the english rules"),
        (
            None,
            {"rules": Stones(), "agent": "random", "opponent": "random", "side": "red"},
            "'north' or 'south'",
        ),
        ("paper", {"rules": Stones()}, "plays only checkers"),
    ],
)
def test_what_does_not_fit_the_game_is_refused(derived, source, options, cause):
    with pytest.raises(StudyError, match=cause):
        whymove.run_study(source, **options)
    assert not Path("logs").exists()


def test_new_facts_remake_what_is_derived_and_play_nothing(derived):
    def study(test):
        if test:
            Path("f.py").write_text(
                f"import whymove\n@whymove.fact('is it')\ndef it(position, move):\n    return {test}"
            )
        facts = "f.py" if test else None
        return whymove.run_study(rules=Stones(), agent="random", games=2, facts=facts, workers=0).games_played

    assert list(map(study, [None, "True", "True", "False", None, None])) == [2, 0, 0, 0, 0, 0]
    start = Stones().initial_state()
    facts = [game.facts([start]).facts.get("it", [None])[0] for game in derived]
    assert facts == [None, 1, 0, None]


def test_a_game_from_a_file_keeps_its_own_code_beside_the_facts(take_away):
    Path("f.py").write_text(
        "import whymove\n@whymove.fact('is it')\ndef it(position, move):\n    return True"
    )
    game = pickle.loads(pickle.dumps(whymove.with_own_facts("take_away.py", "f.py")))
    assert game.facts([game.start()]).facts["it"].tolist() == [1, 1, 1]
