import os
import subprocess

import pandas as pd
import pytest
from projects import Project

CONFIG = """
experiments:
  tanks:
    data: {use: tanks, per_class: 8}
    features: [hu, zernike]
    methods: [svm, bp, minimum_distance]
    noise: {gaussian: [0, 0.5]}
    split: {train_per_class: 3, repeats: 3}
"""
# The test cluster keeps no accounts, and its jobs take seconds.
OPTIONS = """--slurm-no-account --slurm-status-command squeue
--slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2""".split()


@pytest.mark.skipif("PATREC_TEST_SLURM" not in os.environ, reason="needs `make test-cluster`")
def test_slurm_gives_the_local_scores(tmp_path):
    local, cluster = Project(tmp_path / "local"), Project(tmp_path / "cluster")
    local.run(CONFIG)
    cluster.write("config.yaml", CONFIG)

    cluster.patrec("run", "--slurm", "--", *OPTIONS)

    jobs = subprocess.check_output(
        ["squeue", "--noheader", "--states=all", "--format=%T %k"], text=True
    )
    assert jobs.count("COMPLETED rule_train") == 3
    pd.testing.assert_frame_equal(cluster.scores("tanks"), local.scores("tanks"), check_exact=True)
    pd.testing.assert_frame_equal(cluster.predictions("tanks"), local.predictions("tanks"))
