"""A report's pictures as PDF and its tables as LaTeX."""

import re
from itertools import islice

from whymove.common.terminal import printable
from whymove.report.blocks import Cell, Table
from whymove.report.page import legible_xml

_ROWS = 40  # in one float, which cannot run over a page
_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # In braces these form no ligature, and are no option of the row's end before them.
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
    }
)


def pdf_of(svg: str) -> bytes:
    """Convert a picture to vector PDF with embedded fonts."""
    from vl_convert import svg_to_pdf

    # Graphviz spells its last resort so that the converter misses it, and the text would vanish.
    return svg_to_pdf(legible_xml(svg[svg.index("<svg") :]).decode().replace(',sans-Serif"', ',sans-serif"'))


def latex_of(table: Table, label: str) -> str:
    """Write a table as floats for `\\input`. One that is wider than the line shrinks."""
    columns = "".join("l" if place < table.texts else "r" for place in range(len(table.header)))
    rows = iter([" & ".join(map(_cell, row)) + r" \\" for row in table.cells])
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for start in range(0, max(len(table.rows), 1), _ROWS):
        lines += [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{_text(table.caption)}{' (continued)' if start else ''}}}",
            *([] if start else [rf"\label{{tab:{label}}}"]),
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            " & ".join(map(_text, table.header)) + r" \\",
            r"\midrule",
            *islice(rows, _ROWS),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join([*lines, ""])


def _cell(cell: Cell) -> str:
    return _text(cell.text) + (rf" {{\footnotesize ({_text(cell.interval)})}}" if cell.interval else "")


def _text(text: str) -> str:
    plain = printable([text]).encode(errors="backslashreplace").decode()
    with_minus = re.sub(r"^-(?=[\d.,]+(\\%)?( to |$))|(?<= to )-(?=\d)", "$-$", plain.translate(_SPECIAL))
    return re.sub("-(?=-)", "-{}", with_minus)
