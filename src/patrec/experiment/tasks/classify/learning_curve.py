"""How the selected classifier's accuracy grows with the number of training specimens."""

from contextlib import suppress

import numpy as np

from patrec.arrays import Indices
from patrec.evaluation.splits import Split, first_groups, groups_per_class
from patrec.experiment.cache import Cache
from patrec.experiment.plan import Cell, View
from patrec.experiment.tasks.classify.train import learner, lesson
from patrec.report.learning_curve import LearningCurve
from patrec.seeds import generator

_MOST_DRAWS = 10
# Or a fifth as many as are trained on, if that is more.
_TESTED = 500
# Draws are cut so that all of them together train on about this many samples.
_SAMPLE_BUDGET = 2000
# With more training samples than this, a second draw would tell little and cost much.
_STEADY = 10_000


def learning_curve(cache: Cache, cell: Cell) -> LearningCurve:
    """At the lowest noise level, with the training part halved up to three times."""
    first = cache.splits[0].train
    most = int(groups_per_class(cache.labels[first], cache.groups[first]).max())
    sizes = sorted({-(-most // share) for share in (1, 2, 4, 8)})
    fewest = 1 if len(first) > _STEADY else 2
    draws = 1 if cell.slow else int(np.clip(_SAMPLE_BUDGET // len(first), fewest, _MOST_DRAWS))
    counts, accuracies = [], []
    for size in sizes if len(sizes) > 1 else ():
        # A method may need more samples than the smallest sizes have.
        with suppress(ValueError):
            found = [_trial(cache, cell, size, draw) for draw in range(draws)]
            counts.append(float(np.mean([count for count, _ in found])))
            accuracies.append([accuracy for _, accuracy in found])
    return LearningCurve(np.array(counts), np.array(accuracies))


def _trial(cache: Cache, cell: Cell, size: int, draw: int) -> tuple[float, float]:
    """The mean number of training specimens a class, and the accuracy."""
    experiment, split = cache.experiment, cache.splits[draw % len(cache.splits)]
    rng = generator(experiment.seed, "learning curve", draw)
    test = rng.permutation(split.test)[: max(_TESTED, len(split.train) // 5)]
    train = _fewer(cache, split, size, rng)
    view = View.under(min(experiment.conditions, key=lambda condition: condition.level))
    trained = learner(cache, cell).train(lesson(cache, cell, train), rehearse=False)
    parts = cache.parts(cell.features, [view], test, cell.method.training_views, train)
    evidence, _ = trained.assess(parts, with_novelty=False)
    specimens = groups_per_class(cache.labels[train], cache.groups[train])
    return specimens[specimens > 0].mean(), np.mean(evidence.predicted == cache.labels[test])


def _fewer(cache: Cache, split: Split, size: int, rng: np.random.Generator) -> Indices:
    """`size` specimens of the largest class, and of the others in proportion."""
    labels, groups = cache.labels[split.train], cache.groups[split.train]
    counts = groups_per_class(labels, groups)
    wanted = np.ceil(counts * min(size / counts.max(), 1) - 1e-9)
    return split.train[first_groups(labels, groups, rng.permutation(groups.max() + 1), wanted)]
