from pathlib import Path

import cv2
import numpy as np
import pytest
from shapes import L, T, disc, overlap, photo, polygon, square
from sklearn.datasets import load_digits

import patrec
from patrec.imaging import holds_one_object, segmented


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def found(image):
    return next(segmented([image], "auto"))


def phi1(image):
    return patrec.create("hu").transform([image])[0, 0]


@pytest.mark.parametrize(("dark", "light"), [(0, 1), (1, 0), (1000, 1000.5), (-3e-4, -5e-4)])
def test_any_two_levels_give_the_mask(dark, light):
    image = np.where(polygon(L), light, dark).astype(np.float32)

    assert np.array_equal(found(image).fill[0], polygon(L))


@pytest.mark.parametrize(("noise", "least"), [(0.2, 0.98), (1, 0.85), (3, 0.6)])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_noise_and_the_polarity_need_not_be_given(noise, least, sign, rng):
    mask = polygon(T, 30, 1.4)
    shapes = found(7 + sign * 40 * (mask + rng.normal(0, noise, mask.shape)))

    assert overlap(shapes.fill[0], mask) > least
    assert shapes.inks[0][shapes.fill[0] > 0].mean() == pytest.approx(1, abs=1e-3)
    assert shapes.inks[0][~mask].mean() == pytest.approx(0, abs=0.05)


def test_smeared_noise_is_smoothed_away_too(rng):
    mask = polygon(T, 30, 1.3)
    grain = cv2.GaussianBlur(rng.normal(0, 1.2, mask.shape), (0, 0), 1)

    assert overlap(found(mask + grain).fill[0], mask) > 0.8


def test_salt_does_not_spread_a_square(rng):
    salted = (square(20) | (rng.random((128, 128)) < 0.01)) * np.uint8(255)

    assert phi1(salted) == pytest.approx(1 / 6, abs=0.002)


def test_heavy_salt_and_pepper_is_removed(rng):
    mask = polygon(L, 20, 1.5)
    image = np.where(rng.random(mask.shape) < 0.25, rng.random(mask.shape) < 0.5, mask) * 1.0

    assert overlap(found(image).fill[0], mask) > 0.93


@pytest.mark.parametrize(
    "mask",
    [square(115), square(126), disc(66), np.roll(square(60), -34, 1), square(64)[32:, 32:]],
    ids=["80%", "97%", "cropped disc", "on an edge", "in a corner"],
)
def test_a_shape_that_fills_the_frame_or_touches_its_edge_is_still_the_object(mask):
    for image in (mask * np.uint8(255), ~mask * np.uint8(255)):
        assert np.array_equal(found(image).fill[0], mask)


def test_thin_parts_and_several_parts_are_kept_and_specks_are_not(rng):
    mask = disc(20)
    mask[64, 64:125] = mask[10:22, 10:22] = True
    image = mask + rng.normal(0, 0.05, mask.shape)
    image[110:112, 20:22] = 1

    assert np.array_equal(found(image).fill[0], mask)


@pytest.mark.parametrize(
    ("part", "ground"), [(0.2, 0.75), (0.9, 0.2), (0.9, 0.55)], ids=["dark", "light", "pale"]
)
@pytest.mark.parametrize("shift", [(0, 0), (100, 30)], ids=["in the middle", "on the border"])
def test_uneven_light_and_a_soft_shadow_are_no_part_of_the_object(part, ground, shift, rng):
    mask = polygon(T, 25, 2.2, shift, size=256)

    assert overlap(found(photo(mask, rng, part, ground)).fill[0], mask) > 0.95


def test_the_paler_half_of_an_object_is_kept():
    image = polygon(L) * np.where(np.arange(128) < 70, 1.0, 0.4)[:, None]

    assert np.array_equal(found(image).fill[0], polygon(L))


def test_a_large_photo_is_reduced_and_keeps_its_true_size(rng):
    small = photo(np.pad(disc(100, 300), [(0, 0), (50, 50)]), rng)
    shapes = found(cv2.resize(small, (4000, 3000)))

    assert shapes.fill.shape == (1, 750, 1000)
    assert np.exp(shapes.log_sizes) == pytest.approx(1000 / np.sqrt(2), rel=0.02)


def test_blank_and_pure_noise_images_have_no_object(rng):
    tables = [photo(np.zeros((240, 320), bool), rng, fall=fall) for fall in (0, 0.5)]
    blanks = [np.zeros((64, 64)), np.ones((1, 1)), *tables]
    noises = rng.normal(size=(50, 128, 128))

    assert not any(found(image).usable[0] for image in blanks)
    assert next(segmented(noises, "auto")).usable.sum() <= 1


def test_the_strokes_of_a_tiny_image_are_not_taken_for_noise():
    assert next(segmented(load_digits().images[:100], "auto")).usable.all()


def scene(backdrop, left, right, shadow=0.0, penumbra=0.1):
    """An L of two colours, with its shadow, under light that fades to one side."""
    mask = polygon(L, size=256)
    shade = cv2.GaussianBlur(np.roll(mask, (14, 14), (0, 1)).astype(float), (0, 0), penumbra)
    paint = np.where(np.arange(256)[:, None] < np.nonzero(mask)[1].mean(), left, right)
    colours = np.where(mask[..., None], paint, (1 - shadow * shade[..., None]) * backdrop)
    return (colours * np.linspace(0.7, 1, 256)[:, None, None]).astype(np.uint8), mask


PAPER, GREEN, YELLOW, RED = (230, 225, 220), (60, 170, 80), (240, 220, 40), (235, 75, 85)


@pytest.mark.parametrize(
    "staged",
    [
        pytest.param((GREEN, RED, RED), id="as bright as its background"),
        pytest.param((GREEN, PAPER, (90, 90, 90), 0.5), id="hard shadow on a colour"),
        pytest.param((PAPER, YELLOW, YELLOW, 0.5, 5), id="paler than its soft shadow"),
        pytest.param((PAPER, YELLOW, (40, 40, 40)), id="with a part that has no colour"),
    ],
)
def test_colour_finds_an_object_that_brightness_misses(staged):
    image, mask = scene(*staged)

    assert overlap(next(segmented([image], "colour")).fill[0] > 0, mask) > 0.9
    assert overlap(found(image).fill[0] > 0, mask) < 0.85


def test_a_picture_without_colour_is_segmented_by_brightness(rng):
    grey = (polygon(L) + rng.normal(0, 0.5, (128, 128))).astype(np.float32)

    for image in (grey, np.dstack([grey] * 3)):
        shapes = next(segmented([image], "colour"))
        assert np.array_equal(shapes.fill, found(image).fill)
        assert np.array_equal(shapes.inks[0], found(image).inks[0])


def test_a_model_saved_before_colour_was_used_keeps_its_masks():
    for file in (Path(__file__).parents[1] / "models").glob("format-?/hu.patrec"):
        assert patrec.load(file).features_.descriptors[0].segment == "auto"


def test_a_texture_a_crowd_and_a_blank_hold_no_single_object(rng):
    texture = cv2.GaussianBlur(rng.random((200, 200, 3)), (0, 0), 3)
    others = [texture, texture[..., 0], np.tile(polygon(L), (2, 2)), np.zeros((50, 50))]

    assert all(map(holds_one_object, [polygon(L), scene(GREEN, RED, RED, 0.5)[0]]))
    assert not any(map(holds_one_object, others))
