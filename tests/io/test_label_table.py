"""Pictures whose classes stand in a table."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import patrec
from benchmarks.running import described
from patrec.errors import InputError

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

FILES = ["1.png", "2.png", "day 2/3.png", "day 2/4.png"]


def save(files):
    for seed, name in enumerate(files):
        (path := Path("photos", name)).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.random.default_rng(seed).integers(256, size=(8, 8), dtype="u1")).save(
            path
        )


def load(text, files=FILES, **options):
    save(files)
    Path("labels.csv").write_text(text)
    return patrec.create("images", path="photos", labels="labels.csv", **options).load()


@pytest.mark.parametrize("form", ["{}", "{}.png", "C:\\Users\\me\\photos\\{}.png"])
def test_rows_find_their_files_however_they_name_them(form):
    rows = "".join(f"{1 + n % 2};{form.format(n)}\n" for n in (4, 2, 3, 1))

    data = load("grade;picture\n" + rows)

    assert dict(zip(data.names, data.labels)) == dict(zip(FILES, "2121"))


def test_what_is_left_over_on_either_side_is_listed():
    data = load("image,label\n1.png,a\n2.png,b\n2.png,b\n3.png,\n9.png,a\n", label="label")

    assert data.names.tolist() == FILES[:2]
    assert [note.items for note in data.notes if note.warning] == [FILES[2:], ["9.png"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,label\n1.png,a\n1.png,b\n2.png,a\n", "several classes to 1.png"),
        ("image,label\n1.png,a\n3.png,b\n", "'3.png' fits several pictures"),
        ("image,label\nx.png,a\ny.png,b\n", "no column of labels.csv names the pictures"),
    ],
)
def test_a_doubtful_table_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        load(text, [*FILES, "day 1/3.png"])


@pytest.mark.parametrize("option", ["", ", group: patient"])
def test_another_column_gives_the_specimens(option):
    owners = np.random.default_rng(0).permutation(36) // 3
    save(files := [f"{n}.png" for n in range(36)])
    frame = pd.DataFrame({"file": files, "patient": owners, "label": owners % 2})
    frame.to_excel("labels.xlsx", index=False)

    data = described(
        f"experiments: {{e: {{data: {{use: images, path: photos, labels: labels.xlsx{option}}}, "
        "features: pixels, methods: svm}}"
    ).data

    assert len({(owners[int(n[:-4])], g) for n, g in zip(data.names, data.groups)}) == 12
    assert len(set(data.groups)) == 12
