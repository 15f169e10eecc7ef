"""A table as LaTeX."""

import re

from patrec.report.blocks import Entry, Failure, Number, Table

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\N{MINUS SIGN}": "$-$",
        # After the `\\` that ends a row, either would be read as its argument.
        "[": "{[}",
        "*": "{*}",
    }
)


def latex(table: Table) -> str:
    width = len(table.header)
    numeric = {at for row in table.rows for at, each in enumerate(row) if isinstance(each, Number)}
    lines = [
        r"% Needs \usepackage{booktabs}; names in other scripts need XeLaTeX or LuaLaTeX.",
        rf"\begin{{tabular}}{{{''.join('lr'[at in numeric] for at in range(width))}}}",
        r"\toprule",
        " & ".join(map(_escaped, table.header)) + r" \\",
        r"\midrule",
    ]
    for position, row in enumerate(table.rows):
        cells = [_cell(each, width - at, position in table.marked) for at, each in enumerate(row)]
        lines.append(" & ".join(cells) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _cell(entry: Entry, room: int, bold: bool) -> str:
    if isinstance(entry, Failure):
        return rf"\multicolumn{{{max(room, 1)}}}{{l}}{{failed: {_escaped(entry.reason)}}}"
    text, aside = (entry.text, entry.aside) if isinstance(entry, Number) else (entry, "")
    main = rf"\textbf{{{_escaped(text)}}}" if bold and text else _escaped(text)
    return rf"{main} {{\scriptsize ({_escaped(aside)})}}" if aside else main


def _escaped(text: str) -> str:
    # Two hyphens would join into a dash.
    return re.sub(r"-(?=-)", "-{}", " ".join(text.split()).translate(_ESCAPES)).replace("–", "--")
