import os
import shutil

import pandas as pd
import pytest
from PIL import Image
from shapes import L, T, polygon

CONFIG = """
experiments:
  parts:
    data: {use: images, path: photos}
    features: [zernike]
    methods: [%s]
    noise: {gaussian: [0, 0.8]}
    split: {train_per_class: 2, repeats: 3}
"""


@pytest.fixture
def photos(project):
    for name, corners in (("ell", L), ("tee", T)):
        (project.folder / "photos" / name).mkdir(parents=True)
        for n in range(5):
            Image.fromarray(polygon(corners, 37 * n)).save(
                project.folder / "photos" / name / f"{n}.bmp"
            )
    return project.folder / "photos"


def test_only_what_changed_is_fitted_again(project, photos):
    project.run(CONFIG % "svm, minimum_distance")
    first = project.cells()

    project.run(CONFIG % "minimum_distance, svm" + "    decision: {loss: {ell: {tee: 5}}}")
    assert project.cells() == first

    project.run(CONFIG % "minimum_distance, nearest_neighbour, svm")
    assert len(project.cells()) == 3
    assert project.cells().items() > first.items()

    project.run(None, "-R", "train")
    assert not project.cells().items() & first.items()


def test_an_image_overwritten_under_its_old_date_or_removed_changes_the_results(project, photos):
    project.run(CONFIG % "svm")
    before = (changed := photos / "ell" / "0.bmp").stat()
    Image.fromarray(polygon(T, 5)).save(changed)
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    (photos / "tee" / "4.bmp").unlink()

    project.run()
    answers = project.predictions("parts").query("level == 0")

    assert "tee/4.bmp" not in set(answers["sample"])
    assert (answers.label != answers.predicted).any()


def test_overwriting_alone_changes_every_key(project, photos):
    key = project.experiment(CONFIG % "svm").data_key
    before = (changed := photos / "ell" / "0.bmp").stat()
    os.utime(changed)
    assert project.experiment(CONFIG % "svm").data_key == key

    Image.fromarray(polygon(T, 5)).save(changed)
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.experiment(CONFIG % "svm").data_key != key


def test_one_core_and_two_give_the_same_files(project, photos):
    tables = []
    for cores in (1, 2):
        shutil.rmtree(project.results, ignore_errors=True)
        project.run(CONFIG % "{use: bp, augment: {gaussian: [0.5], copies: 2}}", "--cores", cores)
        tables.append((project.scores("parts"), project.predictions("parts")))

    for one, two in zip(*tables):
        pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_pruning_keeps_what_the_config_needs_and_deleted_results_return(project, photos):
    project.run(CONFIG % "svm, bp")
    project.run(CONFIG % "svm")

    project.patrec("prune")
    kept = project.cells()
    assert len(kept) == 1
    assert "Nothing to be done" in project.run()

    (project.results / "parts" / "scores.csv").unlink()
    project.run()
    assert (set(project.scores("parts").method), project.cells()) == ({"selected", "svm"}, kept)
