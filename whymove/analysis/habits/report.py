"""Habits and differences as documents."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mining.behaviour.machines import Stage
from mining.behaviour.miner import FEWEST_GAMES
from mining.behaviour.modes import InPlace
from whymove.analysis.habits.findings import Finding, rate
from whymove.analysis.habits.games import Example, PlayerGames
from whymove.common.ledger import save_files
from whymove.common.wording import counted, listed
from whymove.games import Arrow
from whymove.report import (
    Block,
    Board,
    Bullets,
    Diagram,
    Folded,
    Gallery,
    PageOnly,
    Report,
    Section,
    TerminalOnly,
)
from whymove.report.settings import setting_in

if TYPE_CHECKING:
    from whymove.analysis.habits.diff import Diff
    from whymove.analysis.habits.habits import Habits

_SHOWN = 5  # findings of each kind; the page folds the others away
_FEW_GAMES = 40

METHOD = (
    "Good play is what any sound player does, such as not giving pieces away; a habit is a liking beyond that. "
    "A chance is a position in which some legal moves are of that kind and some are not. "
    "Each finding was made in two thirds of the games, and confirmed in the others."
)


def habits_report(found: Habits) -> Report:
    from mining.behaviour.picture import behaviour_svg

    games, title = found.games, f"The habits of {found.games.name}"
    expected = "The expected count is what good play and the stronger habits predict."
    spots = f"Weak spots. A {games.judged.noun} is a move that {games.judged.meaning}."
    headlines = {"How it plays": str(found.habits[0])} if found.habits else {}
    if fails := failing(found.weak_spots, *games.blunders, games.judged.meaning):
        headlines["Where it fails"] = fails
    headlines["How much this explains" if found.habits else "How it plays"] = " ".join(
        [_explained(found), *(_modes(found.places) if found.places else ())]
    )
    return Report(
        title,
        [*_summary(found), *_too_few(games), *games.notes],
        [
            Section("Habits", [*_findings(found.habits, "Habits, the strongest first:")]),
            Section("Weak spots", [*_findings(found.weak_spots, spots)]),
            Section(
                "The model",
                [
                    PageOnly(
                        lambda: [
                            Diagram(behaviour_svg(found.model.net, title), name="behaviour"),
                            Bullets(list(map(str, found.good_play)), "Good play:" if found.good_play else ""),
                        ]
                    )
                ],
            ),
            Section("How to read this", [f"{METHOD} {expected}"] if found.habits else []),
        ],
        found.command,
        f"{_introduced(games)}: {counted(found.decisions, 'choice')} in {_size(games)}.",
        headlines=_with_note(headlines, [*_too_few(games), *games.notes]),
        exhibit=[
            PageOnly(
                lambda: (
                    exhibit(found.habits, "Its strongest habit")
                    or exhibit(found.weak_spots, "Where it fails")
                    or exhibit(found.good_play, "Good play")
                    or _any_move(games)
                )
            )
        ],
    )


def _introduced(games: PlayerGames) -> str:
    return f"{games.name} ({words})" if (words := setting_in(games.name)) else games.name


def _size(games: PlayerGames) -> str:
    repeats = games.count - games.different
    return counted(games.count, "game") + (f" ({counted(repeats, 'repeat')} of others)" if repeats else "")


def _with_note(headlines: dict[str, str], notes: Sequence[str]) -> dict[str, str]:
    return headlines | ({"Note": " ".join(notes)} if notes else {})


def failing(spots: Sequence[Finding], blunders: int, judged: int, meaning: str) -> str:
    """Where a player fails, in a sentence or two. Empty if no move was judged."""
    if not judged:
        return ""
    if spots:
        return f"{spots[0]} A blunder here is a move that {meaning}."
    if not blunders:
        return f"In {counted(judged, 'judged choice')}, it played no move that {meaning}."
    where = " No situation stands out among them." if blunders > 1 else ""
    return f"In {blunders:,} of {counted(judged, 'judged choice')}, it played a move that {meaning}.{where}"


def exhibit(findings: Sequence[Finding], title: str) -> list[Block]:
    """The first example of these findings, with its arrows spelled out."""
    for example in [example for finding in findings for example in finding.examples][:1]:
        caption = f"In game {example.game}, {example.position.side} plays {example.move} (blue)"
        caption += f" and not {example.instead_of} (orange)." if example.instead_of else "."
        return [Board(example.position, _arrows(example), caption, title)]
    return []


def _arrows(example: Example) -> list[Arrow]:
    return [Arrow(example.move), *([Arrow(example.instead_of, "doubted")] if example.instead_of else [])]


def _any_move(games: PlayerGames) -> list[Block]:
    """A board for a player of whom nothing was found."""
    examples = games.examples(np.flatnonzero(games.own)[:1])
    return exhibit([Finding("", "", {}, examples)], "One of its moves")


def _explained(found: Habits) -> str:
    good, own = (sum(one.figures["explains"] for one in some) for some in (found.good_play, found.habits))
    if found.habits:
        habits = f"{counted(len(found.habits), 'habit')} explain{'s' if len(found.habits) == 1 else ''}"
        if found.good_play:
            return f"Good play explains {_share(good)} of its choices, and {habits} a further {_share(own)}."
        return f"Its {habits} {_share(own)} of its choices, and good play adds nothing to that."
    if found.good_play:
        return f"No habit stands out from good play, which explains {_share(good)} of its choices."
    return "No habit stands out: its moves cannot be told from random ones."


def _summary(found: Habits) -> Iterator[str]:
    yield _explained(found)
    yield from _modes(found.places)
    blunders, judged = found.games.blunders
    if blunders > 1 and not found.weak_spots:
        yield f"No situation stands out among its {counted(blunders, found.games.judged.noun)}."
    elif judged and not blunders:
        yield f"It played no move that {found.games.judged.meaning}."


def _modes(places: Sequence[InPlace]) -> Iterator[str]:
    for net in dict.fromkeys(place.machine for place in places if isinstance(place, Stage)):
        steps = sorted(net.transitions, key=attrgetter("source"))
        changes = [f"from {step.source + 1} to {step.target + 1} when {step.label}" for step in steps]
        yield f"It has {len(net.names)} modes. It begins in mode 1, and goes {listed(changes)}."
    if simple := [place.text for place in places if not isinstance(place, Stage)]:
        yield f"It has {'modes' if simple[1:] else 'a mode'}: it plays differently {listed(simple)}."
    if not places:
        yield "It has no modes."


def _results(players: Sequence[PlayerGames]) -> Iterator[str]:
    if all(any(player.results.values()) for player in players):
        scores = [
            "{wins:,}, {draws:,} and {losses:,} for ".format(**one.results) + one.name for one in players
        ]
        yield f"Wins, draws and losses: {'; '.join(scores)}."


def _blunder_rates(first: PlayerGames, second: PlayerGames) -> Iterator[str]:
    if (
        first.judged.noun == second.judged.noun
        and first.blunders.choices
        and second.blunders.choices
        and first.blunders.blunders + second.blunders.blunders
    ):
        rates = [
            "{} of the choices of {} ({:,} of {:,})".format(rate(*one.blunders), one.name, *one.blunders)
            for one in (first, second)
        ]
        meaning = max(first.judged.meaning, second.judged.meaning, key=len)
        yield f"Blunders are {listed(rates)}. A blunder here is a move that {meaning}."


def _share(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _too_few(games: PlayerGames) -> Iterator[str]:
    if games.different < FEWEST_GAMES:
        different = counted(games.different, "distinct game")
        yield f"{games.name} has only {different}, so findings are confirmed on held-out positions instead."
    elif games.different < _FEW_GAMES:
        yield f"{games.name} has only {counted(games.different, 'distinct game')}, so little can be confirmed."


def diff_report(found: Diff) -> Report:
    from mining.behaviour.picture import differences_svg

    first, second = found.players
    title = f"{first.name} and {second.name}"

    def picture() -> list[Block]:
        models = [(player.name, model.net) for player, model in zip(found.players, found.models, strict=True)]
        return [Diagram(differences_svg(models, found.kinds, title), name="differences")]

    if found.kinds:
        lead = f"Their choices differ in {counted(len(found.kinds), 'way')}."
    else:
        lead = "No difference in the kinds of move that they choose is confirmed."
        if found.differences:
            lead += " They differ in soundness."
    kinds, soundness = found.differences[: len(found.kinds)], found.differences[len(found.kinds) :]
    largest = " The largest:" * (len(kinds) > 1)
    headlines = {"What changed": f"{lead}{largest} {kinds[0].text}" if kinds else lead}
    if better := [
        *(one.text for one in soundness[:1]),
        *_results(found.players),
        *_blunder_rates(first, second),
    ]:
        headlines["Who does better"] = " ".join(better)
    players = [f"{_introduced(one)} in {_size(one)}" for one in found.players]
    if first.name != second.name and setting_in(first.name) and setting_in(second.name):
        letters = {first.name: "A", second.name: "B"}
        names = re.compile("|".join(map(re.escape, sorted(letters, key=len, reverse=True))))
        headlines = {
            topic: names.sub(lambda name: letters[name[0]], text) for topic, text in headlines.items()
        }
        players = [f"{letter} is {player}" for letter, player in zip("AB", players, strict=True)]
    return Report(
        title,
        [
            lead,
            *_results(found.players),
            *_blunder_rates(first, second),
            *_too_few(first),
            *_too_few(second),
            *found.notes,
        ],
        [
            Section(
                "Differences",
                [*_findings(kinds, "Differences, the largest first:")],
            ),
            Section(
                "Soundness",
                [*_findings(soundness, "Soundness, over all the games:")],
            ),
            Section("The two models", [PageOnly(picture)]),
            Section("How to read this", [METHOD] if found.kinds else []),
        ],
        found.command,
        f"{players[0]}, and {players[1]}.",
        headlines=_with_note(headlines, [*_too_few(first), *_too_few(second), *found.notes]),
        exhibit=[PageOnly(lambda: exhibit(found.differences, _shown_player(found)) or _any_move(first))],
    )


def _shown_player(found: Diff) -> str:
    name = next((one.figures.get("examples_of") for one in found.differences if one.examples), None)
    return f"What {name} does" if name else "The largest difference"


def _findings(findings: Sequence[Finding], caption: str) -> Iterator[Block]:
    numbered = list(enumerate(findings, start=1))
    if numbered:
        yield TerminalOnly([caption]) if caption.endswith(":") else caption
    for number, finding in numbered[:_SHOWN]:
        example = [f"   For example, {finding.examples[0]}."] if finding.examples else []
        yield TerminalOnly([Bullets([f"{number}. {finding.text}", f"   {finding.evidence}", *example])])
        yield PageOnly(with_boards(number, finding))
    if rest := numbered[_SHOWN:]:
        yield TerminalOnly([f"The page and the JSON have {len(rest)} more."])
        yield Folded(
            f"{len(rest)} more",
            [block for number, finding in rest for block in with_boards(number, finding)],
        )


def with_boards(number: int, finding: Finding) -> list[Block]:
    boards = [
        Board(example.position, _arrows(example), str(example).replace("game", "Game", 1))
        for example in finding.examples
    ]
    return [f"{number}. {finding}", Gallery(boards)]


def save(document: Report, folder: Path, others: Mapping[str, str]) -> Path:
    """Write a document's page and pictures, and other files by name. Returns the page's path."""
    save_files(folder, {name: text.encode() for name, text in (document.figures() | dict(others)).items()})
    return folder / "report.html"
