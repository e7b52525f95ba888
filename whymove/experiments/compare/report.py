"""A comparison's tables, pictures and page."""

from collections.abc import Iterator

from whymove.experiments.compare.disagreements import SHOWN, Disagreement
from whymove.experiments.compare.pictures import pictures
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.result import Comparison
from whymove.experiments.compare.summary import (
    agents_shown,
    caveats,
    estimate,
    findings,
    setup,
    shown,
    terms_shown,
)
from whymove.report import (
    Answer,
    Block,
    Bullets,
    Code,
    Folded,
    Plot,
    Report,
    Section,
    Table,
    command_line,
)


def save(found: Comparison, disagreements: int) -> None:
    drawn = pictures(found)
    plan = found.plan
    command = command_line(
        *("compare", *plan.asked),
        ablate=bool(plan.terms),
        budget=plan.budget,
        games=plan.games,
        opponent=plan.opponent.name,
        start=plan.start.fen(),
        rules=plan.start.rules.name,
        seed=plan.seed,
        disagreements=None if disagreements == SHOWN else disagreements,
    )
    page = Report(
        "How the agents decide", findings(found), list(_sections(found, drawn)), command, setup(found)
    )
    found.folders.save(
        logs={f"{name}.csv": table for name, table in found.tables().items() if len(table)},
        figures={f"{name}.svg": svg for name, svg in drawn.items()} | {"report.html": page.html()},
    )


def _sections(found: Comparison, drawn: dict[str, str]) -> Iterator[Section]:
    notes: list[Block] = [Bullets(caveats(found))] if caveats(found) else []
    yield Section("Agents", [agents_shown(found), *notes])
    yield Section("Terms of the tree policy", [terms_shown(found)] if len(found.terms) else [])
    agreement = "Forced moves are left out. The diagonal is an agent against itself with other seeds."
    divergence = "0 means that two agents divide their search over the moves alike. A dash means no vector."
    pairs = [
        (
            one.main,
            one.shadow,
            one.decisions,
            estimate(one, "agreement"),
            shown(one.chance, ".1%"),
            one.divergence,
        )
        for one in found.pairs.itertuples()
    ]
    header = "main", "shadow", "decisions", "agreement", "chance", "divergence"
    yield Section(
        "Agreement and divergence",
        [
            Plot(drawn["agreement"], agreement),
            Plot(drawn["divergence"], divergence),
            Folded("Every pair, with 95% intervals", [Table(header, pairs, texts=2)]),
        ],
    )
    yield Section(
        "Convergence", [Plot(drawn["convergence"], "Every agent is measured on the same positions.")]
    )
    graph = Plot(drawn["verdict"], "The decision graph, with the pairs that end at each of its verdicts.")
    words = Folded("Every verdict in words", [Bullets([str(verdict) for verdict in found.verdicts])])
    yield Section("Verdict", [graph, words] if found.verdicts else [])
    yield Section(
        "Sharpest disagreements",
        [block for one in found.disagreements for block in _explained(found.plan, one)],
    )


def _explained(plan: Plan, one: Disagreement) -> Iterator[Block]:
    yield f"Game {one.game}, ply {one.ply}: {one.heading}. {one.ruling}"
    yield from (Answer(choice.explanation, choice.agent) for choice in (one.main, one.shadow))
    place = {"fen": plan.start.fen(), "rules": plan.start.rules.name, "moves": " ".join(one.moves) or None}
    answers = one.main.explanation, one.shadow.explanation
    commands = [
        Code(command_line("why", **place, agent=answer.agent, seed=answer.seed)) for answer in answers
    ]
    yield Folded("The commands that ask again", commands)
