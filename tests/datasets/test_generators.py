from itertools import combinations

import cv2
import numpy as np

import patrec
from patrec.datasets.dataset import Request
from patrec.datasets.tanks import draw_tank

TANKS = ["88B", "B2", "M2"]


def centred(tank):
    """At an area of 1500 pixels, with the centroid in the middle."""
    mask = draw_tank(tank, scale=np.sqrt(1500 / draw_tank(tank).sum()))
    moments = cv2.moments(mask.view(np.uint8))
    offset = [round(64 - moments[key] / moments["m00"]) for key in ("m01", "m10")]
    return np.roll(mask, offset, axis=(0, 1))


def test_the_tanks_are_as_slender_as_the_papers_and_hard_to_tell_apart():
    first_invariants = patrec.create("hu").transform(list(map(draw_tank, TANKS)))[:, 0]

    assert ((first_invariants > 0.22) & (first_invariants < 0.29)).all()
    for one, other in combinations(map(centred, TANKS), 2):
        assert (one & other).sum() / (one | other).sum() >= 0.7


def test_a_generated_sample_depends_on_its_name_and_the_seed_alone():
    few, many = (patrec.create("tanks", per_class=n).load() for n in (3, 5))
    reseeded = patrec.create("tanks", per_class=3).load(Request(seed=1))

    assert np.array_equal(few.values[5], many.values[many.names.tolist().index(few.names[5])])
    assert not np.array_equal(few.values[5], reseeded.values[5])


def test_iris_columns_are_picked_and_classes_merged():
    merged = {"setosa": ["setosa"], "rest": ["versicolor", "virginica"]}
    iris = patrec.create("iris", columns=["petal_width", "sepal_length"], classes=merged).load()

    assert iris.values[0].tolist() == [0.2, 5.1]
    assert np.unique(iris.labels, return_counts=True)[1].tolist() == [100, 50]
    assert patrec.create("iris", classes=["virginica"]).load().names[0] == "101"
