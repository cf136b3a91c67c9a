"""A Thurstone model of order: each event happens at a time of its own, give or take a spread of its own.

It lets two events that few ESDs mention together borrow from how each is ordered against all others.
An event that roams, such as preheating the oven, gets a wide spread, and so overlaps with its neighbours.
"""

import numpy as np
from numpy.typing import NDArray

from scriptloom.engine.scripts.blas import one_blas_thread

Floats = NDArray[np.float64]

# Just enough to keep times finite where all ESDs agree.
TIME_PENALTY = 0.01
# On the logarithm of a spread: events roam alike until the ESDs show otherwise.
SPREAD_PENALTY = 1.0
MOST_ITERATIONS = 200


def order_probabilities(pairs: NDArray[np.intp], forward: Floats, backward: Floats) -> Floats:
    """For each row `(a, b)` of `pairs`, the probability that `a` comes first.

    Events count from 0. `forward` and `backward` hold how often each pair was seen so, and reversed.
    """
    # Slow to import, and web processes need it only for a corrected script or a run of release 0.1.0.
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    first, second = pairs.T
    size = int(pairs.max()) + 1

    def gaps(parameters: Floats) -> tuple[Floats, Floats, Floats]:
        times, variances = parameters[:size], np.exp(2 * parameters[size:])
        joint = variances[first] + variances[second]
        return (times[second] - times[first]) / np.sqrt(joint), variances, joint

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        gap, variances, joint = gaps(parameters)
        slope = (forward + backward) * expit(gap) - forward
        shift, stretch = slope / np.sqrt(joint), -slope * gap / joint
        by_time = np.bincount(second, shift, size) - np.bincount(first, shift, size)
        by_spread = (np.bincount(first, stretch, size) + np.bincount(second, stretch, size)) * variances
        misfit = -(forward * log_expit(gap) + backward * log_expit(-gap)).sum()
        loss = misfit + (penalties * parameters**2).sum()
        return float(loss), np.concatenate([by_time, by_spread]) + 2 * penalties * parameters

    penalties = np.repeat([TIME_PENALTY, SPREAD_PENALTY], size)
    with one_blas_thread():
        fitted = minimize(
            loss_and_gradient,
            np.zeros(2 * size),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": MOST_ITERATIONS},
        )
    probabilities: Floats = expit(gaps(fitted.x)[0])
    return probabilities
