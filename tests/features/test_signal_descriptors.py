import numpy as np
import pytest

import patrec
from patrec.errors import InputError

nan = np.nan


def dtw(signals, **options):
    matcher = patrec.create("dtw", **options)
    return matcher.distances(matcher.transform(signals))


def by_the_recurrence(a, b, window):
    reach = max(np.ceil(window * max(len(a), len(b))), abs(len(a) - len(b)))
    costs = np.full((len(a) + 1, len(b) + 1), np.inf)
    costs[0, 0] = 0
    for i, j in np.ndindex(len(a), len(b)):
        if abs(i - j) <= reach:
            before = min(costs[i, j], costs[i, j + 1], costs[i + 1, j])
            costs[i + 1, j + 1] = before + (a[i] - b[j]) ** 2
    return np.sqrt(costs[-1, -1])


def test_warping_forgives_a_delay_that_the_window_allows():
    early, late = [0, 1, 0, 0, 0], [0, 0, 0, 1, 0]

    assert dtw([early, late])[0, 1] == dtw([early, late], window=0.4)[0, 1] == 0
    assert dtw([early, late], window=0)[0, 1] == pytest.approx(np.sqrt(2))


@pytest.mark.parametrize("window", [0, 0.25, 1])
def test_dtw_follows_its_recurrence_at_any_lengths_and_offset(window):
    rng = np.random.default_rng(0)
    signals = [1e7 + rng.standard_normal(length) for length in [1, *rng.integers(2, 20, 13)]]
    expected = [[by_the_recurrence(a, b, window) for b in signals] for a in signals]

    assert dtw(signals, window=window) == pytest.approx(np.array(expected), rel=1e-5)


def test_slopes_ignore_an_offset():
    assert dtw([[0, 1, 3, 2], [5, 6, 8, 7]], slopes=True)[0, 1] == 0


def test_signals_too_long_to_warp_are_refused():
    with pytest.raises(InputError, match="`window`"):
        dtw(np.zeros((2, 20_000)))


def test_each_haar_band_holds_its_own_octave():
    bands = patrec.create("wavelet_bands", wavelet="haar", levels=2, segments=2)
    fast_then_still, slow = [1, -1, 1, -1, 3, 3, 3, 3], [1, 1, -1, -1] * 2

    assert bands.transform([fast_then_still, slow]) == pytest.approx(
        np.array([[np.sqrt(2), 0, 0, 0, 0, 6], [0, 0, 2, 2, 0, 0]])
    )


@pytest.mark.parametrize("name", ["dtw", "wavelet_bands", "read_head"])
def test_a_gap_is_bridged_and_an_empty_signal_harms_no_other(name):
    with pytest.warns(UserWarning, match="sample 2"):
        whole, holed, empty = patrec.create(name).transform(
            np.array([[0, 1, 2, 3, 1], [0, nan, nan, 3, 1], [nan] * 5])
        )

    assert holed == pytest.approx(whole)
    assert np.isnan(empty).all()


def test_a_signals_bands_do_not_depend_on_a_longer_neighbour():
    bands, short = patrec.create("wavelet_bands"), np.sin(np.arange(40))

    assert bands.transform([short, np.ones(90)])[0] == pytest.approx(bands.transform([short])[0])


def test_raw_signals_are_bridged_and_stretched_to_one_length():
    signals = np.array([[0, 4, nan, nan, nan], [0, nan, 2, 3, 4]])

    raw = patrec.create("raw")

    assert raw.transform(patrec.Signals(signals)).tolist() == [[0, 1, 2, 3, 4]] * 2
    assert raw.transform(patrec.Signals(signals, length=3)).tolist() == [[0, 2, 4]] * 2


def test_nearest_neighbour_reproduces_the_published_errors(project, public_data):
    published = {"GunPoint": [0.0867, 0.0933], "ArrowHead": [0.2, 0.2971], "Plane": [0.0381, 0]}
    experiments = "".join(
        f"""
  {name}:
    data: {{use: signals, path: {public_data}/signals/{name}_TRAIN.tsv}}
    split: {{test: {{use: signals, path: {public_data}/signals/{name}_TEST.tsv}}}}
    features: [raw, dtw]
    methods: [nearest_neighbour]"""
        for name in published
    )
    project.run(f"experiments:{experiments}")

    for name, errors in published.items():
        scores = project.scores(name).query("method != 'selected'").set_index("features")
        assert (1 - scores.accuracy[["raw", "dtw"]]).round(4).tolist() == errors
