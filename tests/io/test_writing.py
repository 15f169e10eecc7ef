import csv
import io

import numpy as np

from patrec.io.writing import as_csv


def test_text_that_can_compute_nothing_is_written_as_typed():
    plain, formulas = (
        ["+/+", "-/fl", "+", "--", "-80 °C"],
        ["+A1", "-1+2", "@SUM(A1)", "+/+cmd|x!A1"],
    )

    lines = as_csv({"=name": plain + formulas}).to_pybytes().decode().splitlines()

    assert lines == ["'=name", *plain, *(f"'{text}" for text in formulas)]


def test_any_cell_is_read_back_as_written_and_a_formula_stays_text():
    names = ["plain", 'say "so"', "a,b", "two\nlines", "", "-3", " =1+1", "x-y"]
    columns = {"a,name": names, "count": np.arange(8), "share": [0.3, None, *[np.nan] * 6]}

    header, *rows = csv.reader(io.StringIO(as_csv(columns).to_pybytes().decode(), newline=""))

    assert header == list(columns)
    assert [row[0] for row in rows] == [*names[:6], "' =1+1", "x-y"]
    assert [row[1:] for row in rows[:3]] == [["0", "0.3"], ["1", ""], ["2", ""]]
