import cv2
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from patrec.errors import InputError
from patrec.imaging._correlation import normalised_correlation, plain_correlation
from patrec.imaging.search import Search


def texture(height=90, width=120, seed=0):
    noise = np.random.default_rng(seed).standard_normal((height, width), np.float32)
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 0, 1, cv2.NORM_MINMAX)


def places(matches):
    return [(match.row, match.column) for match in matches]


@pytest.mark.parametrize(("height", "width"), [(11, 11), (8, 15)])
def test_both_correlations_agree_with_opencv_inside_the_border(height, width):
    scene, template = texture(), texture(height, width, seed=1)
    inside = np.s_[height // 2 : -((height - 1) // 2), width // 2 : -((width - 1) // 2)]

    for ours, theirs in [
        (normalised_correlation, cv2.TM_CCOEFF_NORMED),
        (plain_correlation, cv2.TM_CCORR),
    ]:
        expected = cv2.matchTemplate(scene, template, theirs)
        assert np.allclose(ours(scene, template)[inside], expected, atol=2e-4)


def test_the_coefficient_is_pearsons_up_to_the_repeated_border():
    scene, template = (60000 + 9 * texture(20, 25)).astype(np.uint16), texture(7, 7, seed=1)
    windows = sliding_window_view(np.pad(scene, 3, "edge"), (7, 7)).reshape(-1, 49)
    expected = np.corrcoef(template.ravel(), windows)[0, 1:]

    assert np.allclose(normalised_correlation(scene, template).ravel(), expected, atol=1e-5)


def test_plain_correlation_pads_with_zeros():
    scores = plain_correlation(np.ones((1, 4)), np.array([[1.0, 2, 4]]))

    assert scores[0] == pytest.approx([6, 7, 7, 3])


@pytest.mark.parametrize("correlation", [normalised_correlation, plain_correlation])
def test_a_constant_template_is_refused(correlation):
    with pytest.raises(InputError, match="constant"):
        correlation(texture(), np.full((5, 5), 0.3))


@pytest.mark.parametrize(("offset", "gain"), [(0, 1), (1000, 1), (0, 1e-9), (-5e6, 1e6)])
def test_flat_regions_score_zero_and_the_peak_is_one_at_any_offset(offset, gain):
    scene = texture(400, 500)
    scene[200:, 250:] = 0.7
    scene = scene * np.float32(gain) + np.float32(offset)
    template = scene[30:45, 60:75]

    assert not normalised_correlation(scene, template)[207:, 257:].any()
    assert Search(peaks=1).matches(scene, template) == [(1, 37, 67, 0, 1)]


@pytest.mark.parametrize("mark", [-9999, 1e9, -3.4e38])
def test_marks_for_missing_data_do_not_hide_the_match(mark):
    scene = texture()
    scene[:, 80:] = mark

    (match,) = Search().matches(scene, scene[30:45, 40:55])

    assert match[:3] == pytest.approx((1, 37, 47), abs=1e-3)


def test_a_flat_scene_gives_one_match_of_zero():
    assert [m.score for m in Search().matches(np.ones((40, 40)), texture(9, 9))] == [0]


def test_every_copy_is_found_once_even_in_a_corner():
    scene, template = texture(), texture(21, 21, seed=1)
    for top, left in [(0, 0), (40, 50), (40, 71)]:
        scene[top : top + 21, left : left + 21] = template
    copies = [(10, 10), (50, 60), (50, 81)]

    assert sorted(places(Search().matches(scene, template))) == copies
    assert sorted(places(Search(min_score=1).matches(scene, template))) == copies
    assert sorted(places(Search(peaks=5).matches(scene, template)[:3])) == copies
    assert len(Search(peaks=5).matches(scene, template)) == 5


def test_the_slopes_of_a_broad_peak_are_not_peaks():
    hill = np.exp(-np.square(np.indices((61, 61)) - 30).sum(axis=0) / 800)

    assert places(Search(False, peaks=3).matches(hill, hill[28:33, 28:33])) == [(30, 30)]


@pytest.mark.parametrize(("angle", "scale"), [(90, 1), (40, 1.25), (300, 0.8), (0, 2)])
def test_the_search_finds_the_turn_and_the_size(angle, scale):
    scene = texture(150, 170)
    posed = cv2.warpAffine(scene, cv2.getRotationMatrix2D((80, 70), angle, scale), (170, 150))
    search = Search(angles=[0, 40, 50, 90, 300], scales=[0.8, 1, 1.25, 2])

    (match,) = search.matches(posed, scene[60:81, 65:96])

    assert (match.angle, match.scale) == (angle, scale)
    assert (match.row, match.column) == pytest.approx((70, 80), abs=1)
    assert match.score > 0.95
