import json
import os
import re
import signal
import socket
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Barrier, Event, Semaphore

import httpx
import pandas as pd
import pytest

import whymove
from mining.discovery import MINERS
from search.simple import RandomAgent
from whymove.games.checkers.views import VIEWS
from whymove.runs.play import play_game
from whymove.web import bodies, guard, trials

TRAP = "B:W17,19:B6,11"
QUICK = "hybrid:iterations=50"


def post(client, path, **body):
    reply = client.post(f"api/{path}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def refusal(client, path, **body):
    reply = client.post(f"api/{path}", json=body)
    assert 400 <= reply.status_code < 500, reply.text
    return reply.json()["error"]


def texts(answer):
    return [claim["text"] for claim in answer["claims"]]


@pytest.mark.parametrize(
    ("question", "move", "function"),
    [
        ("why", None, whymove.why),
        ("why-not", "12-16", whymove.why_not),
        ("what-next", None, whymove.what_next),
    ],
)
def test_answers_are_those_of_the_library(client, question, move, function):
    moves = ["11-15", "32-28"]
    answer = post(client, "ask", moves=moves, question=question, move=move or "", agent=QUICK, study="sample")
    at = whymove.locate(moves=moves, study="sample")
    expected = function(at, *filter(None, [move]), agent=QUICK, seed=answer["seed"], details=True).to_dict()
    assert (texts(answer), answer["verdict"]) == (texts(expected), expected["verdict"])
    assert [[step["text"] for step in claim["steps"]] for claim in answer["claims"]] == [
        claim.get("line", []) for claim in expected["claims"]
    ]


def test_a_logged_decision_is_explained_only_while_the_moves_are_those_logged(client):
    moves = post(client, "logged", study="sample", game=2)["moves"]
    logged = post(client, "ask", moves=moves[:4], study="sample", game=2, quick=True)
    untested = whymove.why(whymove.locate(study="sample", game=2, ply=5), budget=0)
    assert texts(logged) == [claim.text for claim in untested.claims if claim.kind != "unknown"]
    assert (logged["game"], logged["ply"], logged["move"]) == (2, 5, moves[4])
    other = next(str(move) for move in whymove.Position.start().legal_moves() if str(move) != moves[0])
    assert post(client, "ask", moves=[other], study="sample", game=2, quick=True)["game"] is None


def test_a_study_is_not_asked_about_another_game(client):
    pytest.importorskip("pyspiel")
    line = {"rules": "connect_four"}
    for path, body in [
        ("ask", {"study": "sample", **line}),
        ("prediction", {"study": "sample", "line": line}),
        ("place", {"model": {"study": "sample"}, "line": line, "ply": 0}),
    ]:
        assert "study sample is of" in refusal(client, path, **body)


def test_a_logged_game_has_its_result(client, sample):
    games, _ = whymove.read_pdn(sample / "games.pdn")
    assert [post(client, "logged", study="sample", game=game.number)["result"] for game in games] == [
        game.result for game in games
    ]


def test_every_offered_agent_plays_as_in_the_game_runner(client):
    start = whymove.Position.start("B:WK30,K32:BK1,K3")
    for name in (entry["name"] for entry in post(client, "site")["games"][0]["agents"]):
        spec = name + (":iterations=20" if hasattr(whymove.agent(name), "iterations") else "")
        game = play_game(start, whymove.agent(spec), whymove.agent("random"), seed=7)
        moves = [str(turn.decision.move) for turn in game.turns]
        for ply in 0, 2, 4:
            asked = {"fen": start.fen(), "moves": moves[:ply], "agent": spec, "seed": 7}
            assert post(client, "move", **asked)["move"] == moves[ply], spec
        assert post(client, "ask", **asked, quick=True)["move"] == moves[ply], spec


@pytest.mark.parametrize(
    ("fen", "move", "loses", "proven"),
    [
        (TRAP, "6-10", "nothing", True),
        (TRAP, "11-15", "result", True),
        ("B:W17,19,21,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,9,10,11,12,15", "12-16", "much", False),
        ("12v12", "11-15", "nothing", False),
    ],
)
def test_candidates_say_what_they_lose_and_whether_that_is_proven(client, fen, move, loses, proven):
    candidates = {
        entry["text"]: entry for entry in post(client, "ask", fen=fen, agent=QUICK, quick=True)["candidates"]
    }
    assert set(candidates) == set(map(str, whymove.Position.start(fen).legal_moves()))
    assert (candidates[move]["loses"], candidates[move]["proven"]) == (loses if proven else "pending", proven)
    assert post(client, "verdicts", fen=fen)[move]["loses"] == loses


def test_what_a_move_loses_is_the_same_when_the_model_alone_is_asked(client):
    asked = {"fen": TRAP, "agent": QUICK, "study": "sample"}
    alone = post(client, "ask", **asked, source="model")
    assert alone["candidates"] == post(client, "ask", **asked)["candidates"]
    assert texts(alone) == texts(whymove.why(TRAP, source="model", study="sample").to_dict())


def test_the_graph_has_the_turning_points_of_review(client, data):
    (game,) = post(client, "paste", text=(data / "episode.pdn").read_text())["games"]
    graded = post(client, "review", fen=game["fen"], rules=game["rules"], moves=game["moves"])["moves"]
    (expected,) = whymove.review_games(data / "episode.pdn").games
    assert [move["note"] for move in graded] == [move.note for move in expected.moves]
    assert (
        [move["ply"] for move in graded if move["mistake"]] == [m.ply for m in expected.turning_points] != []
    )


def test_a_game_is_played_as_far_as_it_is_legal(client):
    found = post(client, "frames", moves=["11-15", "11-15"])
    assert (len(found["frames"]), "no piece on 11" in found["problem"]) == (2, True)


@pytest.mark.parametrize(
    "text",
    [TRAP, f" {TRAP.lower()}.\r\n", f'[FEN "{TRAP}"]', f'"{TRAP}"', f"\ufeff{TRAP}", "B: W17, 19: B6, 11"],
)
def test_a_fen_is_read_as_people_paste_it(client, text):
    assert [game["fen"] for game in post(client, "paste", text=text)["games"]] == [TRAP]


def test_a_bad_game_is_named_and_the_rest_are_offered(client):
    found = post(client, "paste", text='[Event "a"]\n1. 11-15 *\n\n[Event "b"]\n1. 11-17 *\n')
    assert [game["moves"] for game in found["games"]] == [["11-15"]]
    assert found["problems"][0].startswith("game 2 'b'")


def test_coverage_is_the_share_of_the_log_that_is_drawn(client, sample):
    log = pd.read_csv(sample / "red.csv")
    traces = log.groupby("case:concept:name")["concept:name"].agg(list)
    steps = Counter(step for trace in traces for step in pairwise([None, *trace, None]))
    for activities, paths in (5, 1), (30, 80):
        model = post(client, "model", study="sample", view="paper", activities=activities, paths=paths)
        boxes = model["boxes"]
        arrows = re.findall(r'<g id="(\w+)&#45;(\w+)" class="edge"', model["svg"])
        assert (len(boxes), len(arrows)) == (activities, model["paths"][1])
        assert model["coverage"] == {
            "events": pytest.approx(log["concept:name"].isin(boxes.values()).mean()),
            "steps": pytest.approx(sum(steps[boxes.get(a), boxes.get(b)] for a, b in arrows) / steps.total()),
        }


def test_a_logged_game_has_its_place_in_every_view_and_miner(client):
    line = {"moves": post(client, "logged", study="sample", game=1)["moves"]}
    for view, miner in [(view, "directly-follows") for view in VIEWS] + [
        ("milestones", name) for name in MINERS
    ]:
        sliders = {"study": "sample", "view": view, "miner": miner, "activities": 50, "paths": 100}
        boxes = post(client, "model", **sliders)["boxes"]
        place = post(client, "place", model=sliders, line=line, ply=len(line["moves"]))
        lit = {boxes[node] for node in place["nodes"]["current"] if node in boxes}
        assert lit == {place["activity"]} & set(boxes.values()), (view, miner)
        if view == "milestones" and miner in ("directly-follows", "inductive"):
            assert place["fits"] and place["activity"] in ("win", "draw", "loss") and lit


def test_an_activity_has_the_studys_rule_and_true_examples(client, sample):
    notes = json.loads((sample / "derived" / "rules.json").read_text())["figures"]["notes"]["red"]["intent"]
    for activity, rules in notes.items():
        found = post(client, "activity", study="sample", view="intent", activity=activity)
        assert rules[0].partition(". ")[0] in [rule["text"].partition(". ")[0] for rule in found["rules"]]
    for example in post(client, "activity", study="sample", view="intent", activity="capture")["examples"]:
        moves = whymove.open_study("sample").setting().moves(example["game"])
        assert "x" in (move := example["arrows"][0]["text"]) and moves[example["ply"] - 1] == move


def test_the_human_study_records_each_choice_once_and_survives_a_restart(client, start, sample):
    trial = post(client, "trial/start", study="sample", participant="=cmd()", side="red")
    game, advised = {"study": "sample", "id": trial["id"]}, trial["advice"]["move"]
    assert {claim["source"] for claim in trial["advice"]["claims"]} == {"model"}
    assert advised == whymove.why("3v3", source="model", study="sample").move
    assert "red is to move" in refusal(client, "trial/step", **game, action="reply")
    other = next(move["text"] for move in trial["frame"]["legal"] if move["text"] != advised)
    for _ in range(2):
        assert post(client, "trial/step", **game, action="move", move=other)["ply"] == 1

    client = start()
    advised = post(client, "trial/step", **game, action="reply", ply=1)["advice"]["move"]
    post(client, "trial/step", **game, action="move", move=advised, ply=2)
    unplayed = post(client, "trial/start", study="sample", participant="P")["id"]  # so it does not count
    post(client, "trial/step", study="sample", id=unplayed, action="resign")
    assert "a name" in refusal(client, "trial/start", study="sample", participant=" ")
    left = post(client, "trial/start", study="sample", participant="P")["id"]
    post(client, "trial/step", study="sample", id=left, action="move", move=other)
    post(client, "trial/step", **game, action="resign", ply=2)  # from a window that is a move behind
    games = pd.read_csv(sample / "human" / "games.csv").set_index("game")
    assert games.loc[trial["id"], ["participant", "result", "advised", "followed"]].tolist() == [
        "'=cmd()",
        "loss",
        2,
        1,
    ]
    results = post(client, "trial/results", study="sample")
    assert [results[name] for name in ("loss", "unfinished", "advised", "followed")] == [1, 1, 2, 1]


def test_a_human_game_of_format_1_keeps_the_papers_advice_and_is_left_out_of_the_rates(client, sample):
    trial = post(client, "trial/start", study="sample", participant="P")
    assert trial["advice"]["claims"][0]["kind"] == "chances"
    game, path = {"study": "sample", "id": trial["id"]}, sample / "human" / "games" / f"{trial['id']}.json"
    stored = json.loads(path.read_text()) | {"format": 1}
    del stored["source"]
    path.write_text(json.dumps(stored))
    assert post(client, "trial/step", **game)["advice"]["claims"][0]["kind"] == "advice"
    post(client, "trial/step", **game, action="move", move="11-15")
    post(client, "trial/step", **game, action="resign")
    results = post(client, "trial/results", study="sample")
    assert (results["left_out"], results["loss"], results["rates"]) == (1, 0, None)
    assert pd.read_csv(sample / "human" / "games.csv")["source"].tolist() == ["paper"]


def test_of_two_windows_moves_one_is_played_and_the_other_is_told(client, start, sample, monkeypatch):
    game = {"study": "sample", "id": post(client, "trial/start", study="sample", participant="P")["id"]}
    both, play = Barrier(2), trials._play
    monkeypatch.setattr(trials, "_play", lambda *arguments: (play(*arguments), both.wait(60)))
    with ThreadPoolExecutor(2) as threads:
        sent = {
            move: threads.submit(post, server, "trial/step", **game, action="move", move=move)
            for server, move in [(client, "11-15"), (start(), "11-16")]
        }
    (played,) = (move for move, reply in sent.items() if not reply.result().get("late"))
    assert {reply.result()["frame"]["last"]["text"] for reply in sent.values()} == {played}
    assert json.loads((sample / "human" / "games" / f"{game['id']}.json").read_text())["moves"] == [played]


def test_the_human_log_catches_up_once_a_damaged_game_is_moved_away(client, sample):
    game = {"study": "sample", "id": post(client, "trial/start", study="sample", participant="P")["id"]}
    post(client, "trial/step", **game, action="move", move="11-15")
    (sample / "human" / "games" / "._copied.json").write_bytes(b"\0\5")  # as macOS leaves them
    (damaged := sample / "human" / "games" / "0.json").write_text("{")
    assert post(client, "trial/step", **game, action="resign")["ending"] == "resigned"
    assert "0.json is damaged" in refusal(client, "trial/results", study="sample")
    damaged.unlink()
    assert post(client, "trial/results", study="sample")["loss"] == 1
    assert pd.read_csv(sample / "human" / "games.csv")["game"].tolist() == [game["id"]]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "example.com"}, 403),
        ({"Host": "127.0.0.1.example.com"}, 403),
        ({"Host": "example.com", "Origin": "http://example.com"}, 403),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_the_page_itself_is_answered(start, headers, status):
    assert start().post("api/frames", json={}, headers=headers).status_code == status


def test_requests_past_the_limits_are_refused(client):
    assert "2 MB" in refusal(client, "paste", text="x" * guard.MAX_BODY_BYTES)
    assert client.post("api/paste", content=iter([b"{}"])).status_code == 411
    nested = client.post("api/ask", content="[" * 100_000, headers={"Content-Type": "application/json"})
    assert nested.status_code in (400, 422)
    assert "2000" in refusal(client, "review", moves=["11-15"] * (bodies.MAX_PLIES + 1))
    assert "activities" in refusal(client, "model", study="sample", activities=bodies.MOST_ACTIVITIES + 1)
    for spec in (
        "uct:iterations=300001",
        "hybrid:minimax_depth=7",
        "hybrid:iterations=300000,minimax_depth=4",
        "alphabeta:depth=16",
        "alphabeta:depth=40,nodes=1000000000",
    ):
        assert "start the server with --agent" in refusal(client, "move", agent=spec)
    post(client, "move", agent="alphabeta:depth=40,nodes=1000")


def test_long_searches_hold_up_nothing_until_there_are_too_many(client, monkeypatch):
    searching, finish, decide = Semaphore(0), Event(), RandomAgent._decide

    def slowly(*arguments):
        searching.release()
        finish.wait(60)
        return decide(*arguments)

    monkeypatch.setattr(RandomAgent, "_decide", slowly)
    with ThreadPoolExecutor(guard.MAX_AT_WORK) as threads:
        searches = []
        for seed in range(guard.MAX_AT_WORK):
            if seed == guard.MAX_AT_WORK - 1:
                assert post(client, "ask", agent=QUICK)["claims"]
            searches.append(threads.submit(post, client, "move", agent="random", seed=seed + 1000))
            assert searching.acquire(timeout=60)
        statuses = client.post("api/site", json={}).status_code, client.get("").status_code
        finish.set()
    assert statuses == (429, 200)
    assert all(search.result()["move"] for search in searches)


def test_own_agents_are_offered_only_if_given_at_the_start(start, tmp_path):
    (tmp_path / "mine.py").write_text(
        "open('ran', 'w').close()\n"
        "class Last:\n    def decide(self, position, seed=0):\n        return position.legal_moves()[-1]\n"
    )
    client = start()
    for spec in "mine.py:Last", "mine:Last", "saved.json", "rules:file=saved.json":
        assert "command line" in refusal(client, "move", agent=spec)
    assert not (tmp_path / "ran").exists()

    client = start(agents=["mine.py:Last", "uct:iterations=400000"])
    assert [agent["name"] for agent in post(client, "site")["games"][0]["agents"][:2]] == [
        "mine.py:Last",
        "uct:iterations=400000",
    ]
    assert post(client, "move", agent="mine.py:Last")["move"] == "12-16"
    assert post(client, "ask", agent="mine.py:Last", quick=True)["move"] == "12-16"
    assert "command line" in refusal(client, "move", agent="mine.py:Last:depth=3")


def test_no_file_outside_the_studys_folders_is_read(client, sample, tmp_path, data):
    outside = tmp_path / "outside"
    (tmp_path / "logs" / "sample").rename(outside)
    for name in str(outside), "../outside", "outside", "./outside":
        assert "no study" in refusal(client, "logged", study=name, game=1)
    for path in "%2e%2e/app.py", "shared/%2e%2e/page.py", "%2f" + str(outside / "study.json"):
        assert client.get(path).status_code == 404
    outside.rename(sample.parent)
    assert "id" in refusal(client, "trial/step", study="sample", id="../../derived/rules")

    outside.mkdir()
    (sample / "human").symlink_to(outside)
    assert "leads out" in refusal(client, "trial/start", study="sample", participant="P")
    (sample / "human").unlink()
    (sample / "moves.csv").rename(outside / "moves.csv")
    (sample / "moves.csv").symlink_to(outside / "moves.csv")
    assert "leads out" in refusal(client, "logged", study="sample", game=1)
    (outside / "moves.csv").replace(sample / "moves.csv")

    stored = json.loads((sample.parent / "study.json").read_text())
    stored["settings"][0]["agents"] = dict.fromkeys(["red", "white"], f"rules:file={data / 'perft.csv'}")
    (sample.parent / "study.json").write_text(json.dumps(stored))
    assert post(client, "ask", study="sample", game=1)["game"] == 1  # reading that file would have failed
    assert "--agent" in refusal(client, "trial/start", study="sample", participant="P")

    stored["settings"][0]["name"] = "../../outside"
    (sample.parent / "study.json").write_text(json.dumps(stored))
    sample.replace(outside)
    assert "damaged" in refusal(client, "logged", study="sample", game=1)


def test_a_damaged_study_hides_no_other(client, tmp_path):
    (tmp_path / "logs" / "broken").mkdir()
    (tmp_path / "logs" / "broken" / "study.json").write_text("{")
    assert [study["name"] for study in post(client, "site")["studies"]] == ["sample/i20-s30-m3"]


def test_serve_needs_no_graphviz_and_stops_on_ctrl_c_even_in_a_search(command, sample):
    endless = "alphabeta:depth=60"
    options = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
        "env": os.environ | {"PATH": ""},
    }
    with subprocess.Popen([*command, "serve", "--port", "0", "--agent", endless], **options) as server:
        try:
            address = server.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:[0-9]+/", address)
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert "<svg" in post(client, "model", study="sample")["svg"]
                assert "default-src 'self'" in client.get("").headers["content-security-policy"]
                with pytest.raises(httpx.ReadTimeout):
                    client.post("api/move", json={"fen": "12v12", "agent": endless}, timeout=0.5)
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()


def test_serve_names_what_is_wrong_at_the_start(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for options, cause in (
            (["--port", port], "in use"),
            (["--study", "x"], "no study"),
            (["--agent", "x"], "unknown"),
            (["--rules", "x"], "unknown rules"),
        ):
            done = cli("serve", *options)
            assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_request_about_another_game_runs_no_file_and_keeps_within_its_limits(client, start, tmp_path):
    pytest.importorskip("pyspiel")
    (tmp_path / "game.py").write_text("open('ran', 'w').close()")
    assert "--rules" in refusal(client, "ask", rules="game.py") and not (tmp_path / "ran").exists()
    four = {"rules": "connect_four"}
    assert "30,000 at most" in refusal(client, "move", **four, agent="uct:iterations=30001")
    assert "only games of checkers" in refusal(client, "review", **four)
    for text, cause in ("4 9", "9 is illegal"), ('[Rules "hex"] a1 *', "no game can be read; game 1"):
        assert post(client, "paste", **four, text=text)["problems"][0].startswith(cause)
    assert "two settings" in refusal(client, "differences", study="sample", other="sample")
    with pytest.raises(ValueError, match="study sample is of english, not of connect_four"):
        start(study="sample", **four)
