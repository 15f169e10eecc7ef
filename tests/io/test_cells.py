"""Splitting text and reading numbers, against Python's own."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

from patrec.errors import InputError
from patrec.io.delimited import split
from patrec.samples.cells import Cells
from patrec.samples.numbers import parse_numbers


def rows(text, separator=",", *marks):
    found = split(Path("t"), text.encode(), separator, *marks).rows()
    return [(line, cells) for line, cells in found if any(cells)]


def test_any_text_splits_as_the_csv_module_splits_it():
    rng, compared = np.random.default_rng(0), 0
    for _ in range(1000):
        text = "".join(rng.choice([*'ab1é,,""\n\t'], rng.integers(30))) + "\n"
        expected = csv.reader(io.StringIO(text))
        try:
            found = [[cell.strip() for cell in cells] for _, cells in rows(text)]
        except InputError:
            continue
        compared += 1

        assert [row for row in found if any(row)] == [
            row for cells in expected if any(row := [cell.strip() for cell in cells])
        ]
    assert compared > 600


def test_aligned_columns_split_at_runs_of_spaces_and_tabs_outside_quotes():
    assert rows('  1 \t "a  b"  ""\n\n2\t3 \n', " ") == [(1, ["1", "a  b", ""]), (3, ["2", "3"])]


def test_lines_are_counted_past_a_title_an_empty_line_and_a_quoted_newline():
    assert rows('T\n\n"a\nb",1\nc,2\n') == [(1, ["T"]), (3, ["a\nb", "1"]), (5, ["c", "2"])]


def test_a_quote_may_follow_a_space():
    assert rows('a, "b,c"\n') == [(1, ["a", "b,c"])]


def test_an_escape_keeps_a_quote():
    assert rows("'it\\'s, so',1\n", ",", "'", "\\") == [(1, ["it's, so", "1"])]


@pytest.mark.parametrize("form", ["{!r}", "{:.4f}", "{:+g}", "{:.7E}", "{:.18e}", "{:.25f} "])
@pytest.mark.parametrize("mark", ".,")
def test_numbers_are_read_to_the_nearest_float(form, mark):
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal(20_000) * 10.0 ** rng.integers(-30, 30, 20_000)
    texts = [form.format(number) for number in numbers.tolist()]
    cells = Cells.of([text.replace(".", mark) for text in texts])

    assert parse_numbers(cells, mark)[0].tolist() == list(map(float, texts))


def test_numbers_at_the_edges_of_a_float_are_read_to_the_nearest_too():
    texts = "9007199254740993 9007199254740995 1e23 4.9e-324 1.7976931348623157e308 0e99 .5 5. -0"
    texts += " 9999999999999999999 18446744073709551616 0.000000000000000000000000001"

    assert parse_numbers(Cells.of(texts.split()), ".")[0].tolist() == [*map(float, texts.split())]


def test_what_only_starts_like_a_number_is_a_word():
    texts = "1.2.3 1e 1e+ e5 --1 1-2 1e5x 0x10 1e999 1_0 + 2024-01-02 1e1.5 1,5"

    values, words = parse_numbers(Cells.of(texts.split()), ".")

    assert np.isnan(values).all()
    assert words.all()
