import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.signal import correlate2d
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning

import patrec
from patrec.classifiers._convolution import Design, convolve, loss, pool
from patrec.errors import InputError

X, y = load_digits(return_X_y=True)
IMAGE = np.arange(25.0).reshape(1, 5, 5, 1)
KERNEL = np.arange(9.0).reshape(9, 1)


@pytest.fixture(scope="module")
def net():
    return patrec.create("cnn", random_state=0).fit(X[::2], y[::2])


@pytest.mark.parametrize(("padding", "side"), [("valid", 3), ("same", 5), ("full", 7)])
def test_a_3_by_3_kernel_on_5_by_5_gives_the_known_sizes(padding, side):
    found = convolve(IMAGE, KERNEL, (3, 3), 1, padding)[0, :, :, 0]

    assert found.shape == (side, side)
    assert np.array_equal(found, correlate2d(IMAGE[0, :, :, 0], KERNEL.reshape(3, 3), padding))
    assert np.array_equal(convolve(IMAGE, KERNEL, (3, 3), 2, padding)[0, :, :, 0], found[::2, ::2])


@pytest.mark.parametrize(("way", "blocks"), [("max", [6, 8, 16, 18]), ("mean", [3, 5, 13, 15])])
def test_2_by_2_pooling_turns_4_by_4_into_2_by_2(way, blocks):
    assert np.array_equal(pool(IMAGE[:, :4, :4], 2, way), np.reshape(blocks, (1, 2, 2, 1)))


def test_the_gradient_agrees_with_finite_differences():
    import jax

    rng = np.random.default_rng(0)
    design = Design((3, 3), 1, "same", "tanh", "max", 2, ((10, 2), (9, 2)), convolutions=1)
    problem = design, rng.random((2, 4, 4, 1)), np.eye(2)
    weights = rng.normal(0, 0.5, 38)

    found = jax.jit(jax.grad(loss), static_argnums=1)(weights, *problem)

    assert np.array(found) == pytest.approx(approx_fprime(weights, loss, 1e-7, *problem), abs=1e-3)


def test_it_reads_unseen_digits(net):
    assert net.converged_
    assert net.kernels_.shape == (16, 3, 3)
    assert net.score(X[1::2], y[1::2]) > 0.97


def test_it_starts_from_given_weights_and_reports_stopping_short(net):
    with pytest.warns(ConvergenceWarning):
        resumed = patrec.create("cnn", start=net.weights_, max_iter=1, learning_rate=1e-9).fit(X, y)

    assert resumed.weights_ == pytest.approx(net.weights_, abs=1e-6)


def test_a_saved_net_predicts_without_loading_jax(net, tmp_path):
    patrec.Pipeline(method={"use": net, "scale": "none"}).fit(X, y, calibrate=False).save(
        tmp_path / "net"
    )
    script = (
        "import sys, patrec;"
        f"print(*patrec.load(sys.argv[1]).predict([{X[4].tolist()}]), 'jax' in sys.modules)"
    )

    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "net"], text=True)

    assert printed.split() == ["4", "False"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shape": [5, 5]}, "64 columns"),
        ({"padding": "valid", "kernel_size": 5}, "nothing is left"),
    ],
)
def test_layers_that_do_not_fit_the_image_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        patrec.create("cnn", **options).fit(X, y)
