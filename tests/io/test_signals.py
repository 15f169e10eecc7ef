import numpy as np
import openpyxl
import pandas as pd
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
        "kind,t1,t2,t3\n,V,V,V\n" + ROWS,
        "kind,t3,t1,t2\nup,1.5,0.5,2.5\ndown,2.5,3.5,1.5\nup,1,0.25,2\n",
        "patient,day,kind,t1,t2,t3\n" + "".join(f"P1,2024-01-30,{row}\n" for row in ROWS.split()),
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


@pytest.fixture
def spectra():
    axis, rng = np.arange(400, 440, 2), np.random.default_rng(0)
    peaks = np.tile([410, 430], 6)[:, None] + rng.normal(size=(12, 1))
    frame = pd.DataFrame(np.exp(-(((axis - peaks) / 6) ** 2)).round(4), columns=axis)
    return frame.set_axis(pd.Index(["oak", "ash"] * 6, name="species"))


def test_spectra_are_matched_by_wavelength(read, spectra, tmp_path):
    (trained := patrec.Pipeline().fit(read(spectra.to_csv()))).save(tmp_path / "model")
    model, expected = patrec.load(tmp_path / "model"), trained.predict_proba(spectra.to_numpy())
    wider = spectra.reindex(columns=range(396, 444)).interpolate(axis=1, limit_direction="both")

    for frame in (spectra.iloc[:, ::-1], wider, spectra.sample(frac=1, axis=1, random_state=0)):
        frame.to_csv(tmp_path / "new.csv")
        assert model.predict_proba(tmp_path / "new.csv") == pytest.approx(expected)
        assert model.predict_proba(pd.read_csv(tmp_path / "new.csv")) == pytest.approx(expected)
    spectra.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    assert model.predict_proba(tmp_path / "new.csv") == pytest.approx(expected)
    spectra.iloc[:, :-3].to_csv(tmp_path / "new.csv")
    for short in (tmp_path / "new.csv", spectra.iloc[:, :-3]):
        with pytest.raises(InputError, match=r"from 400 to 432, but .* cover 400 to 438"):
            model.predict(short)


def test_spectra_under_a_bare_header_are_matched_or_refused(read, spectra):
    request = Request(labels="none", schema=read(spectra.to_csv()).schema)
    shuffled = spectra.sample(frac=1, axis=1, random_state=0).to_csv(index=False)
    faulty = {
        "no values from 404 to 430": spectra.drop(columns=range(406, 430, 2)).to_csv(index=False),
        "run from 400 to 418": spectra.iloc[:, :10].reindex(columns=spectra.columns).to_csv(),
        "have 20 values": spectra.iloc[:, :10].to_csv(header=False),
    }

    assert read(shuffled, request).values == pytest.approx(spectra.to_numpy())
    for message, text in faulty.items():
        with pytest.raises(InputError, match=message):
            read(text, request)


def test_a_subject_before_the_class_is_not_taken_for_it(read, spectra):
    frame = spectra.reset_index().set_axis(pd.Index(np.arange(12) // 3, name="Proband"))

    with pytest.raises(InputError, match="'Proband' and 'species' could each hold the classes"):
        read(frame.to_csv())


def test_values_between_the_training_wavelengths_are_interpolated(read):
    request = Request(labels="none", schema=read("label,10,20,30\n" + ROWS).schema)

    assert read("id,5,15,25,35\nx,0,4,2,8\n", request).values.tolist() == [[2, 3, 5]]


@pytest.mark.parametrize("numbered", [False, True])
def test_spectra_in_columns_are_read_as_those_in_rows(read, spectra, numbered):
    names = [f"{name}_{n}" if numbered else name for n, name in enumerate(spectra.index)]
    text = spectra.set_axis(names).T.to_csv(index_label="nm")

    rows, columns = read(spectra.to_csv()), read(text)
    new = read(text, Request(labels="none", schema=rows.schema))

    assert columns.values.tolist() == new.values.tolist() == rows.values.tolist()
    assert columns.schema.axis == rows.schema.axis == list(range(400, 440, 2))
    assert columns.labels.tolist() == rows.labels.tolist()


def test_spectra_in_columns_may_stand_under_numbered_classes(read, spectra):
    data = read(spectra.set_axis([1, 2] * 6).T.to_csv(index_label="nm"))

    assert (data.values.tolist(), data.classes) == (spectra.to_numpy().tolist(), ["1", "2"])


def test_numbered_classes_with_one_signal_each_are_not_an_axis(read, spectra):
    data = read(spectra.set_axis(range(1, 13)).to_csv(header=False))

    assert data.values.tolist() == spectra.to_numpy().tolist()


def test_new_signals_may_keep_or_drop_the_columns_before_them(read):
    schema = read("".join(f"{n % 2},{n // 2},0.5,2.5,1.{n}\n" for n in range(6))).schema

    for start in ("", "7,", "1,7,", "new,7,"):
        new = read(f"{start}0.5,2.5,1.5\n", Request(labels="none", schema=schema))
        assert new.values.tolist() == VALUES[:1]
