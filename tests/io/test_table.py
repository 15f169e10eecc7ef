from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest

import patrec
from patrec.datasets.dataset import Request
from patrec.errors import InputError
from patrec.io import sheet
from patrec.samples import Table

CLEAN = "length,mass,finish,kind\n1.5,1200.25,matt,bolt\n2,-0.5,gloss,nut\n3.25,,matt,bolt\n4,7,matt,nut\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", "  "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": "Parts, spring batch\n\n" + CLEAN,
    "padded title": "Parts;;;\n;;;\n" + GERMAN,
    "empty rows": CLEAN.replace("nut\n", "nut\n\n,,,\n"),
    "footer": CLEAN + "Measured on Monday\n",
    "totals": CLEAN + "Total,1206.75,,\n",
    "units under the header": CLEAN.replace("kind\n", "kind\nmm,g,,\n"),
    "groups over the header": "size,size,look,look\n" + CLEAN,
    "units in the cells": CLEAN.replace("1.5", "1.5mm").replace("3.25", "3.25 mm"),
    "a failed formula": CLEAN.replace(",,", ",#DIV/0!,"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces round cells": CLEAN.replace(",", " , "),
    "stray capitals": CLEAN.replace("7,matt,nut", "7,MATT,Nut."),
    "excel's hint": "sep=;\n" + GERMAN,
    "pandas' index": "".join(f"{n},{line}\n" for n, line in zip(["", *"0123"], CLEAN.split())),
}


@pytest.fixture
def read(tmp_path):
    def load(text, name="table.csv", request=None, **options):
        if text is not None:
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return patrec.create("table", path=tmp_path / name, **options).load(request)

    return load


def assert_is_the_clean_table(table):
    expected = [[1.5, 1200.25, 1], [2, -0.5, 0], [3.25, np.nan, 1], [4, 7, 1]]
    assert np.array_equal(table.values, expected, equal_nan=True)
    assert [(c.name, c.categories) for c in table.columns] == [
        ("length", None),
        ("mass", None),
        ("finish", ["gloss", "matt"]),
    ]
    assert table.labels.tolist() == ["bolt", "nut", "bolt", "nut"]


@pytest.mark.parametrize("text", [CLEAN, *SAVED.values()], ids=["clean", *SAVED])
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    assert_is_the_clean_table(read(text))


def test_a_workbook_reads_the_same(read, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Parts"], [], *(line.split(",") for line in CLEAN.split())]:
        book.active.append([float(c) if c[-1:].isdigit() else c or None for c in row])
    book.save(tmp_path / "parts.xlsx")

    assert_is_the_clean_table(read(None, "parts.xlsx"))


def test_an_arff_file_reads_the_same(read):
    head = "% parts\n@relation p\n@attribute length real\n@ATTRIBUTE 'mass' NUMERIC\n"
    head += "@attribute finish {matt, gloss}\n@attribute kind {bolt,nut}\n\n@data\n"

    assert_is_the_clean_table(
        read(head + CLEAN.partition("\n")[2].replace(",,", ",?,"), "parts.arff")
    )


def test_labels_stay_as_typed(read):
    assert read("x,y\n1,NA\n2,None\n3,01\n4,1\n", label="y").labels.tolist() == [
        "NA",
        "None",
        "01",
        "1",
    ]


def test_case_is_kept_where_it_may_mean_something(read):
    assert read("x,y\n1,AA\n2,Aa\n3,aa\n", label="y").labels.tolist() == ["AA", "Aa", "aa"]


def test_without_a_header_columns_are_numbered_from_one(read):
    table = read("a 1 5\nb 2 6\n", header=False, label=1, ignore=[3])
    new = read("7\n8\n", header=False, request=Request(0, "none", table.schema))

    assert (table.values.tolist(), table.labels.tolist()) == ([[1], [2]], ["a", "b"])
    assert new.values.tolist() == [[7], [8]]


def test_a_test_table_is_matched_by_name_and_by_the_training_categories(read):
    request = Request(0, "none", read(CLEAN).schema)

    new = read("finish,extra,Mass,length\nmatt,x,2,1\nrusty,y,4,3\n", request=request)

    assert new.values.tolist() == [[1, 2, 1], [3, 4, -1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1,234;a\n2,345;b\n", "'1,234' could be a fraction or a thousand.*`decimal`"),
        ("x\ty\n1.234\ta\n987\tb\n", "'1.234' could be a fraction or a thousand"),
        ("x,y\n10mm,a\n2 cm,b\n", "'x' mixes the units cm, mm"),
        ("x,y\n1,a\n2,(reject)\n", r"no class can be named \(reject\)"),
        ("x,y\n" + "".join(f"1,{n / 7}\n" for n in range(20)), "20 different.*continuous"),
        ("x,y\n" + "".join(f"1,{n * n}\n" for n in range(20)), "20 different.*continuous"),
        ("x,y\n1,a\n2,\n3,b\n4,\n", "as merged cells are exported"),
        ("x,y\n1,a\n".encode("utf-16-le"), "not utf-8 text.*--encoding"),
        ("x,y\n1,é\n".encode("cp1252"), "not utf-8 text.*`encoding`"),
        ("x,z,y\n1,2,a\n3,4,5,b\n6,7,a\n", "line 3: it has 4 cells"),
        (
            "x,y\n" + "".join(f"{n},a\n" for n in (1, 2, 3, "4o", 5, 6, 7)),
            "line 5: '4o' in the column 'x'",
        ),
        ("1.5,2.5,a\n3.5,4.5,b\n", "looks like data.*`header: false`"),
        ("x,x,y\n1,2,a\n", "two columns named 'x'"),
        ("x,kind\n1,a\n", "no column 'y'"),
        ("x,y\n", "no rows"),
        ("", "no rows"),
        (";\n", "no rows"),
        ('x,y\n1,a\n2,"b\n3,a\n4,b\n', "line 3: there is a quote that is never closed"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, label="y")


def test_a_measurement_is_not_taken_for_the_label(read):
    with pytest.raises(InputError, match="not clear which column holds the classes"):
        read("kind,mass\na,1.5\nb,2.5\n")


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(sheet, "MOST_ROWS", 3)

    with pytest.raises(InputError, match="more than 3 rows"):
        read(CLEAN)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d-%b-%y", "%B %d, %Y", "%Y%m%d",
     "%Y/%m/%d %I:%M %p", "%a, %d %b %Y", "%Y-%m-%dT%H:%M:%SZ", "%Y年%m月%d日", "%c", "%d%b%Y"],
)  # fmt: skip
def test_dates_are_times_and_not_features(read, form):
    days = np.array(["2024-01-30", "2024-02-03", "2023-12-01"], "M8[D]")
    rows = [f"{day:{form}}\t{n}\ta\n" for n, day in enumerate(days.tolist())]

    table = read("when\tx\tclass\n" + "".join(rows))

    assert [column.name for column in table.columns] == ["x"]
    assert np.array_equal(table.context["when"], days)


@pytest.mark.parametrize(
    "cells",
    ["3. März 2024|4. Okt. 2024", "3 mars 2024|4 octobre 2024", "3 de marzo de 2024|4 de oct. de 2024",
     "Mar-24|Oct-24", "3-Mar|4-Oct", "3.3.24|14.10.24", "45354|45569", "1709424000|1728000000"],
)  # fmt: skip
def test_dates_may_be_foreign_short_or_counted(read, cells):
    table = read("date,x,class\n" + "".join(f"{cell},1,a\n" for cell in cells.split("|")))

    assert pd.DatetimeIndex(table.context["date"]).month.tolist() == [3, 10]


@pytest.mark.parametrize(
    "cells", ["Set 1|Set 2", "Gene-12|Marker-13", "1:10|1:20", "1.2.10|1.3.11", "45354|45569"]
)
def test_what_only_resembles_a_time_stays_a_feature(read, cells):
    table = read("time,class\n" + "".join(f"{cell},a\n" for cell in cells.split("|")))

    assert [column.name for column in table.columns] == ["time"]


def test_the_order_of_day_and_month_is_not_guessed(read):
    text = "when,x,class\n01/02/2024,1,a\n02/01/2024,2,a\n"

    with pytest.raises(InputError, match=r"'01/02/2024'.*`day_first`"):
        read(text)
    assert str(read(text, day_first=True).context["when"][0]).startswith("2024-02-01")


def test_rows_keep_their_numbers_and_an_empty_group_cell_affects_only_its_row(read):
    text = 'who,lot,x,class\nA,7,1,a\n\nA,8,2,"a\n"\n,9,3,b\n,,,\n,9,4,b\n'

    table = read(text, group="who", ignore="lot")

    assert table.names.tolist() == ["1", "3", "4", "6"]
    assert table.group_codes.tolist() == [0, 0, 1, 2]
    assert table.context["lot"].tolist() == [7, 8, 9, 9]
    assert read(text, group=False).groups is None


def labelled(labels):
    return "x,class\n" + "".join(f"{n % 3},{label}\n" for n, label in enumerate(labels))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["SOX2", "Sox2"] * 30, {"SOX2": 30, "Sox2": 30}),
        (["Sound", "sound"] * 30, {"Sound": 30, "sound": 30}),
        (["1", "2"] * 50 + ["?", "NA", "1.0", "#N/A", "-"], {"1": 51, "2": 50}),
        (["EU", "NA", "AS"] * 9 + ["?"], {"AS": 9, "EU": 9, "NA": 9}),
        (["mild", "severe"] * 20 + ["none", "n/a", "MILD"], {"mild": 21, "none": 1, "severe": 20}),
        (["1.1", "1.10", "2.0"] * 3, {"1.1": 3, "1.10": 3, "2.0": 3}),
        (["TRUE", "True", "false"] * 3, {"TRUE": 6, "false": 3}),
        (range(1, 41), {str(n): 1 for n in range(1, 41)}),
    ],
)
def test_labels_are_merged_or_dropped_only_where_they_are_slips(read, labels, expected):
    assert Counter(read(labelled(labels), label="class").labels.tolist()) == expected


@pytest.mark.parametrize(
    ("training", "test"),
    [("0 1", "0.0 1.0"), ("0.0 1.0", "0 1"), ("01 02", "1 2"), ("0.5 1.0", ".50 1"),
     ("False True", "FALSE TRUE"), ("bolt nut", "Bolt NUT"), ("EU NA", "EU NA")],
)  # fmt: skip
def test_a_test_set_has_the_training_sets_classes(read, training, test):
    known = read(labelled(training.split() * 5), label="class")

    new = read(labelled(test.split()), label="class", request=Request(schema=known.schema))

    assert new.labels.tolist() == known.classes


def test_a_last_row_is_a_footer_only_if_it_sums_up(read):
    rows = "class,x,y\n" + "part,1,2\nnone,3,4\n" * 3

    assert read(rows + "total,12,18\ntotal,5,6\n").labels.tolist()[-3:] == [
        "none",
        "total",
        "total",
    ]
    assert len(read(rows + "total,5,6\n")) == 7
    assert len(read(rows + "Mean,2,3\nSD,1.1,1.1\n")) == 6
    assert len(read(rows + "Mittelwert,2.00,3.00\nStdabw,1.10,1.10\n")) == 6
    assert len(read(rows + "total,12,18\n")) == len(read(rows + "Summe,12,18\n")) == 6


def test_a_failed_formula_is_listed(read):
    table = read("x,class\n1,a\n#N/A,a\n#WERT!,b\ninf,b\n")

    assert np.isnan(table.values[1:]).all()
    assert table.notes[-1].items == [
        "#N/A in 'x', line 3",
        "#WERT! in 'x', line 4",
        "inf in 'x', line 5",
    ]


def test_a_point_marks_thousands_where_another_column_has_decimal_commas(read):
    table = read("n\tx\tclass\n1.234\t0,5 %\ta\n12.000\t2 %\ta\n")
    request = Request(0, "none", table.schema)

    assert table.values.tolist() == [[1234, 0.5], [12000, 2]]
    assert read("n;x\n2.500;3\n", request=request).values.tolist() == [[2500, 3]]
    with pytest.raises(InputError, match="'3 g' in the column 'x' is not a number of %"):
        read("n;x\n2;3 g\n", request=request)


def test_codes_that_start_with_a_digit_stay_categories(read):
    table = read("well,grade,class\n1A,<3,a\n2B,>=3,a\n3A,NA,b\n4C,<3,b\n")

    assert [c.categories for c in table.columns] == [["1A", "2B", "3A", "4C"], ["<3", ">=3", "NA"]]


def test_new_rows_without_a_header_may_lack_the_label_or_the_unused_columns(read):
    table = read("a,1,5,\nb,2,6,\n", header=False, label=1, ignore=[3])

    for text in ("7\n", "7,9\n", "7,9,x\n", "a,7,9,x\n"):
        new = read(text, header=False, request=Request(0, "none", table.schema))
        assert np.array_equal(new.values, [[7, np.nan]], equal_nan=True)


def test_equal_rows_are_copies_only_if_they_could_not_agree_by_chance():
    rng = np.random.default_rng(0)

    def identities(values):
        return Table(values).stored(None, threads=1, splits=True)[1]

    assert identities(rng.integers(2, size=(200, 3))) is None
    assert len(set(identities(rng.random((100, 3)).repeat(2, axis=0)).tolist())) == 100
