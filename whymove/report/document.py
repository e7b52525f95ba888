"""The document in which a feature describes its result once, for the terminal and for the page."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from whymove.common.ledger import save_files
from whymove.report.blocks import (
    Answer,
    Block,
    Board,
    Bullets,
    Diagram,
    Folded,
    Gallery,
    Plot,
    Table,
    on_page,
)
from whymove.report.text import render_text


@dataclass(frozen=True)
class Section:
    """A part of a report. Only the page shows its title, and leaves out a section with nothing to show."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    """A result as a document. Both renderings give the subtitle, the findings and then the sections.

    Parameters
    ----------
    title : str
        The page's title.
    findings : sequence of str
        The few sentences that matter most.
    sections : sequence of Section
    command : str
        The command that reproduces the result, from `command_line`. The page ends with it.
    subtitle : str
        A line that says what was run.
    preparation : sequence of Block
        What the page says before the command.
    files : mapping of str to Path
        Where the result was saved, by label. The text ends with these. The page holds no path.
    headlines : mapping of str to str
        What the page opens with in place of the findings: sentences by their topic, such as `Where it fails`.
    exhibit : sequence of Block
        What the page shows beside them, usually one board.
    """

    title: str
    findings: Sequence[str]
    sections: Sequence[Section]
    command: str = ""
    subtitle: str = ""
    preparation: Sequence[Block] = ()
    files: Mapping[str, Path] = field(default_factory=dict)
    headlines: Mapping[str, str] = field(default_factory=dict)
    exhibit: Sequence[Block] = ()

    def text(self) -> str:
        """Return the report for a terminal. No picture is drawn."""
        blocks = [block for section in self.sections for block in section.blocks]
        return render_text([self.subtitle, Bullets(self.findings), *blocks], self.files)

    def html(self) -> str:
        """Return the report as one page that opens offline. The same report gives the same bytes."""
        from whymove.report.page import render_html

        return render_html(self)

    def _repr_html_(self) -> str:
        """For a notebook: the text, and the board that the page opens with."""
        from whymove.report.page import data_url

        boards = (part for part in _shown(self.exhibit) if isinstance(part, Board))
        images = (
            f'<img width="320" alt="{escape(one.caption)}" src="{data_url(one.svg)}">' for one in boards
        )
        return f"<pre>{escape(self.text())}</pre>{''.join(images)}"

    def figures(self) -> dict[str, str]:
        """Return the text of `report.html` and of each picture that has a name, by file name."""
        named = {name: one for name, one in self._parts() if not isinstance(one, Table) and one.name}
        return {f"{name}.svg": one.svg for name, one in named.items()} | {"report.html": self.html()}

    def export(self, folder: str | Path) -> list[Path]:
        """Write each picture of the page as PDF, and each table as LaTeX. No file but an earlier export is replaced."""
        from whymove.report.paper import latex_of, pdf_of

        files = {}
        for name, part in self._parts():
            if isinstance(part, Table):
                files[f"{name}.tex"] = latex_of(part, name).encode()
            else:
                files[f"{name}.pdf"] = pdf_of(part.svg)
        return save_files(Path(folder).expanduser(), files)

    def _parts(self) -> Iterator[tuple[str, Table | Plot | Diagram | Board]]:
        """Yield the page's tables and pictures. Those without a name are numbered within their section."""
        counts = Counter[str]()
        for section in Section("Findings", self.exhibit), *self.sections:
            words = (
                "-".join(re.findall("[a-z0-9]+", section.title.lower().replace("'", "")))[:40] or "section"
            )
            for part in _shown(section.blocks):
                if isinstance(part, Table) or not (name := part.name):
                    counts[kind := f"{words}-{type(part).__name__.lower()}"] += 1
                    name = f"{kind}-{counts[kind]}"
                yield name, part


def _shown(blocks: Sequence[Block]) -> Iterator[Table | Plot | Diagram | Board]:
    for block in on_page(blocks):
        if isinstance(block, Gallery | Folded):
            yield from _shown(block.blocks)
        elif isinstance(block, Answer):
            yield Board(block.explanation.position, block.explanation.arrows, block.explanation.heading)
        elif isinstance(block, Table | Plot | Diagram | Board):
            yield block


def export(result: Any, folder: str | Path) -> list[Path]:
    """Save a result's figures as PDF and its tables as LaTeX, for a paper.

    Parameters
    ----------
    result
        What `run_study`, `habits`, `diff`, `compare`, `run_tournament`, `run_playtest`, `evolve_fsm`,
        `evolve_utility`, `mine` or `review_games` returned, or a `Report`.
    folder : str or Path

    Returns
    -------
    list of Path
        The files, in the order of the report.

    Raises
    ------
    ValueError
        If the result has no report, or a file is in the way that whymove did not write or that was edited.
    """
    if not isinstance(result, Report):
        if not callable(describe := getattr(result, "to_report", getattr(result, "report", None))):
            raise ValueError(f"a {type(result).__name__} has no report to export")
        result = describe()
    return result.export(folder)


def command_line(*words: object, **options: object) -> str:
    """Write a whymove command, quoted for a shell.

    Parameters
    ----------
    *words
        The subcommand and its arguments.
    **options
        None and False are left out, True is a bare flag, and a list is joined with commas.

    Returns
    -------
    str
        For `command_line("study", "paper", minimax_depth=[1, 3])`, `whymove study paper --minimax-depth 1,3`.
    """
    parts = ["whymove", *map(str, words)]
    for name, value in options.items():
        if value is not None and value is not False:
            parts.append(f"--{name.replace('_', '-')}")
            if value is not True:
                parts.append(",".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
    return shlex.join(parts)
