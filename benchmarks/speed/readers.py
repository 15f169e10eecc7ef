"""Reading files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image

import patrec
from benchmarks.harness import Case

SCRATCH = TemporaryDirectory()


def walks(count, length):
    return np.random.default_rng(0).standard_normal((count, length)).cumsum(axis=1)


def table(text_columns, digits=4, **form):
    def prepare(rows):
        rng, path = np.random.default_rng(0), Path(SCRATCH.name, f"{rows}.csv")
        frame = pd.DataFrame(rng.standard_normal((rows, 16)).round(digits)).add_prefix("x")
        for name in [*(f"text{n}" for n in range(text_columns)), "class"]:
            frame[name] = rng.choice(["matt", "gloss", "satin"], rows)
        frame.to_csv(path, index=False, **form)
        return patrec.create("table", path=path).load, lambda: pd.read_csv(path, **form)

    return prepare


def signals(separator, form):
    def prepare(rows):
        path = Path(SCRATCH.name, f"signals{rows}.txt")
        np.savetxt(path, np.column_stack([np.arange(rows) % 2, walks(rows, 500)]), form, separator)
        ours = patrec.create("signals", path=path)
        return ours.load, lambda: pd.read_csv(path, sep=separator or r"\s+", header=None)

    return prepare


def images(count):
    rng, folder = np.random.default_rng(0), Path(SCRATCH.name, str(count), "class")
    folder.mkdir(parents=True)
    picture = Image.fromarray(rng.integers(255, size=(60, 80, 3), dtype=np.uint8)).resize(
        (800, 600)
    )
    for number in range(count):
        picture.save(folder / f"{number}.jpg")

    def ours():
        files = patrec.create("images", path=folder.parent).load().values
        return [files[n].shape for n in range(len(files))]

    return ours, lambda: [np.asarray(Image.open(p).convert("L")).shape for p in folder.iterdir()]


CASES = [
    Case("`table`", "pandas", 100_000, "rows × 17", table(0)),
    Case(
        "`table`, decimal commas",
        "pandas, told the form",
        100_000,
        "rows × 20",
        table(3, sep=";", decimal=","),
    ),
    Case("`table`, all 17 digits", "pandas", 100_000, "rows × 17", table(0, digits=20)),
    Case("`signals`", "pandas", 300, "rows of 500 values", signals(",", "%g")),
    Case("`signals`, aligned", "pandas", 300, "rows of 500 values", signals("", "%16.7e")),
    Case("`images`", "Pillow", 40, "JPEG files of 800 × 600", images),
]
