import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whymove
from whymove.agents.evolved.agents import EXAMPLES
from whymove.experiments.evolve.constraints import EXAMPLE, constraints_toml, read_constraints

FSM = (EXAMPLES / "fsm.json").read_text()
UTILITY = '{"format": 1, "kind": "utility", "weights": {"wins_piece": 2.5}}'
ROW = next(line for line in FSM.splitlines() if '"enemy"' in line)


def constraints_of(text):
    Path("mine.toml").write_text(text)
    return read_constraints("mine.toml")


def agent_of(kind, content):
    Path("mine.json").write_bytes(content if isinstance(content, bytes) else content.encode())
    return whymove.agent(kind, file="mine.json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("score = [0.8, 0.7]", "score has min 0.8 above max 0.7"),
        (
            "require = ['calm -> bold']\nforbid = ['calm -> bold']",
            "calm -> bold is in both require and forbid",
        ),
        ("states = ['a']\nforbid = ['a -> a']", "forbid leaves a no next state"),
        ("states = ['a', 'b']\nforbid = ['a -> b']\nrequire = ['b -> a']", "no way to b"),
        ("level = 1\nbait = {min = 0.2}", "bait needs level 2"),
        ("level = 2\nmisled = {min = 0.2}", "misled needs level 3"),
        (
            "score = {max = 0.5}\nwins = {min = 0.6}",
            "wins of at least 60% make more than a score of at most 50%",
        ),
        ("score = {min = 0.9}\nwins = {max = 0.5}", "even if all other games are drawn"),
        ("score = {min = 1}", "must be beatable"),
        ("bait = {min = 0.2}\nuse.bait = {max = 0}", "use.bait is never"),
        ("[use]\nwait = {min = 0.6}\napproach = {min = 0.6}", "add up to 120%"),
    ],
)
def test_contradictions_are_named_before_anything_is_played_or_written(text, cause, cli):
    Path("mine.toml").write_text(text)
    ran = cli("evolve", "fsm", "mine.toml")
    assert ran.returncode == 2 and "contradict each other" in ran.stderr and cause in ran.stderr
    assert not Path("logs").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scor = [0.7, 0.8]", "did you mean score?"),
        ("score = 0.75", "give a range"),
        ("score = [70, 80]", 'write 0.7 or "70%"'),
        ("score = {min = true}", "score.min: should be a valid number"),
        ("score = {min = nan}", "score.min"),
        ("score = {low = 0.1}", "score takes no option 'low'"),
        ("forbid = ['calm -> angry']", "no state 'angry'"),
        ("forbid = ['calm']", "write a transition as"),
        ("states = ['<b>']", "a state's name"),
        ("states = ['a', 'A']", "a is listed twice"),
        ("use.dance = [0, 1]", "'dance' is not one of capture"),
    ],
)
def test_bad_constraints_are_refused_with_their_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        constraints_of(text)


def test_constraints_may_be_typed_in_other_ways():
    typed = constraints_of('Score = ["70%", "80 %"]\nbait.min = 0.2\nforbid = "Bold->Calm"')
    assert typed.soft_constraints() == read_constraints(EXAMPLE).soft_constraints()
    full = constraints_of("require = ['calm -> wary']\n[use]\nWait = {max = 0.5}")
    assert constraints_of(constraints_toml(full)).soft_constraints() == full.soft_constraints()


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("fsm", UTILITY, "its kind is 'utility', not fsm"),
        ("fsm", FSM.replace('"format": 1', '"format": 2'), "it has format 2"),
        ("fsm", FSM.replace(ROW, ""), "0 rows for state calm, enemy capture, belief attack"),
        ("fsm", FSM.replace(ROW, ROW * 2), "2 rows for state calm"),
        ("fsm", FSM.replace('"next": "calm"', '"next": "lost"'), "names the state 'lost'"),
        ("fsm", FSM.replace('"lure", ', "", 1), "fallback lacks lure"),
        ("fsm", FSM.replace('"enemy": "crown"', '"enemy": "x"'), "table.enemy in entry 3: 'x' is not one of"),
        ("utility", UTILITY.replace("2.5", "NaN"), "weights.wins_piece"),
        ("utility", UTILITY.replace("2.5", "1e9"), "less than or equal to 1000"),
        ("utility", UTILITY.replace("2.5", '2.5, "wins_piece": 1'), "wins_piece is listed twice"),
        ("utility", UTILITY.replace("wins_piece", "luck"), "'luck' is not one of"),
        ("utility", "[" * 50_000, "(nested too deeply|Expecting value)"),
        ("utility", " " * 200_000, "at most 100,000 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_agent_file_is_refused_with_its_cause(kind, content, cause):
    with pytest.raises(ValueError, match=f"mine.json: .*{cause}"):
        agent_of(kind, content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_agent_file_survives_an_editor(encoding):
    edited = FSM.replace("\n", "\r\n").replace("calm", "Calm").encode(encoding)
    assert agent_of("fsm", edited).saved.to_json() == FSM


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just("calm"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["min", "trades", "state"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=25)
@given(st.data(), VALUES)
def test_a_damaged_file_is_refused_or_plays(tmp_path_factory, data, value):
    saved, path = (
        json.loads(data.draw(st.sampled_from([FSM, UTILITY]))),
        tmp_path_factory.mktemp("a") / "a.json",
    )
    path.write_text(json.dumps(saved | {data.draw(st.sampled_from(list(saved))): value}))
    try:
        player = whymove.agent(saved["kind"], file=path)
    except ValueError as error:
        assert "\n" not in str(error)
    else:
        assert player.decide(whymove.Position.start()).move in whymove.Position.start().legal_moves()
