"""The sections of a study's report."""

from collections.abc import Iterator

import pandas as pd

from mining.rules import Rule
from whymove.analysis.explain.questions import why
from whymove.analysis.locating import locate
from whymove.common.terminal import counted
from whymove.experiments.study.decision_rules import rulebook_of
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.highlight import turning_plies
from whymove.experiments.study.models import MINED_GAMES
from whymove.experiments.study.plots import plot_path
from whymove.experiments.study.report.examples import Example, rule_examples
from whymove.experiments.study.report.pictures import Net, Pictures
from whymove.experiments.study.report.sentences import estimate
from whymove.experiments.study.results import outcome_columns
from whymove.experiments.study.summary import alignment_table, of_the_paper
from whymove.records.study import Setting
from whymove.report import (
    Answer,
    Block,
    Board,
    Bullets,
    Diagram,
    Folded,
    Gallery,
    Plot,
    Section,
    Table,
    command_line,
)
from whymove_base.arrow import Arrow

DETAILED_SETTINGS = 12  # the others' quality is in quality.csv
_ROWS_IN_VIEW = 30
_QUALITY_COLUMNS = {
    "view": "view",
    "miner": "miner",
    "side": "side",
    "transitions": "transitions",
    "fitness": "token fitness",
    "precision": "precision",
    "held_out_cases": "held-out games",
    "held_out_trace_fitness": "held-out trace fitness",
    "held_out_precision": "held-out precision",
    "held_out_flower_precision": "held-out flower",
}
_VERDICTS = {"mistake": "a mistake", "doubtful": "a doubtful move", "best": "the best move"}


def results(findings: Findings, pictures: Pictures) -> Section:
    table = findings.results
    outcomes = outcome_columns(findings.study.game)
    header = ["setting", "games", *(name.replace("_", " ") for name in outcomes), "mean plies"]
    rows = [
        [
            row["setting"],
            row["games"],
            *(estimate(row, f"{name}_share") for name in outcomes),
            f"{row['mean_plies']:.1f}",
        ]
        for row in table.to_dict("records")
    ]
    caption = "From results.csv. Each share stands over its 95% interval."
    if findings.study.parameters:
        letters = ", ".join(
            f"{name[0]} is the {name.replace('_', ' ')}" for name in findings.study.parameters
        )
        caption += f" In a setting's name, {letters}."
    blocks = [
        _short(Table(header, rows, caption)),
        *_plot(findings, pictures, "results", "How the games ended."),
    ]
    if table["critical_moves"].fillna(0).any():
        counts = ["setting", "moves", "covered_moves", "critical_moves", "blunders"]
        header = ["setting", "moves", "judged", "critical", "blunders", "blunder rate"]
        rows = [[*map(row.get, counts), estimate(row, "blunder_rate")] for row in table.to_dict("records")]
        blocks += [
            "A move is critical if some choice throws the result away, and a blunder if the agent's does. "
            "Each setting meets its own positions, so the rates do not come from a common test.",
            _short(
                Table(header, rows, "Blunders per critical move of the studied agent, over the 95% interval.")
            ),
            *_plot(findings, pictures, "blunders", "The blunder rate."),
        ]
    return Section("Results", blocks)


def quality(findings: Findings, pictures: Pictures) -> Section:
    study, models, main = findings.study, findings.quality, findings.study.setting().name
    blocks: list[Block] = [
        "A view turns moves into activities, and a miner turns those into a net. Fitness is how much of the play "
        "a net allows, and precision how much of what it allows was played. A flower is the net that allows "
        "anything, so a model says something only as far as it is more precise than that. Held-out figures are "
        "those of a net mined from four fifths of the games, on the other fifth. None of them has an interval."
    ]
    if study.plan.games > MINED_GAMES:
        blocks.append(f"Nets come from each setting's first {MINED_GAMES:,} games.")
    if len(best := findings.best_models()):
        blocks.append(
            _quality_table(best, f"The best model of each view at {main}, the most informative first.")
        )
    for parameter in study.parameters:
        caption = f"Quality against {parameter.replace('_', ' ')}."
        blocks += _plot(findings, pictures, f"quality-{parameter}", caption)
    names = list(dict.fromkeys([main, *findings.results["setting"]]))
    for name in names[:DETAILED_SETTINGS]:
        blocks.append(Folded(f"Every model at {name}", list(_every_model(models[models["setting"] == name]))))
    if more := len(names[DETAILED_SETTINGS:]):
        blocks.append(f"quality.csv holds these and {counted(more, 'more setting')}.")
    return Section("Model quality", blocks)


def _quality_table(models: pd.DataFrame, caption: str) -> Table:
    return Table.of(models[list(_QUALITY_COLUMNS)].rename(columns=_QUALITY_COLUMNS), caption, texts=3)


def _every_model(models: pd.DataFrame) -> Iterator[Block]:
    yield _quality_table(models, "From quality.csv. A dash is a figure that was not computed.")
    if len(papers := of_the_paper(models)):
        header, *rows = alignment_table(papers)
        yield Table(header, rows, "The paper's labels and miners, on the games that they were mined from.")
    missing = models[models["not_computed"].fillna("") != ""]
    if len(missing):
        yield "Not computed:"
        yield Bullets(
            [f"{row.side}, {row.view}, {row.miner}: {row.not_computed}" for row in missing.itertuples()]
        )


def nets(findings: Findings, pictures: Pictures) -> Section:
    if not (drawn := int(findings.quality["transitions"].notna().sum())):
        return Section("Nets", [])
    shown = list(pictures.nets.items())
    blocks: list[Block] = [
        f"Here are {len(shown):,} of the study's {counted(drawn, 'net')}, the most informative first. "
        "Each is also an SVG and a PNML file, in its setting's folder beside this report."
    ]
    blocks += [Diagram(svg, f"{_net_title(net)}. {_about(findings, net)}") for net, svg in shown[:2]]
    groups: dict[str, list[Block]] = {}
    for net, svg in shown[2:]:
        is_main = net.setting == shown[0][0].setting
        group = f"More nets of {net.side} at {net.setting}" if is_main else "The first net, at other settings"
        groups.setdefault(group, []).append(Folded(_net_title(net), [Diagram(svg, _about(findings, net))]))
    blocks += [Folded(title, group) for title, group in groups.items()]
    return Section("Nets", blocks)


def _net_title(net: Net) -> str:
    return f"{net.side.title()} at {net.setting}: {net.view} view, {net.miner} miner"


def _about(findings: Findings, net: Net) -> str:
    """The view's description, with quotation marks around its examples."""
    views = findings.study.game.views()
    parts = views[net.view].about.split("`") if net.view in views else []
    return "".join(f"\u201c{part}\u201d" if place % 2 else part for place, part in enumerate(parts))


def rules(findings: Findings) -> Section:
    setting = findings.study.setting()
    rulebook = rulebook_of(setting)
    examples = rule_examples(setting, rulebook)
    boards = [_rule_board(index, rule, examples.get(index)) for index, rule in enumerate(rulebook.rules)]
    blocks: list[Block] = [
        f"How the agent seems to choose at {setting.name}. The rules are mined from its moves, and are not its code. "
        "Each narrows the moves that the earlier ones left. On the boards the solid arrow is the move played, and "
        "the dashed ones are those that the rule sets aside."
        if boards
        else str(rulebook),
        Gallery(boards),
    ]
    players = findings.rules[findings.rules["setting"] == setting.name]
    if players["decisions"].any():
        header = ["player", "decisions", "picks the agent's move", "critical", "throws the result away"]
        rows = [
            [row.player, row.decisions, _percent(row.agreement), row.critical, _percent(row.thrown_away)]
            for row in players.itertuples()
        ]
        width = 5 if players["critical"].any() else 3
        caption = "From rules.csv: the rules and three yardsticks, on held-out games."
        blocks.append(Table(header[:width], [row[:width] for row in rows], caption))
    return Section("Decision rules", blocks)


def _rule_board(index: int, rule: Rule, example: Example | None) -> Block:
    title = f"{index + 1}. {rule}"
    if example is None:
        return title
    arrows = [*(Arrow(str(move), "doubted") for move in example.set_aside), Arrow(str(example.played))]
    caption = (
        f"Game {example.game}, ply {example.ply}: {example.played}, and not {', '.join(map(str, example.set_aside))}. "
        f"The rule kept the agent's move in {_percent(rule.confidence)} of {counted(rule.support, 'decision')}; "
        f"chance would give {_percent(rule.chance)}."
    )
    return Board(example.position, arrows, caption, title)


def turning_points(findings: Findings) -> Section:
    setting = findings.study.setting()
    return Section(
        "Turning points",
        [
            f"A few decisions at {setting.name}, picked because they seem to matter. They are not typical. "
            "Each sentence is marked with its source: the board, the search, the referee or the mined model.",
            *(_answer(setting, game, ply) for game, ply in turning_plies(setting)),
        ],
    )


def _answer(setting: Setting, game: int, ply: int) -> Answer:
    explanation = why(locate(study=setting, game=game, ply=ply))
    title = f"Game {game}, ply {ply}: {explanation.position.side} plays {explanation.move}"
    if verdict := _VERDICTS.get(explanation.verdict):
        title += f", {verdict}"
    return Answer(explanation, title, command_line("why", study=explanation.study, game=game, ply=ply))


def _plot(findings: Findings, pictures: Pictures, name: str, caption: str) -> Iterator[Block]:
    if svg := pictures.plots.get(name):
        yield Plot(svg, caption)
    elif name in pictures.plots:
        yield f"{plot_path(findings.study, name).name}, beside this report, is too large to include."


def _short(table: Table) -> Block:
    return Folded(counted(len(table.rows), "setting"), [table]) if len(table.rows) > _ROWS_IN_VIEW else table


def _percent(share: float | None) -> str | None:
    return None if share is None or pd.isna(share) else f"{share:.1%}"
