import numpy as np
import pandas as pd
import pytest
from PIL import Image
from projects import Project
from shapes import L, T, polygon
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from patrec.errors import InputError

# These share one run, so one worker takes them all.
pytestmark = pytest.mark.xdist_group("cluster_task")

MOONS, MOON = make_moons(300, noise=0.06, random_state=0)
BLOBS, BLOB = make_blobs(240, centers=[(0, 0), (20, 0), (10, 20)], random_state=0)
PAIRS, PAIR = make_blobs(60, centers=[(0, 0, 0), (0, 20, 20)], random_state=0)
CONFIG = """
    experiments:
      moons: {task: cluster, data: {use: table, path: moons.csv, label: kind}, n_clusters: 2}
      open: {task: cluster, data: {use: table, path: moons.csv, ignore: [kind]}}
      gap:
        task: cluster
        data: &blobs {use: table, path: blobs.csv}
        n_clusters: [1, 2, 3, 4]
        criterion: gap
        methods: [kmeans, {use: som, n_clusters: 5}, {use: hierarchical, distance_threshold: 500}]
      sampled:
        task: cluster
        data: *blobs
        n_clusters: [2, 3, 4]
        criterion: davies_bouldin
        fit_on: 50
        methods: [fuzzy_cmeans, {use: kmedoids, n_clusters: 60}]
      units: &units
        {task: cluster, data: {use: table, path: units.csv}, n_clusters: 2, methods: kmeans}
      scaled: {<<: *units, scale: standard}
      shapes: {task: cluster, data: {use: images, path: shapes}, features: [contour]}
"""


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("clusters"))
    kinds = np.array(["_$a$", "<b>x</b>"])[MOON]
    kinds[:10] = "noise"
    pd.DataFrame(MOONS).add_prefix("x").assign(kind=kinds).to_csv(
        project.folder / "moons.csv", index=False
    )
    pd.DataFrame(BLOBS).add_prefix("x").to_csv(project.folder / "blobs.csv", index=False)
    pd.DataFrame(PAIRS * [1000, 1, 1]).add_prefix("x").to_csv(
        project.folder / "units.csv", index=False
    )
    (project.folder / "shapes").mkdir()
    masks = [polygon(shape, 17 * turn) for shape in (L, T) for turn in range(5)]
    for number, mask in enumerate([*masks, np.zeros((64, 64), bool)]):
        Image.fromarray(mask).save(project.folder / "shapes" / f"{number:02}.png")
    project.run(CONFIG, fails=True)
    return project


def clusters(project, name):
    return pd.read_csv(project.results / name / "clusters.csv")


def test_the_selected_row_follows_the_moons_where_kmeans_cuts_them(done):
    scores = done.scores("moons").set_index("method")
    selected = scores.loc["selected"]

    assert selected.adjusted_rand_index == scores.adjusted_rand_index[selected.chosen] == 1
    assert scores.adjusted_rand_index["kmeans"] < 0.4
    assert scores.silhouette["kmeans"] > selected.silhouette


def test_the_scores_follow_from_the_predictions(done):
    rows = done.predictions("moons").query("method == 'kmeans' and label != 'noise'")
    score = done.scores("moons").set_index("method").adjusted_rand_index["kmeans"]

    assert score == pytest.approx(adjusted_rand_score(rows.label, rows.predicted))


def test_with_no_labels_and_no_count_the_two_moons_are_found(done):
    found = clusters(done, "open")

    assert found["sample"].tolist() == list(range(1, 301))
    assert adjusted_rand_score(MOON, found.cluster) == 1
    assert done.scores("open").purity.isna().all()


def test_a_methods_own_count_or_height_overrides_the_list(done):
    counts = done.scores("gap").set_index("method").clusters

    assert counts.to_dict() == {"selected": 3, "kmeans": 3, "som": 5, "hierarchical": 1}


def test_samples_that_were_not_fitted_join_their_nearest(done):
    assert adjusted_rand_score(BLOB, clusters(done, "sampled").cluster) == 1
    assert "saw 50 random samples of the 240" in done.report()


def test_a_column_that_drowns_the_others_is_named_and_scaling_mends_it(done):
    assert "holds over 90% of the variance" in done.report()
    assert adjusted_rand_score(PAIR, clusters(done, "units").cluster) < 0.1
    assert adjusted_rand_score(PAIR, clusters(done, "scaled").cluster) == 1


def test_a_failed_method_is_a_row_with_its_reason(done):
    assert "too few" in done.scores("sampled").set_index("method").status["kmedoids"]


def test_unlabelled_images_cluster_by_distance_and_a_blank_one_is_noise(done):
    found = clusters(done, "shapes").set_index("sample").cluster

    assert found["10.png"] == -1
    assert adjusted_rand_score([0] * 5 + [1] * 5, found[:10]) == 1
    assert "kmeans" not in set(done.scores("shapes").method)


def test_each_structure_has_its_figure_and_names_stay_text(done):
    drawn = {path.stem for path in done.results.glob("*/figures/*.svg")}
    points = (done.results / "moons" / "figures" / "clusters.svg").read_text()

    assert drawn >= {"criterion", "dendrogram", "reachability", "u_matrix", "memberships"}
    assert "_$a$" in points
    assert "&lt;b&gt;x" in points


def test_scikit_learns_mixture_is_told_the_count_under_its_own_name(project):
    entry = "task: cluster, data: iris, n_clusters: 3, methods: sklearn.mixture.GaussianMixture"
    experiment = project.experiment(f"experiments: {{a: {{{entry}}}}}")

    assert experiment.cells[0].estimator.build().n_components == 3


def test_a_criterion_that_needs_vectors_is_refused_for_distances(project):
    with pytest.raises(InputError, match="criterion: gap needs vectors"):
        project.plan(
            "experiments: {a: {task: cluster, data: tanks, features: contour, criterion: gap}}"
        )
