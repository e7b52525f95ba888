from pathlib import Path
from typing import Annotated

import typer

from whymove.cli.options import option
from whymove.cli.output import ExportFlag, JsonFlag, export_to, note, print_json, progress_bar

app = typer.Typer()


@app.command()
def mine(
    source: Annotated[
        str,
        typer.Argument(
            metavar="LOG",
            help="XES or CSV (gzipped or not), a folder of the paper's episodes, PDN, games.txt, a moves.csv, "
            "or a study as NAME or NAME/SETTING.",
        ),
    ],
    miners: Annotated[
        list[str] | None,
        option("--miner", "MINER,..", "alpha, heuristics, inductive or directly-follows.  [default: all]"),
    ] = None,
    engine: Annotated[str, option("--engine", "whymove|pm4py", "Whose miners run.")] = "whymove",
    net: Annotated[
        Path | None, option("--net", "X.pnml", "Check the log against this net, and list the deviations.")
    ] = None,
    case: Annotated[str | None, option("--case", "COL", "The column that names the case.")] = None,
    activity: Annotated[str | None, option("--activity", "COL", "The column of activities.")] = None,
    timestamp: Annotated[
        str | None,
        option("--timestamp", "COL|none", "The column that orders the events, or several as DATE,TIME."),
    ] = None,
    date_order: Annotated[str | None, option("--date-order", "dmy|mdy|ymd", "How to read 01/02/03.")] = None,
    lifecycle: Annotated[
        str | None,
        option(
            "--lifecycle",
            "NAME,..|all",
            "Keep the events of these lifecycle transitions.  [default: complete]",
        ),
    ] = None,
    classifier: Annotated[
        str | None,
        option(
            "--classifier",
            "NAME|KEY,..",
            "What names an event: an XES classifier, or several keys or columns.",
        ),
    ] = None,
    view: Annotated[
        str | None,
        option("--view", "VIEW", "Games: a view's name, or your own as FILE.py:FUNCTION.  [default: paper]"),
    ] = None,
    side: Annotated[
        str | None,
        option("--side", "SIDE|both", "Games: whose moves.  [default: the first side, or the agent's]"),
    ] = None,
    result: Annotated[
        str | None, option("--result", "win|draw|loss", "Games: only those that end so for that side.")
    ] = None,
    rules: Annotated[
        str | None,
        option("--rules", "NAME|FILE.py", "The game of a moves.csv outside its study, or your own."),
    ] = None,
    facts: Annotated[
        Path | None, option("--facts", "FILE.py", "Games: add the facts and events that this file declares.")
    ] = None,
    min_frequency: Annotated[
        float | None,
        option("--min-frequency", "SHARE", "Keep the activities found in this share of the cases."),
    ] = None,
    top_activities: Annotated[
        int | None, option("--top-activities", "N", "Keep the N most frequent activities.")
    ] = None,
    variants: Annotated[
        float | None,
        option("--variants", "SHARE", "Keep the most frequent traces, covering this share of cases."),
    ] = None,
    noise: Annotated[
        float | None,
        option(
            "--noise",
            "SHARE",
            "Inductive: filter out steps this rare. Directly-follows: the share of cases to give up.",
        ),
    ] = None,
    dependency_threshold: Annotated[
        float | None,
        option("--dependency-threshold", "X", "Heuristics: the least dependency of an arc.  [default: 0.5]"),
    ] = None,
    and_threshold: Annotated[
        float | None,
        option("--and-threshold", "X", "Heuristics: the least measure of concurrency.  [default: 0.65]"),
    ] = None,
    loop_two_threshold: Annotated[
        float | None,
        option(
            "--loop-two-threshold", "X", "Heuristics: the least measure of a loop of two.  [default: 0.5]"
        ),
    ] = None,
    out: Annotated[Path, option("--out", "DIR", "Where the nets go.  [default: figures/mined]")] = Path(
        "figures/mined"
    ),
    export: ExportFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Mine process models from an event log or from games, and say how much each one says."""
    from whymove.experiments.mine import run

    with progress_bar() as progress:
        mined = run.mine(
            source,
            miners,
            engine=engine,
            net=net,
            case=case,
            activity=activity,
            timestamp=timestamp,
            date_order=date_order,
            lifecycle=lifecycle,
            classifier=classifier,
            view=view,
            side=side,
            result=result,
            rules=rules,
            facts=facts,
            top_activities=top_activities,
            min_frequency=min_frequency,
            variants=variants,
            noise=noise,
            dependency_threshold=dependency_threshold,
            and_threshold=and_threshold,
            loop_two_threshold=loop_two_threshold,
            progress=progress,
        )
    if not as_json:
        print(mined)  # first, so that a folder which cannot be written does not cost the figures
    files = mined.save(out)
    if as_json:
        print_json(mined.to_dict() | {"files": list(map(str, files))})
    if files:
        note(f"Wrote {len(files)} files to {out}; begin with {files[-1].name}")
    export_to(export, mined)
