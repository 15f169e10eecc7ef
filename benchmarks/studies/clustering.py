"""How well `selected` clusters: `python -m benchmarks.studies.clustering [--open] [--each]`.

Each set goes through the `cluster` task's own steps with the default methods. The number of
clusters is given, or with `--open` left to the task. `--each` prints every set's score.
"""

import contextlib
import json
import sys
import tempfile

import pandas as pd

from benchmarks.running import evaluated
from benchmarks.studies import cluster_sets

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
        _, evaluation = evaluated(json.dumps(config))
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
