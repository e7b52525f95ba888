"""The sections of a study's report on results, nets and single decisions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from whymove.analysis.explain.questions import why
from whymove.analysis.locating import locate
from whymove.common.wording import counted
from whymove.experiments.study.alignments import aligned_models, alignment_table, gaps, of_the_paper
from whymove.experiments.study.highlight import turning_plies
from whymove.experiments.study.names import at, in_words
from whymove.experiments.study.plots import estimate, plot_path
from whymove.experiments.study.report.pictures import DETAILED_SETTINGS, Net, Pictures
from whymove.experiments.study.report.sentences import blunder_rate, sentences
from whymove.experiments.study.results import judges_only_endings, outcome_columns
from whymove.records.study import Setting
from whymove.records.values import referee_of, why_no_verdicts
from whymove.report import (
    Answer,
    Block,
    Bullets,
    Code,
    Diagram,
    Folded,
    Gallery,
    PageOnly,
    Plot,
    Section,
    Table,
    TerminalOnly,
    command_line,
)

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings

_RANKED = 5
_BITS = {"bits_beyond_random": "bits beyond random"}
_PAPER_COLUMNS = {"miner": "miner", "fitness": "fitness", "precision": "precision"}
_QUALITY_COLUMNS = {
    "view": "view",
    "miner": "miner",
    "side": "side",
    **_BITS,
    "transitions": "transitions",
    "fitness": "token fitness",
    "precision": "precision",
    "held_out_cases": "held-out games",
    "held_out_trace_fitness": "held-out trace fitness",
    "held_out_precision": "held-out precision",
}
_VERDICTS = {"mistake": "a mistake", "doubtful": "a doubtful move", "best": "the best move"}


def results(findings: Findings, pictures: Pictures) -> Section:
    outcomes, rows = outcome_columns(findings.study.game), findings.results.to_dict("records")
    header = ["setting", "habits", *(name.replace("_", " ") for name in outcomes), "plies"]
    cells = [
        [
            in_words(setting) or setting.name,
            len(findings.habits[row["setting"]]["habits"]),
            *map(row.get, outcomes),
            round(row["mean_plies"]),
        ]
        for setting, row in zip(findings.study.settings, rows, strict=True)
    ]
    if judges_only_endings(findings.results):
        header += ["plain blunders", "share of its choices (95% interval)"]
        for some, row in zip(cells, rows, strict=True):
            counts = findings.habits[row["setting"]].get("blunders", {})
            some += counts.get("blunders"), blunder_rate(findings, row)
    elif findings.results["critical_moves"].fillna(0).any():
        header += ["critical", "thrown away", "rate (95% interval)"]
        for some, row in zip(cells, rows, strict=True):
            some += row["critical_moves"], row["blunders"], estimate(row, "blunder_rate")

    def on_page() -> Iterator[Block]:
        yield Bullets(list(sentences(findings)))
        rate = "With 95% intervals. Each setting meets its own positions, so this is no common test."
        ended = _plot(
            findings, pictures, "results", f"Of {counted(findings.study.plan.games, 'game')} in each row."
        )
        yield Gallery([*ended, *_plot(findings, pictures, "blunders", rate)])

    return Section(
        "Results",
        [
            PageOnly(lambda: list(on_page())),
            Table(header, cells, "Each setting's games"),
            _verdicts_note(findings),
            *_folders(findings),
        ],
    )


def _folders(findings: Findings) -> Iterator[str]:
    main = findings.study.setting()
    if words := in_words(main, main.parameters):
        yield f"Folders and commands name a setting by its initials: {main.name} has {words}."


def _verdicts_note(findings: Findings) -> str:
    if not (referee := referee_of(findings.study)):
        return f"There is no blunder rate, since {why_no_verdicts(findings.study)}."
    table = findings.results
    note = f"There is no blunder rate, since no critical move was within reach of {referee.title}."
    if judges_only_endings(table):
        note = f"A plain blunder is a move that {findings.habits[findings.study.setting().name]['blunder']}."
    elif table["critical_moves"].any():
        note = "A move is critical if some choice throws the result away."
        if table["estimated_moves"].any():
            note += (
                f" Beyond {referee.title} that is an estimate: the choice gives away much of the"
                f" winning chances. {table['estimated_blunders'].sum():,} of the {table['blunders'].sum():,} blunders"
                f" are estimated, in {table['judged_games'].sum():,} of the {counted(table['games'].sum(), 'game')}."
            )
    return f"{note} {referee.advice(table['table_pieces'].fillna(0).min()) or ''}".strip()


def nets(findings: Findings, pictures: Pictures) -> Section:
    study, models = findings.study, findings.quality
    main, side = study.setting().name, study.plan.sides[0]
    whose = side + at(study.setting())
    blocks: list[Block] = []
    if len(papers := of_the_paper(models[(models["setting"] == main) & (models["side"] == side)])):
        columns = _PAPER_COLUMNS | (_BITS if papers["bits_beyond_random"].notna().any() else {})
        caption = f"The paper's miners on its labels, for {whose}, by token replay."
        blocks += [_table(papers, columns, caption), *gaps(papers, "fitness", "precision")]
    if set((best := findings.best_models())["view"]) - {"paper"}:
        columns = dict(list(_QUALITY_COLUMNS.items())[:7])
        del columns["side"]
        blocks.append(
            _table(best.head(_RANKED), columns, f"The nets that tell most about {whose} beyond random play.")
        )
    return Section(
        "Nets", [*blocks, PageOnly(lambda: [*_drawn_nets(findings, pictures), *_quality(findings, pictures)])]
    )


def _table(models: pd.DataFrame, columns: dict[str, str], caption: str) -> Table:
    texts = len(columns.keys() & {"view", "miner", "side"})
    return Table.of(models[list(columns)].rename(columns=columns), caption, texts)


def _drawn_nets(findings: Findings, pictures: Pictures) -> Iterator[Block]:
    yield (
        "A view turns moves into activities, and a miner turns those into a net. Fitness is how much of the play a "
        "net allows, and precision how much of what it allows was played. Bits beyond random say how much better "
        "each step of held-out games is predicted from the agent's other games than from a random player's, given "
        "what the net allows next. A random agent scores about 0. Ask for more nets with --view or --full."
    )
    if not (shown := list(pictures.nets.items())):
        return
    yield f"The report draws {counted(len(shown), 'net')}. Each also lies beside it, as SVG and PNML."
    groups, settings = dict[str, list[Block]](), {one.name: one for one in findings.study.settings}
    for place, (net, svg) in enumerate(shown):
        where, name = at(settings[net.setting]), "-".join(net)
        title = f"{net.side.title()}{where}: {net.view} view, {net.miner} miner"
        if place < 2 and net.view != "paper":
            yield Diagram(svg, f"{title}. {_about(findings, net)}", name)
        else:
            is_main = net.setting == shown[0][0].setting
            group = f"Nets of {net.side}{where}" if is_main else "The first net, at other settings"
            groups.setdefault(group, []).append(Folded(title, [Diagram(svg, _about(findings, net), name)]))
    yield from (Folded(title, group) for title, group in groups.items())


def _about(findings: Findings, net: Net) -> str:
    """The view's description, with quotation marks around its examples."""
    views = findings.study.game.views()
    parts = views[net.view].about.split("`") if net.view in views else []
    return "".join(f"\u201c{part}\u201d" if place % 2 else part for place, part in enumerate(parts))


def _quality(findings: Findings, pictures: Pictures) -> Iterator[Block]:
    study, models = findings.study, findings.quality
    for parameter in study.parameters:
        yield from _plot(
            findings,
            pictures,
            f"quality-{parameter}",
            f"The quality of {study.plan.sides[0]}'s nets. A gap was not computed.",
        )
    settings = {one.name: one for one in study.settings}
    names = sorted(models["setting"].unique(), key=study.setting().name.__ne__)
    for name in names[:DETAILED_SETTINGS]:
        yield Folded(
            f"Every model{at(settings[name])}", list(_every_model(models[models["setting"] == name]))
        )
    if more := len(names[DETAILED_SETTINGS:]):
        yield f"quality.csv holds these and {counted(more, 'more setting')}."


def _every_model(models: pd.DataFrame) -> Iterator[Block]:
    yield _table(models, _QUALITY_COLUMNS, "From quality.csv. A dash is a figure that was not computed.")
    if len(papers := aligned_models(models)):
        header, *rows = alignment_table(papers)
        yield Table(header, rows, "The paper's labels and miners, on the games that they were mined from.")
    if len(missing := models[models["not_computed"].fillna("") != ""]):
        reasons = [f"{row.side}, {row.view}, {row.miner}: {row.not_computed}" for row in missing.itertuples()]
        yield Bullets(reasons, "Not computed:")


def turning_points(findings: Findings) -> Section:
    setting = findings.study.setting()

    def on_page() -> list[Block]:
        return [
            f"A few decisions{at(setting)}, picked because they seem to matter. They are not typical. "
            "Each sentence is marked with its source.",
            *(_answer(setting, game, ply) for game, ply in turning_plies(setting)),
        ]

    blocks: list[Block] = [PageOnly(on_page)]
    if shown := findings.explanation:
        command = _why_command(setting, setting.folder, shown.game, shown.ply)
        answer = f"Game {shown.game}, ply {shown.ply}: {shown.heading} {shown.claims[0].text}"
        blocks.append(TerminalOnly([answer, Code(f"Ask about any move: {command}")]))
    return Section("Turning points", blocks)


def _answer(setting: Setting, game: int, ply: int) -> Answer:
    explanation = why(locate(study=setting, game=game, ply=ply), budget=0)
    title = f"Game {game}, ply {ply}: {explanation.position.side} plays {explanation.move}"
    if verdict := _VERDICTS.get(explanation.verdict):
        title += f", {verdict}"
    return Answer(explanation, title, _why_command(setting, explanation.study, game, ply))


def _why_command(setting: Setting, study: object, game: int | None, ply: int | None) -> str:
    """Write the command that explains a logged move. It names a game's file, which would not run otherwise."""
    plan = setting.study.plan
    return command_line(
        "why", study=study, rules=plan.rules if plan.rules_fingerprint else None, game=game, ply=ply
    )


def _plot(findings: Findings, pictures: Pictures, name: str, caption: str) -> Iterator[Block]:
    if svg := pictures.plots.get(name):
        yield Plot(svg, caption, plot_path(findings.study, name).stem)
    elif name in pictures.plots:
        yield f"{plot_path(findings.study, name).name}, beside this report, is too large to include."
