import cv2
import numpy as np
import pytest
from shapes import L, polygon

import patrec
from patrec.features._patterns import binary_patterns, co_occurrences, soft_histogram

BOTH = pytest.mark.parametrize("name", ["colour", "texture"])


def frames(name, *images):
    return patrec.create(name, segment="none").transform(list(images))


@pytest.fixture
def mottled():
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(160, 160, 3)), (0, 0), 2)
    return (128 + 200 * noise).clip(0, 255).astype(np.uint8)


def test_red_has_its_published_coordinates_and_grey_has_no_colour():
    red, grey = frames("colour", np.full((9, 9, 3), (255, 0, 0), np.uint8), np.full((9, 9), 0.3))

    assert red[73:77] == pytest.approx([53.24, 80.09, 67.20, 104.55], abs=0.05)
    assert not grey[74:77].any()


def test_a_value_is_divided_between_the_two_nearest_bins():
    assert soft_histogram(np.array([2.5, 99.0]), 0.0, 20.0, 3) == pytest.approx([0.375, 0.125, 0.5])


def test_patterns_and_pairs_of_stripes_and_a_ramp_are_those_counted_by_hand():
    ramp, inside = np.tile(np.arange(6, dtype=np.float32), (6, 1)), np.ones((6, 6), bool)
    stripes = (ramp % 2).astype(np.uint8)

    across, down, *_ = co_occurrences(stripes, inside, 1, 2)

    # On a ramp three neighbours in a row are higher; between stripes, two separate threes.
    assert np.flatnonzero(binary_patterns(ramp, inside, 1, 0.5)).tolist() == [3, 13]
    assert binary_patterns(ramp % 2, inside, 1, 0.5)[[0, 9]].tolist() == [0.5, 0.5]
    assert across.tolist() == [[0, 0.5], [0.5, 0]]
    assert down.tolist() == [[0.5, 0], [0, 0.5]]


@BOTH
def test_quarter_turns_mirrors_size_and_number_type_change_nothing(name, mottled):
    large = mottled.repeat(4, axis=0).repeat(4, axis=1)
    others = [np.rot90(mottled), mottled[::-1], large, mottled * np.uint16(257), mottled / 255]

    for other in others:
        assert frames(name, other) == pytest.approx(frames(name, mottled), abs=0.02)


@BOTH
def test_the_object_is_described_without_its_background(name, mottled):
    mask = polygon(L, size=160)[..., None]
    images = [np.where(mask, mottled // 4, np.uint8(level)) for level in (200, 255)]

    assert np.allclose(*patrec.create(name, segment="threshold").transform(images))
    assert not np.allclose(*frames(name, *images))


@BOTH
def test_any_frame_has_a_description_unless_it_is_not_numbers(name):
    odd = [np.zeros((1, 1)), np.ones((1, 5000, 3), np.uint8), polygon(L), np.eye(3, dtype=int)]

    assert np.isfinite(frames(name, *odd)).all()
    with pytest.warns(UserWarning, match="sample 0"):
        assert np.isnan(frames(name, np.full((9, 9), np.nan), np.eye(9))[0]).all()
