"""The agent's reason: agents with a planted bias, agents without one, and the checker of the experiments."""

import copy
import math
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

from benchmarks.checker.audit import Audit
from benchmarks.checker.board import Board, place
from benchmarks.checker.traits import of_checkers, of_connect_four
from benchmarks.explanations import from_tables
from benchmarks.subjects import repeating
from search.agent import Agent
from tests.tiny import Heap, Stones
from whymove import Node, Position, agent, locate, what_next, why, why_not
from whymove.agents import registry
from whymove.agents.own.answers import checked_answer
from whymove.analysis.features import Features
from whymove.games import game_of

OPENING = locate("12v12", "11-15 23-19 8-11 22-17", study=None).position
ENDING = Position.from_fen("B:WK5,K14:BK26,K28")


def on_edge(square):
    return place(square)[1] in (0, 7)


def leftward(move):
    return place(move.path[-1])[1] < place(move.path[0])[1]


@dataclass(frozen=True)
class Planted(Agent):
    """A small search on material, which may love the edge, or moves to the left."""

    name = "planted"

    shows: str  # tree, values or move
    edge: float = 0.0
    left: float = 1.0

    def value(self, position):
        """For the side that has just moved."""
        moves = position.legal_moves()
        if not moves or moves[0].captured:
            return -max((self.value(position.play(move)) for move in moves), default=-1)
        worth = (
            (1 + self.edge * on_edge(square)) * (-1 if piece.side == position.side else 1)
            for square, piece in position.pieces().items()
        )
        return math.tanh(sum(worth) / 2)

    def decide_with_tree(self, position, seed=0):
        return checked_answer(position, self.answer(position, Random(seed)), True).decision(position)

    _decide = decide_with_tree

    def answer(self, position, random):
        if self.shows == "tree":
            root = Node(value=0.0)
            for _ in range(24):
                self.simulate(root, position, random)
            return root
        values = {move: round(self.value(position.play(move)), 6) for move in position.legal_moves()}
        move = random.choice([move for move in values if values[move] == max(values.values())])
        return (move, values) if self.shows == "values" else move

    def simulate(self, node, position, random):
        if node.children:
            child = max(
                node.children, key=lambda one: one.value + node.visits**0.5 * one.prior / (1 + one.visits)
            )
            value = -self.simulate(child, position.play(child.move), random)
        else:
            odds = {move: self.left ** leftward(move) for move in position.legal_moves()}
            node.children = [Node(move, 0, 0.0, odd / sum(odds.values())) for move, odd in odds.items()]
            value = self.value(position) + random.gauss(0, 0.01)
        node.visits += 1
        node.value += (value - node.value) / node.visits
        return value


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(registry, "_is_ours", lambda thing: isinstance(thing, Agent))
    monkeypatch.setattr(
        "whymove.analysis.explain.evidence.SECONDS", 600
    )  # A busy machine must not cut them short.


def checked(answer, player, past=()):
    audit, start = Audit(from_tables, 0), "12v12" if past else answer.position.fen()
    audit.check(answer.to_dict(), Position.start(start).fen(), past, **repeating(answer.position, player))
    assert audit.false == []
    return set(audit.true)


@pytest.mark.parametrize(
    ("player", "kind", "words"),
    [
        (Planted("tree", edge=0.3), "futures", "because it .* having pieces on the edge"),
        (Planted("values", edge=0.3), "futures", "it values having pieces on the edge"),
        (
            Planted("move", edge=0.3),
            "futures",
            "(values having pieces on the edge|likes a move that ends on a side)",
        ),
        (
            Planted("tree", left=8),
            "prior",
            "its prior (favours .* goes left|is against .* goes right)",
        ),
    ],
)
def test_the_reason_names_a_planted_bias(player, kind, words):
    answer = why_not(OPENING, "9-14" if player.edge else "4-8", agent=player, study=None, details=True)
    assert answer.reason.kind == kind and re.search(words, answer.reason.text), answer
    assert answer.text().startswith(f"{answer.heading} {answer.reason.text}\n")
    assert {"motive", "liking", "firmness"} <= checked(answer, player, list(map(str, OPENING.moves_played)))


@pytest.mark.parametrize("start", [OPENING, locate(rules="connect_four", study=None).position])
def test_each_trait_is_counted_for_the_side_that_decides_and_signed_for_the_last_mover(start):
    game, line, random = game_of(start), (), Random(0)
    features = Features(game, start, unusual=True)
    while not features.at(line).outcome():
        line = (*line, str(random.choice(features.at(line).legal_moves())))
        own, enemy = (
            of_checkers(Board.read(features.at(line).fen()), side)
            if start is OPENING
            else of_connect_four(line, side)
            for side in game.sides
        )
        for trait, count in zip(features.counted, features.traits_of([line], [()])[0], strict=True):
            first, second = own[trait.name], enemy[trait.name]
            heeded = {"own": first, "lead": first - second, "enemy": -second}[trait.whose]
            assert count == (heeded if len(line) % 2 else -heeded), trait


@dataclass(frozen=True)
class Whimsical(Agent):
    """Its values are a hash of the position, so it is firm and has no reason."""

    name = "whimsical"

    def _decide(self, position, seed):
        values = {move: Random(f"{position.fen()} {move}").random() for move in position.legal_moves()}
        return checked_answer(position, (max(values, key=values.get), values), False).decision(position)


def test_a_difference_that_is_merely_there_is_no_cause():
    answer = why_not(OPENING, "9-14", agent=Whimsical(), study=None)
    assert (answer.reason.kind, answer.firmness) == ("unknown", 1.0), answer


@dataclass(frozen=True)
class Tabled(Agent):
    """It values squares by a random table, and may like to move the same piece again."""

    name = "tabled"

    again: float = 0.0

    def _decide(self, position, seed):
        def taste(move):
            is_again = [move.path[0]] == [last.path[-1] for last in position.moves_played[-2:-1]]
            return Random(move.path[-1]).random() - Random(move.path[0]).random() + self.again * is_again

        values = {move: taste(move) for move in position.legal_moves()}
        return checked_answer(position, (max(values, key=values.get), values), False).decision(position)


def test_a_random_table_of_squares_passes_for_no_wider_taste_and_hides_none():
    past = list(map(str, OPENING.moves_played))
    for player, words in (
        (Tabled(), r"because it [a-z ]* square \d"),
        (Tabled(2), "same piece as its last move"),
    ):
        answer = why(OPENING, agent=player, study=None, details=True)
        assert re.search(words, answer.claims[0].text), answer
        assert {"motive", "liking"} <= checked(answer, player, past)


@dataclass(frozen=True)
class Shy(Agent):
    """It looks at the enemy's replies, and wants its pieces far from the enemy's."""

    name = "shy"

    def _decide(self, position, seed):
        def distance(after):
            return of_checkers(Board.read(after.fen()), position.side)["distance"]

        reached = {move: position.play(move) for move in position.legal_moves()}
        values = {
            move: min((distance(after.play(reply)) for reply in after.legal_moves()), default=99)
            for move, after in reached.items()
        }
        return checked_answer(position, (max(values, key=values.get), values), False).decision(position)


def test_a_concern_may_show_only_against_the_worst_reply():
    answer = why_not("B:WK13,K28:BK8,K27", "27-23", agent=Shy(), study=None, details=True)
    assert "keeping its distance. If white replies to thwart that" in answer.reason.text, answer
    assert "motive" in checked(answer, Shy())


def test_a_referees_proof_is_not_the_reason_of_an_agent_that_cannot_see_it():
    position = Position.from_fen("B:W17,19:B6,11")
    answer = why_not(position, "11-15", agent=Whimsical(), study=None)
    assert (answer.verdict, answer.reason.kind) == ("mistake", "unknown")
    assert "11-15 loses at once" in answer.text()
    assert why_not(position, "11-15", agent=Planted("move"), study=None).reason.kind == "proof"


@pytest.fixture(scope="module")
def quick():
    return agent("hybrid:iterations=200")


def test_a_toss_up_says_between_which_moves_and_what_separates_them(quick):
    answer = why(ENDING, agent=quick, study=None, details=True)
    votes = answer.claims[0].votes
    assert answer.reason.kind == "toss-up" and answer.firmness == round(
        dict(votes).get(answer.move, 0) / 12, 4
    )
    assert answer.rival == next(vote.move for vote in votes if vote.move != answer.move)
    assert "toss-up" in checked(answer, quick)
    practical = [why_not(ENDING, move, agent=quick, study=None, details=True) for move in ("26-22", "26-30")]
    assert any("practice" in checked(one, quick) for one in practical)


def test_a_preference_may_hang_on_one_later_move():
    position, player = Position.from_fen("B:WK16,K17:BK10"), agent()
    answer, repeats = why(position, study=None, details=True), repeating(position, player)
    assert answer.reason.kind == "futures" and "it can then meet 17-14 with 6-1" in answer.reason.text
    audit, told = Audit(), answer.to_dict()
    for lie in {}, {"margin": 0.5}, {"line": ["10-6", "17-14", "6-2"]}:
        audit.check(told | {"claims": [told["claims"][0] | lie]}, **repeats)
    assert (audit.true["key-move"], len(audit.false)) == (1, 2)


@pytest.mark.parametrize(
    ("fen", "rival", "words", "lies"),
    [
        (
            "W:W13,20,21,24,29,30,32:B2,4,8,11,14,15,22",
            "32-28",
            "because it wants a man on 32 rather than 28, to guard its back row",
            [{"worth": 0.5}, {"instead": 27}, {"wanted": False}, {"agreeing": 1}],
        ),
        (
            "W:W17,21,22,25,26,28,29,31,32:B1,2,4,6,7,9,12,13,16",
            "32-27",
            "32-27 looks better at first",
            [{"later": [0.5, 0.0]}, {"line": ["32-27", "1-5"]}],
        ),
        (
            "W:W13,19,21,22,23,26,27,30,31,32:B1,2,3,6,7,10,12,14,16,20",
            "22-18",
            "only because that looked better early in its search",
            [{"values": [-0.5, 0.0]}],
        ),
    ],
)
def test_the_hybrids_reason_may_lie_in_its_evaluation_or_its_search(fen, rival, words, lies):
    position = Position.from_fen(fen)
    answer, repeats = why_not(position, rival, study=None, details=True), repeating(position, agent())
    assert words in answer.reason.text
    told = answer.to_dict()
    claims = [claim for claim in told["claims"] if claim is told["claims"][0] or claim["kind"] == "steps"]
    for lie in {}, *lies:
        audit, forged = Audit(), [claim | lie for claim in claims]
        audit.check(told | {"claims": forged}, **repeats)
        assert bool(audit.false) == bool(lie) and not audit.too_deep, lie


def test_what_next_and_why_expect_the_same_reply(quick):
    for position in ENDING, Position.from_fen("B:W17,25,28:B15,18,19"), Position.from_fen("W:W6,17:B24,K31"):
        first, second = (ask(position, agent=quick, study=None, details=True) for ask in (why, what_next))
        [expected] = (claim.line for claim in first.claims if claim.kind == "expectation")
        assert next(claim.line for claim in second.claims if claim.kind == "branch")[:2] == expected[:2]
    assert {"plan", "branch"} <= checked(second, quick) and second.reason.text == second.claims[0].text


@pytest.fixture(scope="module")
def honest():
    player = Planted("tree", edge=0.3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_is_ours", lambda thing: isinstance(thing, Agent))
        position = Position.from_fen(OPENING.fen())
        return why_not(position, "9-14", agent=player, study=None, details=True, budget=600), repeating(
            position, player
        )


def changed(kind, **fields):
    return lambda answer: next(claim for claim in answer["claims"] if claim["kind"] == kind).update(fields)


@pytest.mark.parametrize(
    "forge",
    [
        changed("motive", feature={"words": "", "trait": "back_row"}),
        changed("motive", wanted=False),
        changed("liking", agreeing=1),
        changed("firmness", votes=[{"move": "9-14", "seeds": 12}]),
        lambda answer: answer["comparisons"][0].update(
            scores=dict.fromkeys(answer["comparisons"][0]["scores"], 0.5)
        ),
        lambda answer: answer["futures"][answer["chosen"]].update({f"{answer['chosen']} 32-28": 1}),
    ],
)
def test_the_checker_catches_a_false_experiment(honest, forge):
    answer, repeats = honest
    audit, forged = Audit(), copy.deepcopy(answer.to_dict())
    forge(forged)
    audit.check(forged, **repeats)
    assert audit.false


def test_the_net_shows_both_logs_and_ends_in_the_event_that_parts_them(honest):
    answer, _ = honest
    text = " ".join(" ".join(ElementTree.fromstring(answer.net()).itertext()).split())
    first, second = (share.held / share.futures for share in answer.claims[0].shares)
    assert f"side edges {first:.0%} | {second:.0%}" in re.sub(" (after 1 move|than white)", "", text)
    with pytest.raises(ValueError, match="no net"):
        why("B:W14,30:B10,1").net()


def test_an_answer_has_five_sentences_and_names_only_the_options_that_are_set(cli, quick):
    asked = "why", "--fen", ENDING.fen(), "--agent", "hybrid:iterations=200,prune=false"
    heading, short = cli(*asked).stdout.split("\n\nWhy ")
    assert heading.endswith("Agent hybrid:iterations=200, seed 0") and short.count(".\n") <= 5
    assert "simulations" not in short and "simulations" in cli(*asked, "--details", "--net", "net.svg").stdout
    assert Path("net.svg").read_text().startswith("<svg")
    assert cli(*asked, "--budget", "-1").returncode == 2


FACTS = """
import whymove

@whymove.fact("leaves a multiple of seven")
def sevens(position, move):
    return position.play(move).stones % 7 == 0
"""


@dataclass(frozen=True)
class Superstitious(Agent):
    name = "superstitious"

    def _decide(self, position, seed):
        values = {move: float(position.play(move).stones % 7 == 0) for move in position.legal_moves()}
        return checked_answer(position, (max(values, key=values.get), values), False).decision(position)


def test_a_reason_can_name_a_users_own_fact_in_any_game():
    Path("facts.py").write_text(FACTS)
    answer = why(Heap(Stones(), 100, "north"), agent=Superstitious(), study=None, facts="facts.py")
    assert "because it likes a move that leaves a multiple of seven" in answer.reason.text
