"""Scores that must not be flattered."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from shapes import L, T, polygon

from benchmarks.running import described, evaluated
from patrec.method_options import MethodOptions
from patrec.pipeline import FeatureBlock, Preparation
from patrec.tasks.inspection import image_notes

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def scores(data, rest="methods: [nearest_neighbour]"):
    _, evaluation = evaluated(f"experiments:\n  e: {{data: {data}, {rest}}}")
    return pd.DataFrame(evaluation.tables["scores.csv"])


def table(values, labels, name="t.csv", **more):
    pd.DataFrame(values).add_prefix("x").assign(**more, label=labels).to_csv(name, index=False)
    return f"use: table, path: {name}"


def save_images(**images):
    for name, image in images.items():
        path = Path("photos", name[0], f"{name[1:]}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(path)
    return "{use: images, path: photos}"


def test_near_copies_of_meaningless_specimens_score_chance_when_grouped():
    rng = np.random.default_rng(0)
    specimen = np.arange(160) // 8
    values = rng.standard_normal((20, 10))[specimen] + 0.01 * rng.standard_normal((160, 10))
    source = table(values, specimen % 4, specimen=specimen)

    assert scores(f"{{{source}, ignore: [specimen], group: false}}").accuracy[0] == 1
    assert scores(f"{{{source}, group: specimen}}").accuracy[0] < 0.45


def test_duplicating_every_row_neither_raises_the_score_nor_narrows_the_interval():
    labels = np.arange(60) % 2
    values = np.random.default_rng(0).standard_normal((60, 4)) + 0.5 * labels[:, None]

    once = scores(f"{{{table(values, labels)}}}").iloc[0]
    twice = scores(f"{{{table(np.tile(values, (2, 1)), np.tile(labels, 2))}}}").iloc[0]

    assert twice.accuracy == pytest.approx(once.accuracy, abs=0.04)
    assert twice.accuracy_high - twice.accuracy_low == pytest.approx(
        once.accuracy_high - once.accuracy_low, abs=0.01
    )


def test_the_best_of_forty_methods_on_shuffled_labels_is_near_chance():
    rng = np.random.default_rng(0)
    methods = f"methods: [{{use: nearest_neighbour, sweep: {{select: {[*range(1, 9)]}, n_neighbors: [1, 3, 5, 9, 15]}}}}]"
    found = [
        scores(
            f"{{{table(rng.standard_normal((80, 8)), np.arange(80) % 4)}}}",
            f"{methods}, split: {{folds: 2}}",
        ).accuracy
        for _ in range(5)
    ]

    assert np.mean([each[0] for each in found]) == pytest.approx(0.25, abs=0.06)
    assert np.mean([each.max() - each[0] for each in found]) > 0.04


def test_selecting_and_tuning_among_pure_noise_learn_nothing_from_the_test_part():
    source = table(np.random.default_rng(0).standard_normal((60, 1000)), np.arange(60) % 2)

    found = scores(f"{{{source}}}", "methods: [{use: minimum_distance, tune: {select: [5, 30]}}]")

    assert found.accuracy[1] < 0.65


def test_tuning_finds_the_setting_that_works():
    methods = (
        "methods: [{use: svm, gamma: 1e4}, {use: svm, name: tuned, tune: {gamma: [1e4, 0.2]}}]"
    )

    _, fixed, tuned = scores("iris", f"{methods}, split: {{folds: 3}}").accuracy

    assert (fixed < 0.5, tuned > 0.9) == (True, True)


def test_gaps_are_filled_and_text_is_encoded_from_the_training_part():
    Path("t.csv").write_text(
        "x,finish,label\n1,matt,a\n2,matt,a\n9,gloss,b\n,rusty,b\n1000,matt,a\n"
    )
    data = described("experiments: {e: {data: {use: table, path: t.csv}}}").data

    preparation = Preparation.fit(
        [FeatureBlock(data.values[:3], columns=data.columns)], None, MethodOptions("none")
    )

    assert preparation.apply([FeatureBlock(data.values[3:])]).tolist() == [[2, 0, 0], [1000, 0, 1]]


@pytest.mark.parametrize(
    ("source", "features"), [("table", "raw"), ("signals", "raw"), ("signals", "dtw")]
)
def test_training_copies_owe_nothing_to_the_size_of_the_test_samples(source, features):
    values, labels = np.random.default_rng(0).standard_normal((20, 6)), ["a", "b"] * 10
    method = "{use: nearest_neighbour, augment: {gaussian: 0.5, copies: 3}}"

    def first_training_set():
        table(values, labels)
        pd.read_csv("t.csv", index_col="label").to_csv("t.csv")
        keys = f"data: {{use: {source}, path: t.csv}}, features: {features}, methods: {method}"
        study = described(f"experiments: {{e: {{{keys}}}}}")
        split = study.splits[0]
        (cell,) = study.experiment.cells
        training = replace(
            study.described(cell.features), rows=split.train, views=cell.options.views
        )
        return split, training.blocks(training.as_references())[0].values

    split, before = first_training_set()
    values[split.test] *= 1000
    _, after = first_training_set()

    assert len(np.unique(before, axis=0)) == 4 * len(split.train)
    assert np.array_equal(before, after)


def test_training_samples_that_recur_in_the_test_set_are_left_out():
    values = np.random.default_rng(0).random((12, 3))
    train, test = table(values[:9], [0, 1, 2] * 3), table(values[6:], [0, 1, 2] * 2, "test.csv")

    study = described(f"experiments: {{e: {{data: {{{train}}}, split: {{test: {{{test}}}}}}}}}")

    assert [len(study.splits[0].train), len(study.splits[0].test)] == [6, 6]


def test_faulty_images_are_named_and_harm_no_other_result():
    dot, nudged = np.zeros((128, 128), bool), polygon(T, 30)
    dot[9, 9], nudged[64, 64] = True, False
    sound = {f"{c}{n}": polygon(s, 30 * n) for c, s in (("l", L), ("t", T)) for n in range(6)}
    faulty = {
        "lblank": dot & False,
        "ldot": dot,
        "tcopy": sound["t0"],
        "tnear": nudged,
        "tedge": polygon(T, shift=(41, 0)),
    }
    data = save_images(**sound, **faulty)
    Path("photos/l/broken.png").write_text("not a picture")

    study, evaluation = evaluated(
        f"experiments: {{e: {{data: {data}, features: [zernike], methods: [svm]}}}}"
    )
    notes = {
        note.text.split(",")[0].split(";")[0]: note.items
        for note in study.data.notes + image_notes(study)
    }

    assert evaluation.findings.scores["accuracy"][0] == pytest.approx(15 / 17)
    assert notes == {
        "Files skipped because they cannot be read": [
            "l/broken.png (it is not an image in a supported format)"
        ],
        "Exact duplicates": ["t/0.png = t/copy.png"],
        "Images with no usable object": ["l/blank.png", "l/dot.png"],
        "Objects that touch the border and may be cut off": ["t/edge.png"],
        "Near-copies were kept together": [
            "l/blank.png ≈ l/dot.png",
            "t/0.png ≈ t/copy.png",
            "t/1.png ≈ t/near.png",
        ],
    }


def test_one_picture_in_two_classes_is_pointed_out():
    data = save_images(
        a1=polygon(L), a2=polygon(L, 9), a3=polygon(L, 19), b1=polygon(L), b2=polygon(T)
    )

    notes = described(f"experiments: {{e: {{data: {data}, features: [hu]}}}}").data.notes

    assert str(notes[0]) == "Identical samples in different classes: a/1.png = b/1.png"
