"""The sections that a study leads with: habits, weak spots, and what each swept parameter changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from whymove.analysis.habits.findings import Finding
from whymove.analysis.habits.games import Example
from whymove.analysis.habits.report import METHOD, with_boards
from whymove.common.wording import counted
from whymove.experiments.study.report.pictures import DETAILED_SETTINGS, Pictures
from whymove.records.study import MINED_GAMES, Setting
from whymove.report import (
    Block,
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
    name = study.setting().name
    summary = " ".join(findings.habits[name]["summary"])
    lines = [
        f"This is about {name}, the setting that searches most. {summary}" if study.settings[1:] else summary
    ]
    if study.plan.games > MINED_GAMES:
        lines.append(
            f"Models come from the first {MINED_GAMES:,} games; `whymove habits` and `mine` take them all."
        )
    return lines


def headlines(findings: Findings) -> list[str]:
    """The first entry of each list. The page opens with them, as its sections are long."""
    found = findings.habits[findings.study.setting().name]
    lists = (
        found["habits"],
        found["weak_spots"],
        *(change["differences"] for change in findings.changes.values()),
    )
    return [entries[0]["text"] for entries in lists if entries]


def habits(findings: Findings, pictures: Pictures) -> Section:
    main = findings.study.setting()
    found = findings.habits[main.name]

    def more() -> Iterator[Block]:
        if svg := pictures.models.get(main.name):
            yield Diagram(svg, "The behaviour model. It lies beside this report as JSON, PNML and SVG.")
        yield METHOD
        others = [setting for setting in findings.study.settings if setting.name != main.name]
        for setting in others[:DETAILED_SETTINGS]:
            yield Folded(f"At {setting.name}", list(_other_setting(findings, pictures, setting)))

    listed = _entries("Habits, the strongest first:", found["habits"], lambda _: main)
    return Section("Habits", [*listed, PageOnly(lambda: list(more()))])


def _other_setting(findings: Findings, pictures: Pictures, setting: Setting) -> Iterator[Block]:
    found = findings.habits[setting.name]
    yield " ".join(found["summary"])
    if svg := pictures.models.get(setting.name):
        yield Diagram(svg)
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
        [block for change in findings.changes.values() for block in _change(findings, change, printed)],
    )


def _change(findings: Findings, change: dict[str, Any], printed: int) -> Iterator[Block]:
    study, ends = findings.study, "From {} to {}".format(*change["players"])
    settings = dict(zip(change["players"], map(study.setting, change["settings"]), strict=True))
    if not (differences := change["differences"]):
        yield f"{ends}, no change in the kinds of move that it chooses is confirmed."
        return
    caption = f"{ends}, its play changes in {counted(len(differences), 'way')}:"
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


def _finding(entry: Entry, setting: Setting) -> Finding:
    examples = [
        Example(**shown | {"position": setting.ply(shown["game"], shown["ply"]).position})
        for shown in entry["examples"]
    ]
    return Finding(entry["text"], entry["evidence"], {}, examples)
