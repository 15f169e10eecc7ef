import io
import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest
from saved_models import CASES, fit_case, new_samples
from sklearn.base import clone

import patrec
from patrec.cli.predict import write_predictions
from patrec.errors import InputError

RELEASED = Path(__file__).parents[1] / "models"
PREDICT = """
import json, sys, numpy, patrec
samples = numpy.load("models/samples.npz")
models = {path: patrec.load(path) for path in sys.argv[1:]}
print(json.dumps({path: model.answers(samples[model.schema_.kind]) for path, model in models.items()}))
"""


def test_every_built_in_component_predicts_the_same_in_a_new_process(in_scratch_folder):
    before = {}
    for name in CASES:
        model = fit_case(name)
        model.save(path := Path(f"{name}.patrec").absolute())
        before[str(path)] = model.answers(new_samples(model.schema_.kind))
        assert b"patrec." not in ZipFile(path).read("tree.json")

    after = subprocess.check_output([sys.executable, "-c", PREDICT, *before], cwd=RELEASED.parent)

    assert json.loads(after) == before


@pytest.mark.parametrize(
    "path",
    sorted(RELEASED.glob("format-*/*.patrec")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_model_of_an_earlier_release_gives_its_old_answers_also_when_saved_again(path, tmp_path):
    expected = json.loads(path.with_name("answers.json").read_text())[path.stem]
    (model := patrec.load(path)).save(tmp_path / "again")
    samples = expected.get("samples") or new_samples(model.schema_.kind)

    found = model.answers(samples)

    assert found["predicted"] == expected["predicted"]
    assert found["confidence"] == pytest.approx(expected["confidence"], abs=0.01)
    assert patrec.load(tmp_path / "again").answers(samples) == found


@pytest.fixture
def saved(in_scratch_folder):
    fit_case("svm").save("model.patrec")
    return Path("model.patrec")


def changed(path, change):
    """`change` gets the JSON tree, and the other members' contents by their names."""
    with ZipFile(path) as source:
        members = {name: source.read(name) for name in source.namelist()}
    change(tree := json.loads(members["tree.json"]), members)
    with ZipFile("changed.patrec", "w", ZIP_DEFLATED) as target:
        for name, content in (members | {"tree.json": json.dumps(tree)}).items():
            target.writestr(name, content)
    return "changed.patrec"


def with_array(name, array):
    def change(tree, members):
        np.save(stream := io.BytesIO(), array)
        members[f"{tree['estimator']['state'][name]['array']}.npy"] = stream.getvalue()

    return change


def huge_header(tree, members):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**7, 10**7)}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    members["0.npy"] = stream.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tree, _: tree.update(format=99), "Upgrade to open it"),
        (lambda tree, _: tree.pop("rule"), "damaged: rule: field required"),
        (lambda tree, _: tree.update(sharpness="high"), "damaged: sharpness"),
        (lambda tree, _: tree["estimator"]["state"].pop("offsets_"), "`offsets_` is missing"),
        (lambda tree, _: tree["estimator"].update(use="sklearn.svm.SVC"), "unknown component"),
        (lambda tree, _: tree["descriptors"][0].update(use="this.Raw"), "unknown component"),
        (lambda tree, _: tree["descriptors"][0].update(use="svm"), "a descriptor belongs here"),
        (lambda tree, _: tree["takes"]["columns"].pop(), "damaged"),
        (lambda tree, _: tree["actions"].pop(0), "classes and its answers differ"),
        (lambda tree, _: tree.update(plugins={"a.py": "1 / 0"}), "--trust"),
        (
            with_array("support_vectors_", np.zeros((3, 9))),
            "`support_vectors_` .* wrong type or size",
        ),
        (with_array("n_support_", np.array([9000, 1, 1])), "do not fit their classes"),
        (with_array("offsets_", np.array([print])), "damaged"),
        (with_array("offsets_", np.zeros(10**7)), "would unpack to 80,0"),
        (huge_header, "damaged"),
    ],
)
def test_a_model_with_wrong_fields_or_sizes_is_refused_on_opening(saved, change, message):
    with pytest.raises(InputError, match=message):
        patrec.load(changed(saved, change))


def test_a_format_1_model_can_name_no_code(in_scratch_folder):
    def rename(tree, _):
        fit = tree["dict"]["model"]["dict"]["trained"]["dict"]["fit"]["dict"]
        fit["estimator"]["class"] = "pathlib:Path"

    with pytest.raises(InputError, match="unknown component"):
        patrec.load(changed(RELEASED / "format-1" / "svm.patrec", rename))


def test_a_cut_off_model_is_called_damaged(saved):
    saved.write_bytes(saved.read_bytes()[:-200])

    with pytest.raises(InputError, match="damaged"):
        patrec.load(saved)


def test_columns_are_matched_by_name(saved):
    model, rows = patrec.load(saved), new_samples("table")
    frame = pd.DataFrame(rows, columns=[c.name for c in model.schema_.columns]).iloc[:, ::-1]
    frame.to_csv("new.csv", index=False, sep=";", decimal=",")

    assert np.array_equal(model.predict(frame), model.predict(rows))
    assert np.array_equal(model.predict("new.csv"), model.predict(rows))
    with pytest.raises(InputError, match="no column 'petal_width'"):
        model.predict(frame.iloc[:, 1:])


def test_predictions_replace_earlier_ones_and_never_another_file(saved):
    model, answers = patrec.load(saved), Path("answers.csv")
    (data := Path("new.csv")).write_text(
        text := "sepal_length,sepal_width,petal_length,petal_width\n5,3,1,0\n"
    )

    write_predictions(model, data, answers, probabilities=True)
    write_predictions(model, data, answers)
    with pytest.raises(InputError, match="something other than predictions"):
        write_predictions(model, data, data)

    assert list(pd.read_csv(answers)) == ["sample", "predicted", "confidence", "note"]
    assert data.read_text() == text


def test_a_random_forest_that_wins_is_saved_and_predicts_in_a_new_process(project):
    forest = "{use: sklearn.ensemble.RandomForestClassifier, n_estimators: 20, reduce: 3}"
    project.run(f"experiments: {{iris: {{data: iris, methods: [{forest}], split: {{folds: 2}}}}}}")
    project.write(
        "new.csv", "sepal_length,sepal_width,petal_length,petal_width\n5,3.4,1.4,0.2\n7,3,6,2.2\n"
    )
    command = "predict", "results/iris/model.patrec", "new.csv"

    refusal = project.patrec(*command, fails=True)
    answers = pd.read_csv(io.StringIO(project.patrec(*command, "--trust", "--probabilities")))

    assert "holds RandomForestClassifier" in refusal and "--trust" in refusal
    assert answers.predicted.tolist() == ["setosa", "virginica"]
    assert answers[["p_setosa", "p_versicolor", "p_virginica"]].sum(
        axis=1
    ).tolist() == pytest.approx([1, 1])
    assert [answers.p_setosa[0], answers.p_virginica[1]] == answers.confidence.tolist()


PLUGIN = """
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


def test_a_plug_in_that_wins_travels_inside_its_model(project):
    project.write("mine.py", PLUGIN % 1)
    project.run("""
        plugins: [mine.py]
        experiments:
          rings:
            data: {use: rings, count: 40}
            features: [radius]
            methods: [{use: sklearn.tree.DecisionTreeClassifier, name: =tree, max_depth: 1, scale: none}]
            split: {folds: 2}
    """)
    project.write("mine.py", PLUGIN % 0)
    project.write("new.csv", "x1,x2\n0,1\n-2,0\n")

    answers = project.patrec("predict", "results/rings/model.patrec", "new.csv", "--trust")

    assert project.scores("rings")[["method", "accuracy"]].to_numpy().tolist() == [
        ["selected", 1],
        ["'=tree", 1],
    ]
    assert set(project.predictions("rings").label) == {"=1+1", "<b>x</b>"}
    assert pd.read_csv(io.StringIO(answers)).predicted.tolist() == ["'=1+1", "<b>x</b>"]

    project.run()
    assert project.scores("rings").accuracy[1] == 0.5


def test_a_loaded_model_is_trained_again_by_the_same_recipe(tmp_path):
    iris = patrec.create("iris").load()
    recipe = {"method": {"use": "gaussian_bayes", "reduce": 1}, "decision": {"reject_cost": 0.1}}
    (model := patrec.Pipeline(**recipe).fit(iris)).save(tmp_path / "model")

    again = clone(patrec.load(tmp_path / "model")).fit(iris)

    assert "(reject)" in again.predict(iris)
    assert again.predict_proba(iris) == pytest.approx(model.predict_proba(iris))


def test_saving_replaces_a_model_and_nothing_else(tmp_path):
    model = patrec.Pipeline(method="lms").fit(patrec.create("iris").load())
    (data := tmp_path / "data.csv").write_text("a,b")
    model.save(tmp_path / "model")
    model.save(tmp_path / "model")

    with pytest.raises(InputError, match="something other than a model"):
        model.save(data)
    assert data.read_text() == "a,b"
