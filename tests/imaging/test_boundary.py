import numpy as np
import pytest
from shapes import disc, square

from patrec.imaging._boundary import outlines


def outline(mask, count=64):
    return outlines(mask[None].view(np.uint8), count)[0]


def test_a_discs_outline_is_an_anticlockwise_circle_in_equal_steps():
    points = outline(disc(40)) - (63.5 - 63.5j)

    assert abs(points) == pytest.approx(39.5, abs=0.5)
    assert np.angle(np.roll(points, -1) / points) == pytest.approx(2 * np.pi / 64, rel=0.05)


def test_the_largest_part_is_traced_even_along_the_border():
    mask = square(10)
    mask[:30, :30] = True

    assert outline(mask).mean() == pytest.approx(14.5 - 14.5j)


def test_a_blank_mask_and_a_dot_have_no_outline():
    assert np.isnan(outline(square(0))).all()
    assert np.isnan(outline(square(1))).all()
