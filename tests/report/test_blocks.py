from xml.etree import ElementTree

import numpy as np

from patrec.report.blocks import Failure, Number, Section, Table
from patrec.report.latex import latex
from patrec.report.media import svg
from patrec.report.page import render_section
from patrec.report.scores import entry, score_table
from patrec.report.style import method_colour, method_styles, new_figure

SCORES = {
    "features": ["hu", "hu", "hu"],
    "method": ["selected", "svm", "bp"],
    "chosen": ["svm", None, None],
    "status": ["ok", "ok", "it ran out of memory"],
    "accuracy": [0.9, 0.925, None],
    "unused": [None, None, None],
}


def texts(figure):
    return [node.text for node in ElementTree.fromstring(svg(figure)).findall(".//{*}text")]


def test_a_score_table_folds_choices_and_failures_into_its_rows():
    table = score_table(SCORES, "")

    assert table.header == ["features", "method", "accuracy (%)"]
    assert table.rows[0] == ["hu", "selected: svm", Number(0.9, "90.0", "", 0.9)]
    assert table.rows[2] == ["hu", "bp", Failure("it ran out of memory")]
    assert table.marked == [0]


def test_a_failed_row_reaches_the_overview_and_the_table_is_saved_as_latex(tmp_path):
    section = render_section(Section("", [score_table(SCORES, "")]), tmp_path)

    assert section.failures == ["bp on hu failed: it ran out of memory"]
    assert r"hu & svm & 92.5 \\" in (tmp_path / "scores.tex").read_text()


def test_latex_sets_an_interval_small():
    table = Table("", "", ["accuracy"], [[entry(0.925, 0.85, 0.99, percent=True)]])

    assert r"92.5 {\scriptsize (85.0--99.0)} \\" in latex(table)


def test_latex_sets_a_minus_sign_that_pdflatex_knows():
    assert r"$-$1.500 \\" in latex(
        Table("", "", ["weight"], [[Number(-1.5, "\N{MINUS SIGN}1.500")]])
    )


def test_latex_escapes_every_special_character():
    rows = [["$a_b$ & 5% #1"], [r"\input{x}^~"], ["[1] <b> a--b"], ["坦克"]]

    lines = latex(Table("", "", ["name"], rows)).splitlines()

    assert lines[5:9] == [
        r"\$a\_b\$ \& 5\% \#1 \\",
        r"\textbackslash{}input\{x\}\textasciicircum{}\textasciitilde{} \\",
        r"{[}1] \textless{}b\textgreater{} a-{}-b \\",
        r"坦克 \\",
    ]


def test_a_figure_holds_its_names_as_text_and_needs_no_font_for_them(recwarn):
    names = ["$a_b$", "<b>x</b> & y", "坦克", r"$\broken{$"]
    figure, (axes,) = new_figure(4, 3)
    axes.set_xticks(range(4), names)

    assert set(names) <= set(texts(figure))
    assert not recwarn


def test_a_logarithmic_axis_has_plain_numbers():
    figure, (axes,) = new_figure(4, 3)
    axes.semilogy(np.logspace(-2, 1, 4))

    assert {"0.01", "0.1", "1", "10"} <= set(texts(figure))


def test_a_method_keeps_its_colour_in_any_company():
    names = ["svm(C=1)", "bp", "my own"]

    forward, backward = method_styles(names), method_styles(names[::-1])[::-1]

    assert [style["color"] for style in forward] == [style["color"] for style in backward]
    assert forward[0]["color"] == method_colour("svm") != method_colour("bp")


def test_two_lines_of_one_method_differ_in_shade_marker_and_dash():
    first, second = method_styles(["svm(C=1)", "svm(C=10)"])

    assert all(first[key] != second[key] for key in ("color", "marker", "ls"))
