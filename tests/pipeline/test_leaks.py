"""Related samples, identifiers, order in time and backgrounds, found from the data alone."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from shapes import L, T, polygon
from sklearn.datasets import load_breast_cancer, load_wine

from benchmarks.running import described, evaluated
from patrec.errors import InputError
from patrec.tasks.classify.otherwise import otherwise

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

OWNERS = np.arange(160) // 8
NEAREST = "methods: nearest_neighbour, split: {folds: 4}"


def config(frame, keys=NEAREST, data="use: table"):
    frame.to_csv("data.csv", index=False)
    return f"experiments: {{e: {{data: {{{data}, path: data.csv}}, {keys}}}}}"


def selected(config):
    return pd.DataFrame(evaluated(config)[1].tables["scores.csv"]).iloc[0]


def noise(rows, columns=10, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).standard_normal((rows, columns))).add_prefix(
        "x"
    )


def patients(spread=0.02, **columns):
    """Twenty, with eight rows each and four classes that mean nothing, in a shuffled file."""
    values = noise(20).iloc[OWNERS].reset_index(drop=True) + spread * noise(160, seed=1)
    return values.assign(**columns, label=OWNERS % 4).sample(frac=1, random_state=0)


def groups(config):
    return len(set(described(config).data.group_codes))


def unused(config):
    return [column.name for column in described(config).data.columns if not column.used]


@pytest.mark.parametrize("heading", ["patient_id", "mouse", "患者"])
@pytest.mark.parametrize("form", ["P{:02}", "{}7", "{}"])
def test_a_column_of_specimens_is_found_under_any_name_despite_odd_entries(heading, form):
    cells = [form.format(owner) for owner in OWNERS]
    cells[3], cells[50] = "", form.format(999)

    assert groups(config(patients(spread=0.6, **{heading: cells}))) == 20


def test_near_copies_that_nothing_names_score_chance_and_the_difference_is_told():
    study, evaluation = evaluated(config(patients()))
    accuracy = evaluation.tables["scores.csv"]["accuracy"][0]

    assert accuracy < 0.45
    assert evaluation.remarks == ["Near-copies were kept together (20)"]
    assert "scored 100.0%" in otherwise(study, study.experiment.cells[0], evaluation.findings)[0]


def test_group_false_switches_it_off():
    assert selected(config(patients(who=OWNERS), data="use: table, group: false")).accuracy == 1


def test_a_subject_column_of_signals_is_their_group():
    frame = patients(spread=0.6, subject=OWNERS)
    frame = frame[["label", "subject", *frame.columns[:10]]]

    data = described(config(frame, data="use: signals")).data

    assert (len(set(data.group_codes)), data.values.shape[1]) == (20, 10)


def test_speakers_who_say_every_word_stay_together(public_data):
    path = public_data / "tables" / "vowel.csv"

    data = described(f"experiments: {{e: {{data: {{use: table, path: '{path}'}}}}}}").data

    assert len(set(data.group_codes)) == 15
    assert "by the column 'Speaker Number'" in str(data.notes)


@pytest.mark.parametrize("count", [4, 12])
def test_an_ordinary_category_that_predicts_the_class_stays_a_feature(count):
    kinds = np.random.default_rng(0).integers(count, size=160)
    frame = noise(160, 2).assign(material=np.array(list("abcdefghijkl"))[kinds], label=kinds % 2)

    assert selected(config(frame, "methods: svm, split: {folds: 4}")).accuracy > 0.95


@pytest.mark.parametrize("heading", ["part_no", "序号"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_running_number_is_left_out(heading, shuffled):
    labels = np.arange(120) // 40
    frame = noise(120, 3).assign(**{heading: np.arange(120) + 1000 * labels}, label=labels)

    assert unused(config(frame.sample(frac=1, random_state=0) if shuffled else frame)) == [heading]


def test_a_number_that_counts_the_specimens_by_class_is_left_out_beside_their_names():
    frame = patients(who=[f"m{owner}" for owner in OWNERS], k=OWNERS % 4 * 5 + OWNERS // 4)

    assert unused(config(frame)) == ["who", "k"]
    assert unused(config(frame, data="use: table, group: who")) == ["k"]


def test_a_stray_word_among_the_numbers_of_specimens_affects_only_its_row():
    cells = [*OWNERS[:-1], "19a"]

    assert groups(config(patients(spread=0.6, patient=cells))) == 20


def test_keep_makes_a_feature_of_what_looks_like_a_counter():
    frame = noise(60).assign(dose=np.arange(60), label=np.arange(60) // 30)

    assert unused(config(frame)) == ["dose"]
    assert unused(config(frame, data="use: table, keep: dose")) == []


@pytest.mark.parametrize("count", [6, 8])
def test_a_few_specimens_are_found_by_their_likeness(count):
    owners = np.arange(30 * count) % count
    values = noise(count).iloc[owners].reset_index(drop=True) + 0.8 * noise(len(owners), seed=1)
    frame = values.assign(Tier=np.array([*"abcdefgh"])[owners], label=owners % 2)

    assert groups(config(frame.sample(frac=1, random_state=0))) == count


def test_specimens_numbered_anew_in_each_class_stay_together():
    assert groups(config(patients(spread=0.9, Maus=OWNERS // 4 + 1))) == 5


def test_the_row_names_that_pandas_writes_give_the_specimens():
    frame = patients(spread=0.9, **{"": [f"P{owner}_{n % 8}" for n, owner in enumerate(OWNERS)]})

    assert groups(config(frame[["", *frame.columns.drop("")]])) == 20


def test_specimens_with_a_row_in_each_file_are_pointed_out():
    frame = patients(spread=0.6, who=[f"P{owner}" for owner in OWNERS]).sort_index()
    frame[1::8].to_csv("test.csv", index=False)

    data = described(config(frame[::8], "split: {test: {use: table, path: test.csv}}")).data

    assert any("shows the training specimens" in note.text for note in data.notes)


def test_a_measurement_that_sorts_the_rows_is_neither_specimen_nor_time():
    ages = np.sort(np.random.default_rng(0).integers(20, 80, 200))
    tumours = load_breast_cancer(as_frame=True).frame.sort_values(["target", "mean radius"])

    assert unused(config(noise(200).assign(age=ages, label=ages > 50))) == []
    assert groups(config(tumours)) == len(tumours)


def test_a_column_that_gives_the_label_away_is_pointed_out():
    frame = noise(60).assign(verdict=np.arange(60) % 2, label=np.arange(60) % 2)

    notes = described(config(frame)).data.notes

    assert [note.items for note in notes if "give the label away" in note.text] == [["verdict"]]


def test_specimens_numbered_class_by_class_leave_their_numbers_out():
    assert unused(config(patients(spread=0.3, k=OWNERS % 4 * 5 + OWNERS // 4))) == ["k"]


def test_measurements_with_the_names_of_identifiers_are_kept_even_if_they_sort_the_rows():
    frame = noise(100, 4).set_axis(["refractive_index", "Reynolds number", "Bore ID", "NO"], axis=1)
    frame["Reynolds number"] = (9000 + 2000 * frame["Reynolds number"]).round()

    assert unused(config(frame.assign(label=[0, 1] * 50).sort_values("Reynolds number"))) == []


def drifting():
    """Eight long runs, whose labels mean nothing."""
    return noise(320, 6).cumsum().assign(label=np.arange(320) // 40 % 2)


def test_drifting_rows_keep_their_runs_together():
    assert selected(config(drifting())).accuracy_low < 0.5


def test_dates_give_the_order_of_a_shuffled_file():
    days = pd.date_range("2026-01-13", periods=320).strftime("%d.%m.%Y")

    assert groups(config(drifting().assign(Datum=days).sample(frac=1, random_state=0))) == 8


@pytest.mark.parametrize("times", [np.arange(320) / 4, 1_700_000_000 + np.arange(320) ** 2])
def test_a_clock_of_any_name_gives_the_order_and_is_no_feature(times):
    shuffled = config(drifting().assign(Zeit=times).sample(frac=1, random_state=0))

    assert (groups(shuffled), unused(shuffled)) == (8, ["Zeit"])


def test_devices_that_write_in_turn_each_drift_on_their_own():
    rows = np.arange(320).reshape(4, -1).T.ravel()

    assert groups(config(drifting().assign(rig=np.repeat([*"abcd"], 80)).iloc[rows])) == 8


def test_rows_merely_sorted_by_class_are_no_time_series():
    assert groups(config(load_wine(as_frame=True).frame)) == 178


@pytest.mark.parametrize("ordered", ["hour", "true"])
def test_an_ordered_split_trains_on_the_past(ordered):
    frame = noise(100, 2).assign(hour=np.arange(100) // 2 * 0.5, label=[0, 1] * 50)

    study = described(config(frame, f"split: {{ordered: {ordered}}}"))

    assert [(s.train.max(), s.test.min(), len(s.test)) for s in study.splits] == [
        (start - 1, start, 10) for start in range(50, 100, 10)
    ]
    assert study.data.columns[2].used == (ordered == "true")


def test_an_ordered_split_needs_times_and_a_past_with_two_classes():
    frame = noise(100, 2).assign(label=np.arange(100) // 92)

    with pytest.raises(InputError, match="no column of times or numbers 'x9'"):
        described(config(frame, "split: {ordered: x9}"))
    with pytest.raises(InputError, match="merely sorted by class"):
        described(config(frame, "split: {ordered: true}"))


def test_the_winner_is_chosen_without_the_test_set():
    labels = np.arange(60) % 2
    (noise(60, 2) / 9).add(np.outer(labels, [1, 0.2])).assign(label=labels).to_csv(
        "data.csv", index=False
    )
    # Here the column that training trusts points the other way.
    (noise(60, 2, 1) / 9).add(np.outer(1 - labels, [1, -9])).assign(label=labels).to_csv(
        "test.csv", index=False
    )
    keys = "data: {use: table, path: data.csv}, split: {test: {use: table, path: test.csv}}"
    guess = "{use: sklearn.dummy.DummyClassifier, name: guess}"

    _, found = evaluated(
        f"experiments: {{e: {{{keys}, methods: [{guess}, {{use: lms, select: 1}}]}}}}"
    )

    assert found.tables["scores.csv"]["chosen"][0] == "lms"
    assert found.tables["scores.csv"]["accuracy"] == [0, 0.5, 0]


def test_too_little_evidence_is_not_called_a_tie():
    methods = "[svm, {use: svm, name: near, C: 9}, {use: svm, name: far, gamma: 30}]"

    _, found = evaluated(
        f"experiments: {{e: {{data: iris, methods: {methods}, split: {{folds: 2}}}}}}"
    )

    scores = pd.DataFrame(found.tables["scores.csv"]).set_index("method")
    assert scores.p_value["far"] > 0.05 and scores.accuracy["far"] < 0.8
    assert scores.ties_with_best[["near", "far"]].tolist() == [True, False]


def test_a_class_with_one_sample_leaves_the_others_five_folds():
    study = described(config(noise(41).assign(label=[0, 1] * 20 + [2]), "split: {repeats: 1}"))

    assert len(study.splits) == 5


def save(name, image):
    (path := Path("photos", name)).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.uint8(image)).save(path)


PHOTOS = "experiments: {e: {data: {use: images, path: photos}, features: %s, " + NEAREST + "}}"


@pytest.mark.parametrize("form", ["a{}_view{}", "Probe {} ({})", "{}/{}"])
def test_views_of_one_specimen_stay_together_despite_one_odd_name(form):
    for owner, view in np.ndindex(12, 3):
        image = polygon(L, 30 * owner + 9 * view, 0.3 + owner / 30, size=48) * (250 - 9 * owner)
        save(f"{owner % 2}/{form.format(owner, view)}{' (2)' * (owner + view == 0)}.png", image)

    assert groups(PHOTOS % "hu") == 12


@pytest.mark.parametrize("form", ["{}/s{}/{}.png", "{}/part{}_view{}.png"])
def test_plainly_named_specimens_are_grouped_even_if_too_few_to_show_it(form):
    for number, parts in enumerate(np.ndindex(2, 2, 2)):
        save(form.format(*parts), polygon(L, 40 * number, 0.5, size=48) * 255)

    assert groups(PHOTOS % "hu") == 4


def test_names_of_unequal_length_are_no_specimens():
    rng = np.random.default_rng(0)
    for kind, spread in {"patches": 60, "scratches": 60, "pitted_x": 3, "rolled_in_x": 3}.items():
        for number in rng.choice(300, 5, replace=False):
            save(f"{kind}/{kind}_{number}.png", 128 + spread * rng.uniform(-1, 1, (32, 32)))

    assert groups(PHOTOS % "pixels") == 20


def test_views_of_real_objects_stay_together(public_data):
    for name in ("apple", "cup", "dog"):
        shutil.copytree(public_data / "photos" / "objects" / name, Path("photos", name))

    assert groups(PHOTOS % "{use: pixels, segment: none}") == 30


@pytest.mark.parametrize("light", [1, np.linspace(-1, 1, 48)], ids=["shade", "slope"])
@pytest.mark.parametrize("telling", [True, False])
def test_a_background_that_gives_the_class_away_is_named_and_cannot_win(telling, light):
    rng = np.random.default_rng(0)
    for number in range(36):
        level = number % 3 - 1 if telling else rng.uniform(-1, 1)
        shade = 40 * (1 + light * level) + rng.uniform(0, 9)
        save(
            f"{number % 3}/{number}.png",
            np.where(polygon(T, rng.uniform(0, 360), 0.5, size=48), 250, shade),
        )

    _, found = evaluated(PHOTOS % "[hu, {use: pixels, segment: none}]")

    assert found.remarks == ["The background alone gives the class (100% right)"] * telling
    assert found.tables["scores.csv"]["accuracy"][0] < 0.6
