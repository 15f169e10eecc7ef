from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from patrec.classifiers import bp, concave_union, piecewise_linear, quadratic, wavelet_net
from patrec.classifiers._losses import log_loss, squared_loss

INPUTS = np.vstack([np.random.default_rng(0).standard_normal((2, 7)), np.ones(7)])
TARGETS = np.eye(2)[:, [0, 1, 1, 0, 1, 0, 0]]
RAGGED = np.array([[[True, True, True], [True, True, False]]])


def network(module, loss):
    return partial(module.loss_and_gradient, partial(loss, targets=TARGETS), INPUTS, 4)


OBJECTIVES = {
    "bp, squared": (network(bp, bp.logsig_error), 22),
    "bp, log": (network(bp, log_loss), 22),
    "wavelet_net, squared": (network(wavelet_net, squared_loss), 24),
    "wavelet_net, log": (network(wavelet_net, log_loss), 24),
    "piecewise_linear": (partial(piecewise_linear.loss_and_gradient, INPUTS, TARGETS), 18),
    "quadratic": (partial(quadratic.loss_and_gradient, INPUTS, TARGETS), 6),
    "union": (partial(concave_union.loss_and_gradient, INPUTS, TARGETS, RAGGED, 1), 15),
    "dual": (partial(concave_union.loss_and_gradient, INPUTS, TARGETS, RAGGED, -1), 15),
}


@pytest.mark.parametrize("name", OBJECTIVES)
def test_gradients_agree_with_finite_differences(name):
    objective, size = OBJECTIVES[name]
    weights = np.random.default_rng(1).uniform(-0.5, 1, size)

    expected = approx_fprime(weights, lambda w: objective(w)[0])

    assert objective(weights)[1] == pytest.approx(expected, abs=1e-5)


def test_the_jacobian_of_bp_agrees_with_finite_differences():
    weights = np.random.default_rng(1).standard_normal(22)

    expected = approx_fprime(weights, partial(bp.residuals, TARGETS, INPUTS, 4))

    assert bp.jacobian(INPUTS, 4, weights) == pytest.approx(expected, abs=1e-6)
