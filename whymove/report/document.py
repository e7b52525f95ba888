"""The document in which a feature describes its result once, for the terminal and for the page."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whymove.report.blocks import Block, Board, Bullets, Diagram, Folded, Gallery, Plot, on_page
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
    """

    title: str
    findings: Sequence[str]
    sections: Sequence[Section]
    command: str = ""
    subtitle: str = ""
    preparation: Sequence[Block] = ()
    files: Mapping[str, Path] = field(default_factory=dict)

    def text(self) -> str:
        """Return the report for a terminal. No picture is drawn."""
        blocks = [block for section in self.sections for block in section.blocks]
        return render_text([self.subtitle, Bullets(self.findings), *blocks], self.files)

    def html(self) -> str:
        """Return the report as one page that opens offline. The same report gives the same bytes."""
        from whymove.report.page import render_html

        return render_html(self)

    def figures(self) -> dict[str, str]:
        """Return the text of `report.html` and of each picture that has a name, by file name."""
        pictures = (picture for section in self.sections for picture in _pictures(section.blocks))
        return {f"{one.name}.svg": one.svg for one in pictures if one.name} | {"report.html": self.html()}


def _pictures(blocks: Sequence[Block]) -> Iterator[Plot | Diagram | Board]:
    for block in on_page(blocks):
        if isinstance(block, Gallery | Folded):
            yield from _pictures(block.blocks)
        elif isinstance(block, Plot | Diagram | Board):
            yield block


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
