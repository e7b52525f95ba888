"""Habits and differences as documents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from mining.behaviour.machines import Stage
from mining.behaviour.miner import FEWEST_GAMES
from mining.behaviour.modes import InPlace
from whymove.analysis.habits.findings import Finding, rate
from whymove.analysis.habits.games import PlayerGames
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

if TYPE_CHECKING:
    from whymove.analysis.habits.diff import Diff
    from whymove.analysis.habits.habits import Habits

_SHOWN = 5  # findings of each kind; the page folds the others away
_FEW_GAMES = 40

METHOD = (
    "A chance is a position in which some legal moves are of that kind and some are not. "
    "Each finding was made in two thirds of the games, and confirmed in the others."
)


def habits_report(found: Habits) -> Report:
    from mining.behaviour.picture import behaviour_svg

    games, title = found.games, f"The habits of {found.games.name}"
    expected = "The expected count is what good play and the stronger habits predict."
    spots = f"Weak spots. A {games.judged.noun} is a move that {games.judged.meaning}."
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
        f"{games.name}: {counted(found.decisions, 'choice')} in {games.size}.",
    )


def _summary(found: Habits) -> Iterator[str]:
    good, own = (sum(one.figures["explains"] for one in some) for some in (found.good_play, found.habits))
    if found.habits:
        habits = f"{counted(len(found.habits), 'habit')} explain{'s' if len(found.habits) == 1 else ''}"
        yield (
            f"Good play explains {_share(good)} of its choices, and {habits} a further {_share(own)}."
            if found.good_play
            else f"It shows no sign of good play, and {habits} {_share(own)} of its choices."
        )
    elif found.good_play:
        yield f"No habit stands out from good play, which explains {_share(good)} of its choices."
    else:
        yield "No habit stands out: its moves cannot be told from random ones."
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
        first.blunders.choices
        and second.blunders.choices
        and first.blunders.blunders + second.blunders.blunders
    ):
        rates = [f"{rate(*one.blunders)} of the choices of {one.name}" for one in (first, second)]
        yield f"Blunders are {listed(rates)}. A blunder {max(first.judged.meaning, second.judged.meaning, key=len)}."


def _share(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _too_few(games: PlayerGames) -> Iterator[str]:
    if games.different < FEWEST_GAMES:
        different = counted(games.different, "different game")
        yield f"{games.name} has only {different}, so findings are confirmed on held-out positions instead."
    elif games.different < _FEW_GAMES:
        yield f"{games.name} has only {counted(games.different, 'different game')}, so little can be confirmed."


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
                [*_findings(found.differences[: len(found.kinds)], "Differences, the largest first:")],
            ),
            Section(
                "Soundness",
                [*_findings(found.differences[len(found.kinds) :], "Soundness, over all the games:")],
            ),
            Section("The two models", [PageOnly(picture)]),
            Section("How to read this", [METHOD] if found.kinds else []),
        ],
        found.command,
        f"{first.name} in {first.size}, and {second.name} in {second.size}.",
    )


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
        Board(
            example.position,
            [Arrow(example.move), *([Arrow(example.instead_of, "doubted")] if example.instead_of else [])],
            str(example).replace("game", "Game", 1),
        )
        for example in finding.examples
    ]
    return [f"{number}. {finding}", Gallery(boards)]


def save(document: Report, folder: Path, others: Mapping[str, str]) -> Path:
    """Write a document's page and pictures, and other files by name. Returns the page's path."""
    save_files(folder, {name: text.encode() for name, text in (document.figures() | dict(others)).items()})
    return folder / "report.html"
