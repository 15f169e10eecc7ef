import os
import shutil
from itertools import cycle
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from projects import ROOT
from shapes import L, T, polygon

from patrec.config import read_document
from patrec.runtime import Run
from patrec.runtime.warm import run_script
from patrec.tasks import Study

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
    output = project.run(CONFIG.replace("parts", "pieces") % "svm")
    assert "results/parts is left over" in output

    project.patrec("prune")
    kept = project.cells()
    assert len(kept) == 1
    assert "Nothing to be done" in project.run()

    (project.results / "pieces" / "scores.csv").unlink()
    project.run()
    assert (set(project.scores("pieces").method), project.cells()) == ({"selected", "svm"}, kept)


def garble(file):
    """In place and under its old date, so that it is likely to load all the same."""
    before, content = file.stat(), bytearray(file.read_bytes())
    content[-len(content) // 3] ^= 1
    file.write_bytes(content)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGES = [garble, lambda file: os.truncate(file, file.stat().st_size // 2), Path.unlink]


def test_damage_to_any_cache_file_is_noticed_and_mended_by_the_next_run(project, photos):
    def is_idle():
        run = Run(read_document(project.folder / "config.yaml", {"output": str(project.results)}))
        steps = ("data", "features", "evaluate", "refit", "model", "figures")
        jobs = [(step, "parts") for step in steps] + [("train", "parts", "svm"), ("report",)]
        return all(run.job_file(*job) for job in jobs)

    project.write("config.yaml", f"output: {project.results}" + CONFIG % "svm")
    project.run()
    answers, cache = project.predictions("parts"), project.results / ".patrec-cache"
    files = [f for f in sorted(cache.rglob("[!.]*.*")) if f.suffix != ".log"]
    for file in (f for f in files if f.parent != cache and f.suffix not in (".job", ".seal")):
        content = file.read_bytes()
        for damage in DAMAGES:
            damage(file)
            assert not is_idle(), file
            file.write_bytes(content)
    assert is_idle()

    for file, damage in zip(files, cycle(DAMAGES)):
        if file.suffix != ".seal" or file.stem == "model":
            damage(file)
    project.run()

    pd.testing.assert_frame_equal(project.predictions("parts"), answers)
    assert is_idle()


def test_data_edited_after_their_key_was_made_are_not_kept_under_it(project, capsys):
    def load(meanwhile):
        run = Run(read_document(config, {"output": str(project.results)}))
        run.begin(forced=[])
        job = run.cache.folder / run.job_file("data", "e")[0]
        meanwhile()
        status = run_script([f"{ROOT}/workflow/scripts/data.py", str(job), "1"])
        (project.results / ".patrec-cache" / "lock").unlink()
        return status, Study(run.plan.experiments["e"], run.cache)

    rows = "x,kind\n" + "".join(f"{n * 7 % 12}.5,{'ab'[n // 6]}\n" for n in range(12))
    project.write("parts.csv", rows)
    config = project.write("config.yaml", "experiments: {e: {data: {use: table, path: parts.csv}}}")

    assert load(lambda: project.write("parts.csv", rows + "99,b\n"))[0] == 1
    assert "parts.csv changed while this run was reading it" in capsys.readouterr().err

    project.write("parts.csv", rows)
    status, study = load(lambda: None)
    assert (status, len(study.data)) == (0, 12)
