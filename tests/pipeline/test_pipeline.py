"""The one pipeline, from Python."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from shapes import L, polygon
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

import patrec
from benchmarks.running import evaluated
from patrec.errors import InputError
from patrec.features.base import Descriptor
from patrec.tasks.classify.refit import fit_model

X, y = load_iris(return_X_y=True)


def test_reduce_is_the_pca_of_the_training_samples_and_is_saved(tmp_path):
    method = {"use": "minimum_distance", "scale": "none", "reduce": 1}
    patrec.Pipeline(method=method).fit(X[::2], y[::2]).save(tmp_path / "model")

    expected = make_pipeline(PCA(1), NearestCentroid()).fit(X[::2], y[::2]).predict(X[1::2])

    assert np.array_equal(patrec.load(tmp_path / "model").predict(X[1::2]), expected)


@pytest.mark.parametrize(("size", "kept"), [(2, 2), (9, 4), (0.9, 1), (0.99, 3)])
def test_reduce_takes_a_count_or_a_share_of_the_variance(size, kept):
    model = patrec.Pipeline(method={"use": "lms", "scale": "none", "reduce": size}).fit(X, y)

    assert model.fitted_.estimator.n_features_in_ == kept


def test_reduce_can_be_tuned_and_finds_the_class_in_the_second_axis():
    rng = np.random.default_rng(0)
    labels = np.arange(80) % 2
    values = np.column_stack([9 * rng.standard_normal(80), labels + 0.1 * rng.standard_normal(80)])

    method = {"use": "gaussian_bayes", "scale": "none", "tune": {"reduce": [1, 2]}}

    assert patrec.Pipeline(method=method).fit(values, labels).tuned_ == {"reduce": 2}


def test_reduce_suits_a_clusterer_and_leaves_out_a_descriptor_without_vectors(in_scratch_folder):
    keys = "task: cluster, n_clusters: 14, data: {use: e13b, as: waveforms, per_class: 2, wear: 0}"
    keys += ", features: [raw, dtw], methods: {use: hierarchical, reduce: 10}"

    study, evaluation = evaluated(f"experiments: {{e: {{{keys}}}}}")

    assert evaluation.tables["scores.csv"]["adjusted_rand_index"] == [1, 1]
    assert "on dtw: `reduce` needs vectors" in study.experiment.left_out[0]


def test_an_experiment_and_python_fit_the_same_pipeline(in_scratch_folder):
    study, _ = evaluated(
        "experiments: {e: {data: iris, methods: {use: gaussian_bayes, reduce: 2}}}"
    )
    saved = fit_model(study, study.experiment.cells[0])

    own = patrec.Pipeline(method={"use": "gaussian_bayes", "reduce": 2}).fit(study.data)

    assert own.predict_proba(X) == pytest.approx(saved.predict_proba(X))


def test_it_is_a_scikit_learn_classifier_that_keeps_the_type_of_its_labels():
    frame = pd.DataFrame(X).add_prefix("x").assign(site=["north", "south"] * 75)

    assert cross_val_score(patrec.Pipeline(), frame, y).mean() > 0.93
    assert patrec.Pipeline().fit(frame, y).predict(frame[:1]).tolist() == [0]
    with pytest.raises(InputError, match="one entry for each of the 150 samples"):
        patrec.Pipeline().fit(frame, y[1:])


@dataclass(eq=False, repr=False)
class MeanValue(Descriptor):
    takes = ("images",)

    def describe(self, X):
        return np.array([np.atleast_1d(image.mean(axis=(0, 1))) for image in X])


class MeanColour(MeanValue):
    colour = True


def test_pictures_keep_their_colour_until_a_descriptor_asks_for_grey(tmp_path):
    # These two are equally bright.
    red, green = (np.full((8, 8, 3), rgb, np.uint8) for rgb in ((200, 0, 0), (0, 102, 0)))
    Image.fromarray(green).save(tmp_path / "new.png")
    model = patrec.Pipeline(MeanColour(), "minimum_distance").fit([red, green], ["red", "green"])

    assert model.predict(tmp_path).tolist() == ["green"]
    assert MeanValue().transform([red, green]).tolist() == [[60], [60]]


def test_a_shape_is_described_alike_in_grey_and_in_colour():
    grey = polygon(L) * np.uint8(255)

    described = patrec.create("zernike").transform([grey, np.dstack([grey] * 3)])

    assert described[0] == pytest.approx(described[1])


@pytest.mark.parametrize("features", ["raw", "wavelet_bands", "dtw"])
def test_signals_may_have_channels_and_only_the_second_tells_the_class(features, tmp_path):
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    values = 0.1 * rng.standard_normal((40, 2, 64))
    values[:, 1] += np.sin(np.outer(1 + 4 * labels, np.linspace(0, 9, 64)))
    model = patrec.Pipeline(features, "nearest_neighbour")
    model.fit(patrec.Signals(values[:20]), labels[:20]).save(tmp_path / "model")

    assert np.array_equal(patrec.load(tmp_path / "model").predict(values[20:]), labels[20:])
    with pytest.raises(InputError, match=r"signals of shape \(n, 2, length\)"):
        model.predict(values[20:, 1])


def test_a_missing_label_is_no_class():
    with pytest.raises(InputError, match="no label at the positions 3"):
        patrec.Pipeline().fit(X, np.where(np.arange(150) == 3, np.nan, y))


def test_a_rejected_sample_scores_as_not_right_under_numbered_classes():
    model = patrec.Pipeline(method="gaussian_bayes", decision={"reject_cost": 0.01}).fit(X, y)
    rejected = np.mean(model.predict(X) == "(reject)")

    assert rejected > 0
    assert model.score(X, y) == pytest.approx(1 - rejected)


def test_values_to_tune_may_be_an_array():
    model = patrec.Pipeline(method={"use": "svm", "tune": {"C": np.array([1e-6, 10])}})

    assert model.fit(X, y).tuned_ == {"C": 10}
