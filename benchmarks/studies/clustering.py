"""How well `selected` clusters: `python -m benchmarks.studies.clustering [--open] [--each]`.

Each set goes through the `cluster` task's own steps with the default methods. The number of
clusters is given, or with `--open` left to the task. `--each` prints every set's score.
"""

import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.studies import cluster_sets
from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.launch import load_plan
from patrec.experiment.steps import data, features
from patrec.experiment.tasks import stage

COLLECTIONS = {
    "benchmark": (cluster_sets.benchmark, None),
    # The defaults were chosen on the benchmark and on seed 0.
    "generated, unseen": (lambda: cluster_sets.generated(seed=1), None),
    "real, unseen": (cluster_sets.real, None),
    "real, z-scored": (cluster_sets.real, "standard"),
}


def scores(X, labels, **settings):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        pd.DataFrame(X).add_prefix("x").assign(group=labels).to_csv("set.csv", index=False)
        source = {"use": "table", "path": "set.csv", "label": "group"}
        config = {"experiments": {"set": {"task": "cluster", "data": source, **settings}}}
        Path("config.yaml").write_text(json.dumps(config))
        (experiment,) = load_plan("config.yaml", {}).experiments
        cache = Cache(experiment)
        with contextlib.redirect_stderr(io.StringIO()):
            data.run(experiment, str(cache.data_path), threads=1)
        features.run(experiment, "features.json", threads=1, forced=False)
        for cell in experiment.cells:
            archive.save(cache.cell_path(cell), stage("cluster", "train").train(cache, cell, 1))
        evaluation = stage("cluster", "evaluate").evaluate(cache, lambda cell: None)
    return pd.DataFrame(evaluation.tables["scores.csv"]).set_index("method")


def main(flags):
    means = {}
    for title, (sets, scale) in COLLECTIONS.items():
        found = {}
        for name, X, labels in sets():
            count = cluster_sets.cluster_count(labels)
            table = scores(X, labels, scale=scale, n_clusters=None if "--open" in flags else count)
            found[name], best = table.adjusted_rand_index, table.loc["selected"]
            if "--each" in flags:
                clusters = f"{best.clusters} of {count}"
                print(name, f"{best.adjusted_rand_index:.3f}", clusters, best.chosen, flush=True)
        means[f"{title} ({len(found)})"] = pd.DataFrame(found).mean(axis=1)
    print(pd.DataFrame(means).round(3).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
