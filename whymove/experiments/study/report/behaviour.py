"""The sections that a study leads with: habits, weak spots, and what each swept parameter changes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from whymove.analysis.habits.findings import Finding, leading
from whymove.analysis.habits.games import Example
from whymove.analysis.habits.report import METHOD, exhibit, failing, with_boards
from whymove.common.wording import counted
from whymove.experiments.study.names import at, in_words
from whymove.experiments.study.report.pictures import DETAILED_SETTINGS, Pictures
from whymove.experiments.study.report.sentences import clear_changes
from whymove.records.study import MINED_GAMES, Setting
from whymove.report import (
    Block,
    Board,
    Bullets,
    Code,
    Diagram,
    Folded,
    PageOnly,
    Section,
    TerminalOnly,
    command_line,
)

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings

Entry = dict[str, Any]  # a habit, weak spot or difference, as JSON holds it

_PRINTED = 3  # entries of each list
_ILLUSTRATED = 5


def lead(findings: Findings) -> list[str]:
    study = findings.study
    summary = " ".join(findings.habits[study.setting().name]["summary"])
    lines = [
        f"Habits and weak spots are those at {in_words(study.setting())}, which searches most. {summary}"
        if study.settings[1:]
        else summary
    ]
    if study.plan.games > MINED_GAMES:
        lines.append(
            f"Models come from the first {MINED_GAMES:,} games; `whymove habits` and `whymove mine` take them all."
        )
    return lines


def headlines(findings: Findings) -> Iterator[tuple[str, str]]:
    """The first entry of each list, by its topic. The page opens with them, as its sections are long."""
    main = findings.study.setting()
    found = findings.habits[main.name]
    yield (
        f"How it plays{at(main)}",
        _sentences(found["habits"][0]) if found["habits"] else found["summary"][0],
    )
    if counts := found.get("blunders"):
        spots = [Finding(entry["text"], entry["evidence"], {}, ()) for entry in found["weak_spots"]]
        yield (
            f"Where it fails{at(main)}",
            failing(spots, counts["blunders"], counts["choices"], found["blunder"]),
        )
    for parameter, change in findings.changes.items():
        ends = [in_words(findings.study.setting(name), [parameter]) for name in change["settings"]]
        text = "No change in the kinds of move that it chooses is confirmed."
        if change["differences"]:
            text = _reworded(
                change["differences"][0]["text"], dict(zip(change["players"], ends, strict=True))
            )
        if figures := clear_changes(findings, parameter):
            text = f"{figures.capitalize()}. {text}"
        yield "What changes from {} to {}".format(*ends), text


def _reworded(text: str, settings: dict[str, str]) -> str:
    """Replace names such as `iterations=5`: the first by `the agent at 5 iterations`, and the next by `at ...`."""
    leads = iter(["the agent at"])
    names = "|".join(rf"{re.escape(name)}\b" for name in settings)
    return leading(re.sub(names, lambda name: f"{next(leads, 'at')} {settings[name[0]]}", text))


def first_board(findings: Findings) -> list[Block]:
    """A board of the strongest habit, or else of a weak spot, a change or good play, or else the start."""
    study, main = findings.study, findings.study.setting()
    found = findings.habits[main.name]
    lists = [("Its strongest habit", found["habits"], main), ("Where it fails", found["weak_spots"], main)]
    for change in findings.changes.values():
        for entry in change["differences"][:1]:
            setting = study.setting(change["settings"][change["players"].index(entry["examples_of"])])
            lists.append((f"What it does{at(setting)}", [entry], setting))
    for title, entries, setting in *lists, ("Good play", found["good_play"], main):
        if board := exhibit([_finding(entry, setting, 1) for entry in entries[:1]], title):
            return board
    return [Board(study.start, title="Where the games begin")]


def habits(findings: Findings, pictures: Pictures) -> Section:
    main = findings.study.setting()
    found = findings.habits[main.name]

    def more() -> Iterator[Block]:
        if svg := pictures.models.get(main.name):
            yield Diagram(
                svg,
                f"The behaviour model. It lies in the folder {main.name} as JSON, PNML and SVG.",
                "behaviour",
            )
        yield METHOD
        others = [setting for setting in findings.study.settings if setting.name != main.name]
        for setting in others[:DETAILED_SETTINGS]:
            yield Folded(f"At {in_words(setting)}", list(_other_setting(findings, pictures, setting)))

    listed = _entries("Habits, the strongest first:", found["habits"], lambda _: main)
    return Section("Habits", [PageOnly(lead(findings)), *listed, PageOnly(lambda: list(more()))])


def _other_setting(findings: Findings, pictures: Pictures, setting: Setting) -> Iterator[Block]:
    found = findings.habits[setting.name]
    yield " ".join(found["summary"])
    if svg := pictures.models.get(setting.name):
        yield Diagram(svg, name=f"behaviour-{setting.name}")
    if found["weak_spots"]:
        yield Bullets(list(map(_sentences, found["weak_spots"])), "Weak spots:")
    yield from _command("habits", setting)


def weak_spots(findings: Findings) -> Section:
    main = findings.study.setting()
    found = findings.habits[main.name]
    caption = f"Weak spots. A blunder here is a move that {found['blunder']}."
    return Section("Weak spots", list(_entries(caption, found["weak_spots"], lambda _: main)))


def changes(findings: Findings) -> Section:
    printed = _PRINTED if len(findings.changes) == 1 else 1
    return Section(
        "What changed",
        [block for parameter in findings.changes for block in _change(findings, parameter, printed)],
    )


def _change(findings: Findings, parameter: str, printed: int) -> Iterator[Block]:
    change, figures = findings.changes[parameter], clear_changes(findings, parameter)
    study, ends = findings.study, "From {} to {}".format(*change["players"])
    settings = dict(zip(change["players"], map(study.setting, change["settings"]), strict=True))

    def told(play: str) -> str:
        return f"{ends}, {figures}. {play.capitalize()}" if figures else f"{ends}, {play}"

    if not (differences := change["differences"]):
        yield told("no change in the kinds of move that it chooses is confirmed.")
        return
    caption = told(f"its play changes in {counted(len(differences), 'way')}:")
    yield from _entries(caption, differences, lambda entry: settings[entry["examples_of"]], printed)
    yield PageOnly(list(_command("diff", *settings.values())))


def _command(name: str, *settings: Setting) -> Iterator[Block]:
    """The command that tells more. A game from a file must be named again."""
    study = settings[0].study
    rules = study.plan.rules if study.plan.rules_fingerprint else None
    yield Code(command_line(name, *(f"{study.name}/{setting.name}" for setting in settings), rules=rules))


def _entries(
    caption: str, entries: Sequence[Entry], source: Callable[[Entry], Setting], printed: int = _PRINTED
) -> Iterator[Block]:
    """The first few in the terminal. On the page, the first few with their boards, and the rest folded."""
    if not entries:
        return
    lines = [f"{number}. {_sentences(entry)}" for number, entry in enumerate(entries, start=1)]
    more = [f"The report has {len(lines) - printed} more."] if lines[printed:] else []
    yield TerminalOnly(
        [
            Bullets(
                [
                    *(
                        f"{number}. {_short(entry)}"
                        for number, entry in enumerate(entries[:printed], start=1)
                    ),
                    *more,
                ],
                caption,
            )
        ]
    )

    def illustrated() -> list[Block]:
        shown = enumerate(entries[:_ILLUSTRATED], start=1)
        boards = [
            block for number, entry in shown for block in with_boards(number, _finding(entry, source(entry)))
        ]
        rest = lines[_ILLUSTRATED:]
        return [caption, *boards, *([Folded(f"{len(rest)} more", rest)] if rest else [])]

    yield PageOnly(illustrated)


def _sentences(entry: Entry) -> str:
    return f"{entry['text']} {entry['evidence']}"


def _short(entry: Entry) -> str:
    """An entry's sentence, with only the main figures behind it."""
    if "counts" in entry:
        counts = next(one for one in entry["counts"] if one["player"] == entry["examples_of"])
    elif "occasions" in entry:
        counts = entry
    else:
        return _sentences(entry)
    return "{} ({played:,} of {occasions:,} chances; {expected:,.0f} expected)".format(
        entry["text"], **counts
    )


def _finding(entry: Entry, setting: Setting, most: int | None = None) -> Finding:
    examples = [
        Example(**shown | {"position": setting.ply(shown["game"], shown["ply"]).position})
        for shown in entry["examples"][:most]
    ]
    return Finding(entry["text"], entry["evidence"], {}, examples)
