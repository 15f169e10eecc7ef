import cv2
import numpy as np
import pytest
from shapes import L, T, disc, polygon, square

import patrec
from patrec.features._alignment import fit_poses
from patrec.features._outline_context import inner_distances, mirroring, outline_context
from patrec.features._warping import POINTS, warped_distances

MATCHERS = ["polar", "contour"]


def distances(name, *images, **options):
    matcher = patrec.create(name, **options)
    return matcher.distances(matcher.transform(list(images)))


def limb(degrees):
    """A body with a long limb, bent at its elbow."""
    canvas, hand = (
        np.zeros((200, 200), np.uint8),
        100 + 100j + 60 * np.exp(1j * np.radians(degrees)),
    )
    cv2.polylines(canvas, [np.int32([(40, 100), (100, 100), (hand.real, hand.imag)])], False, 1, 12)
    return cv2.circle(canvas, (40, 100), 22, 1, -1) > 0


@pytest.mark.parametrize("name", MATCHERS)
def test_a_distance_is_symmetric_and_depends_on_its_pair_alone(name):
    matcher = patrec.create(name)
    described = matcher.transform([polygon(L), polygon(T), polygon(L, 50, 1.4), disc(30)])
    together = matcher.distances(described)

    assert np.array_equal(together, together.T)
    assert np.diag(together) == pytest.approx(0, abs=0.01)
    assert matcher.distances(described[2:3], described[1:2]) == together[2, 1]


@pytest.mark.parametrize("name", MATCHERS)
def test_an_unusable_image_harms_no_other_distance(name):
    with pytest.warns(UserWarning, match="No usable object"):
        found = distances(name, polygon(L), np.zeros((128, 128)), polygon(T))

    assert np.isnan(found[1]).all()
    assert found[0, 2] == distances(name, polygon(L), polygon(T))[0, 1]


@pytest.mark.parametrize("name", MATCHERS)
def test_holes_count(name):
    washer, turned = disc(40) & ~disc(18), np.roll(disc(50) & ~disc(22.5), 5, 0)

    same, plain = distances(name, washer, turned, disc(40))[0, 1:]

    assert plain > 2.5 * same


@pytest.mark.parametrize("name", MATCHERS)
def test_every_part_counts(name):
    dotted = square(30) | np.roll(disc(9), 35, 0)

    same, plain = distances(name, dotted, dotted.T[::-1], square(30))[0, 1:]

    assert plain > 2.5 * same


@pytest.mark.parametrize("name", MATCHERS)
@pytest.mark.parametrize("shape", [(2, 2), (1, 9), (1, 3000), (900, 900)])
def test_tiny_thin_and_huge_objects_get_a_finite_distance(name, shape):
    found = distances(name, np.ones(shape, bool), np.eye(*shape, dtype=bool) | True, polygon(L))

    assert found[0, 1] < 0.01 < found[0, 2] < 10


def test_polar_is_the_root_of_one_minus_the_correlation():
    # A disc fits a square best at about equal area, where they share 0.909 of it.
    assert distances("polar", disc(50), square(80))[0, 1] == pytest.approx(0.091**0.5, abs=0.04)


def test_squash_makes_polar_ignore_proportions():
    pair = polygon(T, 0, 1.5), polygon(np.array(T) * (1, 0.6), 40, 1.5)

    assert distances("polar", *pair, squash=1)[0, 1] < 0.5 * distances("polar", *pair)[0, 1]


def test_polar_tells_the_tanks_apart_under_noise_twice_their_contrast():
    tanks = patrec.create("tanks", per_class=23).load()
    images, known = np.array(tanks.values) / 255, np.arange(69) % 23 < 3
    noisy = images[~known] + np.random.default_rng(0).normal(0, 2, (60, 128, 128))
    polar = patrec.create("polar")

    nearest = polar.distances(polar.transform(noisy), polar.transform(images[known])).argmin(axis=1)

    assert np.mean(tanks.labels[known][nearest] == tanks.labels[~known]) > 0.9


def test_the_fit_recovers_a_known_pose():
    squares = [polygon(L, *pose, size=64) for pose in [(0, 0.8), (6, 0.88, (1.5, -1))]]
    blurred = np.array([cv2.GaussianBlur(s.astype(np.float32), (0, 0), 1.5) for s in squares])
    poses = np.array([[1, 0]], complex)

    fit_poses(blurred, blurred, np.array([[0, 1, 0]], np.int32), poses, True)

    assert poses[0, 0] == pytest.approx(1.1 * np.exp(1j * np.radians(6)), abs=0.02)
    assert poses[0, 1] == pytest.approx(1.5 - 1j, abs=0.3)


def test_contour_follows_a_bending_limb():
    bent, other = distances("contour", limb(0), limb(35), polygon(T))[0, 1:]

    assert bent < 0.7 * other


def test_contour_sees_past_a_crack():
    cracked = polygon(T, 0, 2)
    cracked[20:100, 63:65] = False

    same, other = distances("contour", polygon(T, 70, 2), cracked, polygon(L, 0, 2))[0, 1:]

    assert same < other


def test_inner_distances_go_round_a_corner():
    ell = np.array([0, 2, 2 + 1j, 1 + 1j, 1 + 2j, 2j])

    ways = inner_distances(ell)

    assert [ways[2, 4], ways[0, 2], ways[1, 4]] == pytest.approx([2, 5**0.5, 2**0.5 + 1])


def test_the_warp_finds_any_start_and_pays_for_each_slip():
    outline = np.random.default_rng(0).normal(size=(POINTS, 5)).astype(np.float32)
    outline[10] = outline[9]
    slipped = np.delete(np.insert(outline, 30, outline[30], axis=0), 10, axis=0)
    others = np.array([np.roll(outline, 17, axis=0), slipped])

    found = warped_distances(outline[None], others, np.ones((1, 2), bool), None)

    assert found[0] == pytest.approx([0, 2 * 0.6 / (2 * POINTS)], abs=1e-3)


def test_mirrored_features_are_those_of_the_mirror_image():
    mask = (polygon(L, 20, 2.2, size=200) & ~np.roll(disc(6, 200), -20, 1)).view(np.uint8)
    own, mirrored = (outline_context(m, True) for m in (mask, mask[:, ::-1].copy()))
    needed = np.ones((1, 1), bool)
    pair = own[None].astype(np.float32), mirrored[None].astype(np.float32)

    assert warped_distances(*pair, needed, mirroring()) < 0.3 * warped_distances(
        *pair, needed, None
    )
