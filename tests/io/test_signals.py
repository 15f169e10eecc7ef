import numpy as np
import openpyxl
import pytest

import patrec
from patrec.datasets.dataset import Request
from patrec.errors import InputError
from patrec.samples import Schema

ROWS = "up,0.5,2.5,1.5\ndown,3.5,1.5,2.5\nup,0.25,2,1\n"
VALUES = [[0.5, 2.5, 1.5], [3.5, 1.5, 2.5], [0.25, 2, 1]]
NEW = Request(labels="none", schema=Schema("signals", length=3))
nan = np.nan


@pytest.fixture
def read(tmp_path):
    def load(text, request=None, name="signals.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return patrec.create("signals", path=tmp_path / name, **options).load(request)

    return load


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "kind,t1,t2,t3\n" + ROWS,
        "label,0,1,2\n" + ROWS,
        "species,400.1,402.3,404.9\n" + ROWS,
        "0,1,2,3\n" + ROWS,
        "Taps, recorded in May\n\nkind,t1,t2,t3\n" + ROWS,
        "\ufeff" + ROWS.replace("\n", "\r\n"),
        ROWS.replace(",", ";").replace(".", ","),
        ROWS.replace(",", "   "),
        "a,b,c,class\n0.5,2.5,1.5,up\n3.5,1.5,2.5,down\n0.25,2,1,up\n",
        ",label,0,1,2\n0,up,0.5,2.5,1.5\n1,down,3.5,1.5,2.5\n2,up,0.25,2,1\n",
        "id,a,b,c,class\n7,0.5,2.5,1.5,up\n8,3.5,1.5,2.5,down\n9,0.25,2,1,up\n",
    ],
)
def test_each_way_of_saving_gives_the_same_signals(read, text):
    data = read(text)

    assert data.values.tolist() == VALUES
    assert data.labels.tolist() == ["up", "down", "up"]
    assert data.names.tolist() == ["1", "2", "3"]


def test_a_workbook_and_an_arff_file_are_read(read, tmp_path):
    book = openpyxl.Workbook()
    for label, row in zip("aba", VALUES):
        book.active.append([label, *row])
    book.save(tmp_path / "signals.xlsx")
    head = "@attribute a numeric\n@attribute b numeric\n@attribute target {1,2}\n@data\n"

    assert patrec.create("signals", path=tmp_path / "signals.xlsx").load().values.tolist() == VALUES
    assert read(head + "0.5,3,1\n4,2,2\n", name="s.arff").values.tolist() == [[0.5, 3], [4, 2]]


@pytest.mark.parametrize("header", ["kind,subject,t1,t2,t3\n", "label,subject,400,402,404\n", ""])
def test_a_numeric_subject_is_not_the_first_value(read, header):
    text = header + "".join(f"up,{n // 2},0.5,2.5,1.{n}\n" for n in range(6))
    name = "subject" if header else "2"

    assert read(text).values[:, 0].tolist() == [0.5] * 6
    assert [column.tolist() for column in read(text).context.values()] == [[0, 0, 1, 1, 2, 2]]
    assert read(text, group=name).group_codes.tolist() == [0, 0, 1, 1, 2, 2]


def test_a_first_signal_that_rises_is_no_header(read):
    assert len(read("rise,1,2,3\nfall,3,1,2\nrise,2,4,3\n")) == 3
    assert len(read("1,1,2,3\n2,3,1,2\n")) == 2


@pytest.mark.parametrize("short", ["a,1,2", "a,1,2,,", "a,1,2,NaN,NaN"])
def test_short_signals_end_in_nan_and_gaps_are_named(read, short):
    data = read(f"{short}\nb,4,,2,1\nb,1,5,2,1\n")

    assert np.array_equal(data.values[:2], [[1, 2, nan, nan], [4, nan, 2, 1]], equal_nan=True)
    assert [note.items for note in data.notes] == [["1"], ["2"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,1,2,3\nb,1,2 mV,3\n", "line 2: '2 mV' is not a plain number"),
        ("0.5,2.5,1.5,1\n3.5,1.5,2.5,2\n", "line 1: '0.5' does not look like a class"),
        ("label,1,2,3\n", "a header but no rows"),
        ("1\n2\n", "holds no signals"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5,2,1\n", [0.5, 2, 1]),
        ("up,0.5,2,1\n", [0.5, 2, 1]),
        ("?,0.5,2,1\n", [0.5, 2, 1]),
        ("7,3,2,1\n", [3, 2, 1]),
        ("3,2,1\n", [3, 2, 1]),
        ("0.5,2\n", [0.5, 2, nan]),
        ("0.5,2,1,4,6\n", [0.5, 2, 1, 4, 6]),
    ],
)
def test_new_signals_may_or_may_not_start_with_a_label(read, text, expected):
    data = read(text, NEW)

    assert np.array_equal(data.values, [expected], equal_nan=True)
    assert data.labels is None


def test_whole_numbers_of_a_strange_length_are_not_guessed_at(read):
    with pytest.raises(InputError, match="may be a label or a value"):
        read("1,2,3,2,5,6\n", NEW)


def test_signals_to_cluster_need_no_labels(read):
    unlabelled = read("0.5,2.5,1.5\n3.5,1.5,2.5\n", Request(labels="named"))

    assert (unlabelled.labels, unlabelled.values.tolist()) == (None, VALUES[:2])
    assert read(ROWS, Request(labels="named")).labels.tolist() == ["up", "down", "up"]
