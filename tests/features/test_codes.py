"""Chain codes, boundary strings and region trees."""

from functools import cache

import numpy as np
import pytest
from shapes import L, T, disc, polygon, square

import patrec
from patrec.features._chains import first_difference, freeman_code, shape_number
from patrec.features._strings import LONGEST, cyclic_distances
from patrec.features.region_tree import tree_distance


def digits(code):
    return "".join(map(str, code))


def enlarged(cells, side=12):
    return np.pad(np.kron(cells, np.ones((side, side))), 5) > 0


def distances(name, images, **options):
    matcher = patrec.create(name, **options)
    return matcher.distances(matcher.transform(images))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([[1]], "0321 3333 3333"),
        ([[1, 1]], "003221 303303 033033"),
        ([[1, 1], [1, 1]], "00332211 30303030 03030303"),
        ([[1, 0], [1, 1]], "03032211 33133030 03033133"),
    ],
)
def test_chain_code_difference_and_shape_number_of_small_shapes(cells, expected):
    code = freeman_code(np.pad(cells, 1) > 0)

    assert [digits(code), digits(first_difference(code)), digits(shape_number(code))] == (
        expected.split()
    )


def test_a_square_of_order_four_is_3333_at_any_angle():
    chain_code, corners = patrec.create("chain_code"), [(-30, -30), (30, -30), (30, 30), (-30, 30)]

    for description in chain_code.transform([square(40), polygon(corners, 17)]):
        assert chain_code.shape_numbers(description)[4] == "3333"
        assert chain_code.shape_numbers(description)[8] == "03030303"


def test_the_distance_is_one_over_the_largest_order_that_agrees():
    # Order 6 is a grid of 2 × 1 for both; at order 8 it is 2 × 2 against 3 × 1.
    found = distances("chain_code", [square(30), enlarged([[1, 1, 1]])], order=12)

    assert found == pytest.approx(np.array([[0, 1 / 6], [1 / 6, 0]]))


@pytest.mark.parametrize("steps", [2, 3, 7, 31])
def test_a_staircase_of_any_length_alternates_two_primitives(steps):
    cells = np.tri(steps, dtype=bool)
    string = patrec.create("boundary_string").transform([enlarged(cells)])[0]
    angles = digits(string[string >= 0].astype(int))

    assert "03" * steps in digits(freeman_code(np.pad(cells, 1)))
    # In steps of 45°: a right angle and a reflex one, then the three corners of the frame.
    assert "26" * (steps - 1) + "2222" in 2 * angles
    assert len(angles) == 2 * steps + 2


def test_an_l_and_a_t_differ_by_their_counted_angles():
    # 222262 against 22226226: two insertions, or six of eight matching in place.
    images = [polygon(L), polygon(T)]

    assert distances("boundary_string", images)[0, 1] == 2 / 8
    assert distances("boundary_string", images, distance="matches")[0, 1] == 2 / 8


@cache
def levenshtein(a, b):
    if not a or not b:
        return len(a) + len(b)
    changed = levenshtein(a[1:], b[1:]) + (a[0] != b[0])
    return min(changed, 1 + levenshtein(a[1:], b), 1 + levenshtein(a, b[1:]))


def mismatches(a, b):
    return max(len(a), len(b)) - sum(x == y for x, y in zip(a, b))


@pytest.mark.parametrize("plain", [levenshtein, mismatches])
def test_cyclic_distances_are_the_least_over_all_starting_points(plain):
    rng = np.random.default_rng(0)
    strings = [digits(rng.integers(3, size=length)) for length in (1, 2, 5, 9, 9, 12)]
    rows = np.array([[*map(int, s), *[-1] * (LONGEST - len(s))] for s in strings], np.int8)
    turns = [[s[at:] + s[:at] for at in range(len(s))] for s in strings]
    expected = [
        [
            min(plain(a, b) for a in one for b in other) / max(len(one), len(other))
            for other in turns
        ]
        for one in turns
    ]

    found = cyclic_distances(rows, rows, np.ones((6, 6), bool), plain is levenshtein)

    assert found == pytest.approx(np.array(expected))


def test_strings_of_the_greatest_length_are_matched():
    string = np.random.default_rng(0).integers(9, size=LONGEST).astype(np.int8)
    rows = np.array([string, np.roll([12, *string[1:]], 9)], np.int8)

    assert cyclic_distances(rows, rows, np.ones((2, 2), bool), True)[0, 1] == 1 / LONGEST


def test_a_region_tree_lists_nested_parts_and_holes_but_no_pinhole():
    ring, eight = disc(50) & ~disc(35), enlarged([[1] * 5, [1, 0, 1, 0, 1], [1] * 5])
    images = [disc(50) & ~square(2), ring, eight, ring | disc(20), enlarged([[1, 0, 1]])]
    trees = patrec.create("region_tree").transform(images)

    assert [digits(tree[tree > 0].astype(int)) for tree in trees] == ["1", "12", "122", "123", "11"]
    assert distances("region_tree", images)[2].tolist() == [2, 1, 0, 2, 3]


def test_the_tree_distance_pairs_the_children_in_the_best_way():
    leaf, two, chain = (), ((), ()), (((),),)

    assert tree_distance((two, chain), ((chain,), (leaf, leaf, leaf))) == 2
