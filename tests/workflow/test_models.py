import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from saved_models import CASES, fit_case, new_samples

import patrec
from patrec import registry
from patrec.errors import InputError
from patrec.experiment.predicting import write_predictions

RELEASED = Path(__file__).parents[1] / "models"
PREDICT = """
import json, sys, numpy, patrec
samples = numpy.load("models/samples.npz")
models = {path: patrec.load(path) for path in sys.argv[1:]}
print(json.dumps({path: model.answers(samples[model.kind]) for path, model in models.items()}))
"""


def test_every_built_in_component_predicts_the_same_in_a_new_process(in_scratch_folder):
    before = {}
    for name in CASES:
        model = fit_case(name)
        model.save(path := Path(f"{name}.patrec").absolute())
        before[str(path)] = model.answers(new_samples(model.kind))

    after = subprocess.check_output([sys.executable, "-c", PREDICT, *before], cwd=RELEASED.parent)

    assert set(CASES) >= set(registry.names("descriptor", "classifier")) - {"combine"}
    assert json.loads(after) == before


@pytest.mark.parametrize(
    "path",
    sorted(RELEASED.glob("format-*/*.patrec")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_model_of_an_earlier_release_gives_its_old_answers(path):
    expected = json.loads(path.with_name("answers.json").read_text())[path.stem]
    model = patrec.load(path)

    found = model.answers(new_samples(model.kind))

    assert found["predicted"] == expected["predicted"]
    assert found["confidence"] == pytest.approx(expected["confidence"], abs=0.01)


@pytest.fixture
def saved(in_scratch_folder):
    fit_case("minimum_distance").save("model.patrec")
    return Path("model.patrec")


def rewritten(path, old, new):
    with ZipFile(path) as source, ZipFile("changed.patrec", "w") as target:
        for name in source.namelist():
            target.writestr(
                name,
                source.read(name).replace(old, new) if name == "tree.json" else source.read(name),
            )
    return "changed.patrec"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format": 1', b'"format": 99', "Upgrade to open it"),
        (b"patrec.learning.learner:Fit", b"pathlib:Path", "not a patrec model"),
        (b"patrec.learning.learner:Fit", b"patrec.files:Path", "not a patrec model"),
        (b'"use": "raw"', b'"use": "this.Raw"', "not a patrec model"),
    ],
)
def test_a_model_can_name_nothing_but_patrecs_own_records(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        patrec.load(rewritten(saved, old, new))


def test_a_cut_off_model_is_called_damaged(saved):
    saved.write_bytes(saved.read_bytes()[:-200])

    with pytest.raises(InputError, match="damaged"):
        patrec.load(saved)


def test_columns_are_matched_by_name(saved):
    model, rows = patrec.load(saved), new_samples("table")
    frame = pd.DataFrame(rows, columns=[column.name for column in model.columns]).iloc[:, ::-1]
    frame.to_csv("new.csv", index=False, sep=";", decimal=",")

    assert np.array_equal(model.predict(frame), model.predict(rows))
    assert np.array_equal(model.predict("new.csv"), model.predict(rows))
    with pytest.raises(InputError, match="no column 'petal_width'"):
        model.predict(frame.iloc[:, 1:])


def test_predictions_never_replace_another_file(saved):
    (data := Path("new.csv")).write_text(
        text := "sepal_length,sepal_width,petal_length,petal_width\n5,3,1,0\n"
    )

    with pytest.raises(InputError, match="something other than predictions"):
        write_predictions(saved, data, data, {})
    assert data.read_text() == text


def test_plug_ins_and_other_libraries_run_but_leave_no_model(project):
    plugin = """
        from dataclasses import dataclass

        import numpy as np
        import patrec
        from patrec.datasets.dataset import Dataset, Source
        from patrec.features.base import Descriptor

        @patrec.register("rings")
        @dataclass
        class Rings(Source):
            kind = "table"
            count: int = 10

            def _load(self, request):
                radii = 1 + np.arange(self.count) %% 2
                points = radii * np.exp(1j * np.arange(self.count))
                return Dataset("table", points.view(float).reshape(-1, 2), np.where(radii == 1, "=1+1", "<b>x</b>"))

        @patrec.register("radius")
        class Radius(Descriptor):
            def describe(self, X):
                return np.hypot(*X.T)[:, None] * %d
    """
    project.write("mine.py", plugin % 1)
    project.run("""
        plugins: [mine.py]
        experiments:
          rings:
            data: {use: rings, count: 40}
            features: [radius]
            methods: [{use: sklearn.tree.DecisionTreeClassifier, name: =tree, max_depth: 1, scale: none}]
            split: {folds: 2}
    """)

    assert project.scores("rings")[["method", "accuracy"]].to_numpy().tolist() == [
        ["selected", 1],
        ["'=tree", 1],
    ]
    assert set(project.predictions("rings").label) == {"=1+1", "<b>x</b>"}
    assert "No model was saved" in project.report()
    assert not (project.results / "rings" / "model.patrec").exists()

    project.write("mine.py", plugin % 0)
    project.run()
    assert project.scores("rings").accuracy[1] == 0.5
