import copy
import json
import shutil
from pathlib import Path

import pytest

from benchmarks.checker.audit import Audit
from benchmarks.checker.logs import Recount
from benchmarks.explanations import facts_along, from_tables, score_model
from benchmarks.subjects import decided
from checkers.position import Position
from whymove import locate, what_next, why, why_not
from whymove.analysis.locating import QuestionError
from whymove.records import counts

pytestmark = pytest.mark.usefixtures("no_experiments")

ELSEWHERE = "B:W13,16,26:B5,14,19"


@pytest.fixture(scope="module")
def recount(setting):
    return Recount(setting.folder, facts_along)


@pytest.fixture
def newest(setting):
    """A copy of the study in the working folder."""
    shutil.copytree(setting.study.folder.parent.parent, ".", dirs_exist_ok=True)
    return Path("logs/small") / setting.name


def claim_of(answer, kind):
    return next(claim for claim in answer.claims if claim.kind == kind)


def test_the_model_answers_on_held_out_decisions_with_figures_that_recount(setting):
    score = score_model(setting, 10)
    assert score.false == []
    for source in "model", "paper":
        assert score.held[f"{source}: all three questions answered"] == 10
        assert score.held[f"{source}: illegal advice"] == 0
    assert score.held["paper: backed off"] > 0


def test_the_checker_catches_a_miscount(setting, recount):
    honest = why(locate(study=setting), source="paper").to_dict()
    forged = copy.deepcopy(honest)
    forged["claims"][0]["options"][0]["times"] += 1
    next(claim for claim in forged["claims"] if claim["kind"] == "record")["results"]["draws"] += 1
    for answer, lies in (honest, 0), (forged, 2):
        audit = Audit(from_tables, 0, recount)
        audit.check(answer)
        assert len(audit.false) == lies


def test_the_papers_procedure_answers_from_the_net(setting):
    answer = why(locate(moves=setting.moves(1)[:2], study=setting), source="paper")
    advice = answer.claims[0]
    assert (advice.kind, advice.view, advice.net) == ("advice", "paper", True)
    assert answer.move == advice.options[0].move
    assert {claim.source for claim in answer.claims} == {"model"}


def test_a_fen_has_no_history_so_the_papers_procedure_backs_off_and_says_so(setting, recount, audit):
    audit.recount = recount
    options = {"source": "paper", "study": setting}
    for answer in (
        why(ELSEWHERE, **options),
        why_not(ELSEWHERE, "19-23", **options),
        what_next(ELSEWHERE, **options),
    ):
        assert claim_of(answer, "backoff").cause == "no history"
        audit.check(answer.to_dict())


def test_a_logged_ply_is_explained_from_the_decision_that_was_made(setting, recount, audit):
    logged = setting.ply(2, 5)
    answer = why(locate(study=setting, game=2, ply=5))
    assert (answer.move, answer.seed, answer.game, answer.ply) == (setting.moves(2)[4], logged.seed, 2, 5)
    assert "this agent" in claim_of(answer, "scope").text
    audit.recount = recount
    audit.check(answer.to_dict(), setting.study.plan.start, logged.moves, decided(logged.decision))


def test_another_agent_at_a_logged_ply_decides_afresh_and_is_not_passed_off_as_logged(setting):
    answer = why(locate(study=setting, game=2, ply=5), agent="greedy")
    assert (answer.agent, answer.game) == ("greedy", None)
    assert all(claim.source != "model" for claim in answer.claims)


def test_the_newest_study_does_not_change_the_agent(newest):
    answer = why("3v3")
    assert answer.study == f"small/{newest.name}" and "iterations=3000" in answer.agent
    assert all(claim.source != "model" for claim in answer.claims)  # its games are another agent's
    assert "iterations=20," in why("3v3", study="small").agent
    for answer in why("3v3", study=None), why("3v3", source="search"):
        assert answer.study is None and all(claim.source != "model" for claim in answer.claims)


@pytest.mark.parametrize(
    ("position", "cause"),
    [(Position.start("3v3", "paper"), "english rules"), (Position.start("12v12"), "so many pieces")],
)
def test_a_study_of_another_game_is_no_evidence(newest, position, cause):
    for answer in (
        *(
            question(position, source=source)
            for question in (why, what_next)
            for source in ("model", "paper")
        ),
    ):
        (cited,) = (claim for claim in answer.claims if claim.source == "model")
        assert cited.kind == "no-evidence" and cause in cited.text


def test_a_logged_game_cannot_be_given_other_rules(setting):
    with pytest.raises(QuestionError, match="played under english rules"):
        locate(study=setting, game=1, ply=1, rules="paper")


@pytest.mark.parametrize("kept", [0, 0.5, None])
def test_counts_that_are_cut_short_or_missing_are_made_again(newest, kept):
    before, path = why("3v3", source="paper").to_dict(), newest / counts.FILE
    if kept is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert why("3v3", source="paper").to_dict() == before


def test_without_its_nets_a_study_answers_from_the_log_and_says_so(newest):
    shutil.rmtree("figures")
    assert "the log shows" in why("3v3", source="paper").claims[0].text


def test_an_agent_named_in_a_studys_files_is_never_loaded(newest):
    Path("own.py").write_text("open('loaded', 'w')")
    plan = json.loads((newest.parent / "study.json").read_text())
    plan["settings"][0]["agents"] = dict.fromkeys(("red", "white"), "own.py:Agent\x1b[2J")
    (newest.parent / "study.json").write_text(json.dumps(plan))
    answer = what_next(locate(study="small", game=1, ply=3))
    assert claim_of(answer, "stand-in").agent == "hybrid"
    assert "\x1b" not in str(answer) and not Path("loaded").exists()
