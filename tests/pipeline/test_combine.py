import numpy as np
import pytest
from shapes import L, T, disc, polygon

import patrec

IMAGES = [polygon(L), polygon(T), disc(30)]


def test_distances_add_up_with_each_members_say_set_by_the_training_images():
    members = [patrec.create(name) for name in ("contour", "polar")]
    contour, polar = (member.distances(member.transform(IMAGES)) for member in members)
    combined = patrec.create("combine", of=["contour", "polar"], weights=[3, 1]).fit(IMAGES)

    expected = 3 * contour / contour.mean() + polar / polar.mean()

    assert combined.transform(IMAGES[:1]) == pytest.approx(expected[:1], abs=1e-4)


@pytest.mark.parametrize("members", [["hu", "zernike"], ["contour", "zernike"]])
def test_a_blank_training_image_harms_no_other(members):
    combined = patrec.create("combine", of=members)
    clean = combined.fit_transform(IMAGES)

    with pytest.warns(UserWarning, match="No usable object in sample 3"):
        found = combined.fit_transform([*IMAGES, np.zeros((128, 128))])

    assert found[:3, : clean.shape[1]] == pytest.approx(clean)
