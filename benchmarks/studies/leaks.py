"""Do meaningless labels score chance? `python -m benchmarks.studies.leaks [COUNT] [FIRST SEED]`.

Each generated study has related samples, and labels that mean nothing beyond that relation.
With `honest`, the public tables and signals are scored with the defaults and with `group: false`.
"""

import sys
import warnings
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from benchmarks.harness import public_data
from benchmarks.running import evaluated

HEADINGS = "patient_id mouse Tier 患者 échantillon plate_well lot Proband col_7 who SUBJ".split()
FORMS = ["P{:03}", "{}", "m-{}", "2024/{:02}", "编号{}", "{}b"]
FILES = ["{0}_view{1}", "IMG_{0}-{1:03}", "Probe {0} ({1})", "{1}_{0}", "{0}/{1}", "x{0}v{1}"]
PICTURES = "features: [zernike, {use: pixels, segment: none}]"


def specimens(rng, most=30):
    """Each row's specimen, and each specimen's class; all classes are equally common."""
    classes = rng.integers(2, 5)
    count = classes * rng.integers(max(4, 10 // classes), most // classes + 1)
    sizes = rng.integers(3, 9, count) if rng.random() < 0.5 else np.full(count, rng.integers(3, 9))
    labels = np.arange(count) % classes
    return np.arange(count).repeat(sizes), np.sort(
        labels
    ) if rng.random() < 0.5 else rng.permutation(labels)


def names_of(rng, owners):
    """A column as people keep it: in some style, and with a few entries empty or mistyped."""
    count, style = owners.max() + 1, rng.integers(len(FORMS) + 2)
    if style < len(FORMS):
        names = [FORMS[style].format(n + 1) for n in range(count)]
    elif style == len(FORMS):
        names = rng.choice(90_000, count, replace=False) + 10_000
    else:
        names = ["".join(rng.choice(list("aeioubdklmnrst"), 6)).title() for _ in range(count)]
    cells = np.array(names, str).astype(object)[owners]
    for row in rng.choice(len(cells), rng.integers(4), replace=False):
        cells[row] = "" if rng.random() < 0.6 else f"{cells[row]}0"
    return cells


def related_values(rng, owners, width):
    spread = rng.choice([0.02, 0.1, 0.3, 0.6])
    return rng.standard_normal((owners.max() + 1, width))[owners] + spread * rng.standard_normal(
        (len(owners), width)
    )


def saved(rng, values, labels, shuffled=None, use="table", **columns):
    if use == "signals":
        values = np.array(
            [np.interp(np.linspace(0, len(row) - 1, 48), range(len(row)), row) for row in values]
        )
    frame = pd.DataFrame({"label": [f"c{label}" for label in labels], **columns})
    frame = frame.join(pd.DataFrame(values.round(5)).add_prefix("t" if use == "signals" else "x"))
    shuffled = rng.random() < 0.5 if shuffled is None else shuffled
    (frame.sample(frac=1, random_state=rng) if shuffled else frame).to_csv("data.csv", index=False)
    return f"data: {{use: {use}, path: data.csv}}"


def named_rows(rng, use="table"):
    owners, labels = specimens(rng)
    values = related_values(rng, owners, rng.integers(4, 20))
    return saved(
        rng, values, labels[owners], use=use, **{rng.choice(HEADINGS): names_of(rng, owners)}
    )


def named_signals(rng):
    return named_rows(rng, "signals")


def unnamed_copies(rng):
    owners, labels = specimens(rng)
    values = related_values(rng, owners, rng.integers(6, 20))
    return saved(rng, values, labels[owners], use=rng.choice(["table", "signals"]))


def running_number(rng):
    labels = np.arange(classes := rng.integers(2, 5)).repeat(rng.integers(15, 50))
    steps = rng.choice([1, 10]) * np.where(rng.random(len(labels)) < rng.choice([0, 0.2]), 2, 1)
    numbers = rng.integers(5000) + np.cumsum(steps) + rng.choice([0, 1000]) * labels
    heading = rng.choice(["part_no", "Nr", "序号", "k", "ticket", "Laufnummer"])
    return saved(rng, rng.standard_normal((len(labels), classes + 2)), labels, **{heading: numbers})


def drift(rng):
    classes = rng.integers(2, 4)
    order = np.concatenate([rng.permutation(classes) for _ in range(rng.integers(2, 7))])
    labels = order.repeat(rng.integers(15, 40))
    shape = len(labels), rng.integers(2, 9)
    values = 0.2 * rng.standard_normal(shape).cumsum(axis=0) + rng.choice(
        [0, 0.1, 0.3]
    ) * rng.standard_normal(shape)
    if rng.random() < 0.5:
        return saved(rng, values, labels, shuffled=False)
    times = pd.date_range("2026-03-13", periods=len(labels), freq=rng.choice(["D", "h", "min"]))
    style = rng.choice(["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M", "%m/%d/%Y %H:%M:%S"])
    return saved(
        rng, values, labels, **{rng.choice(["time", "Datum", "日期"]): times.strftime(str(style))}
    )


def pictures(rng):
    owners, labels = specimens(rng, most=20)
    turns, form = np.exp(2j * np.pi * np.arange(9) / 9), rng.choice(FILES)
    radii, shades = rng.uniform(8, 26, (len(labels), 9)), rng.integers(120, 255, len(labels))
    for row, owner in enumerate(owners):
        corners = (
            32
            + 32j
            + rng.normal(0, 1)
            + turns * np.exp(0.1j * rng.normal()) * (radii[owner] + rng.normal(0, 0.5, 9))
        )
        ImageDraw.Draw(picture := Image.new("L", (64, 64), 20)).polygon(
            corners.view(float).tolist(), int(shades[owner])
        )
        name = form.format(f"a{owner}", row - np.searchsorted(owners, owner)) + " (2)" * (
            rng.random() < 0.02
        )
        (path := Path("data", f"c{labels[owner]}", f"{name}.png")).parent.mkdir(
            parents=True, exist_ok=True
        )
        picture.save(path)
    return f"data: {{use: images, path: data}}, {PICTURES}"


KINDS = [named_rows, unnamed_copies, drift, named_rows, named_signals, running_number, pictures]


def selected(keys):
    study, evaluation = evaluated(f"experiments: {{e: {{{keys}}}}}")
    row = pd.DataFrame(evaluation.tables["scores.csv"]).iloc[0]
    return row, evaluation.findings.chance, [c.name for c in study.data.columns if not c.used]


def meaningless(count=350, first=1000):
    rows = []
    for seed in range(first, first + count):
        kind = KINDS[seed % len(KINDS)]
        with TemporaryDirectory() as scratch, chdir(scratch):
            row, chance, _ = selected(f"{kind(np.random.default_rng(seed))}, split: {{repeats: 1}}")
        rows.append((kind.__name__, row.accuracy - chance, row.accuracy_low > chance))
        if rows[-1][2]:
            print(f"{kind.__name__} {seed}: {row.accuracy:.2f} against {chance:.2f}", flush=True)
    found = pd.DataFrame(rows, columns=["kind", "excess", "above"])
    print(found.groupby("kind").agg({"kind": "size", "excess": "mean", "above": "sum"}))
    print(f"The interval lay wholly above chance in {found.above.sum()} of {count} studies.")


def honest():
    files = [("table", path) for path in sorted(public_data().glob("tables/suite/*.csv"))]
    files += [("signals", path) for path in sorted(public_data().glob("signals/suite/*_TRAIN.tsv"))]
    for use, path in files:
        with TemporaryDirectory() as scratch, chdir(scratch):
            own, _, unused = selected(f"data: {{use: {use}, path: '{path}'}}")
            plain, *_ = selected(f"data: {{use: {use}, path: '{path}', group: false}}")
        print(f"{path.stem}: {own.accuracy:.1%}, {plain.accuracy:.1%} ungrouped. Unused: {unused}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    honest() if sys.argv[1:] == ["honest"] else meaningless(*map(int, sys.argv[1:]))
