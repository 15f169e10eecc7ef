"""The default sweep on shapes: `python -m benchmarks.studies.shapes [STUDY ...]`."""

import sys
import tempfile
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from scipy.special import logsumexp

import patrec
from benchmarks.harness import public_data
from benchmarks.running import run
from patrec.datasets.tanks import draw_tank
from patrec.imaging.grey import as_float, on_canvas
from patrec.imaging.staging import posed
from patrec.io.formats import read_image

THREE = {"train_per_class": 3, "repeats": 10}


def shapes_in(folder):
    return {"use": "images", "path": str(folder), "label": r"^(.+)-\d+\.(gif|png)$"}


def report(title, experiment):
    """Prints the `selected` rows, and returns the predictions of the candidate behind them."""
    scores, predictions = (found["study"] for found in run({"study": experiment}))
    selected = scores[scores.method == "selected"]
    for row in selected.itertuples():
        print(
            f"{title}, σ = {row.level:g}: {100 * row.accuracy:.1f} "
            f"({100 * row.accuracy_low:.1f} to {100 * row.accuracy_high:.1f}), "
            f"by {row.chosen} on {row.features}",
            flush=True,
        )
    return predictions[(predictions.features == row.features) & (predictions.method == row.chosen)]


def other_half(predictions):
    """The settings were chosen on the first, third, ... classes; this is for the rest."""
    unseen = predictions[predictions.label.isin(sorted(set(predictions.label))[1::2])]
    right = unseen.label.astype(str) == unseen.predicted.astype(str)
    print(
        "  on the other 35 classes:", (100 * right.groupby(unseen.level).mean()).round(1).tolist()
    )


def tanks():
    data, noise = {"use": "tanks", "per_class": 1000}, {"gaussian": [0, 1, 2, 3]}
    report("Tanks", {"data": data, "noise": noise, "split": THREE | {"test_per_class": 300}})


def tank_limit(count=1500, noise=3):
    """Bayes' rule, told the outlines, contrast, noise and roughly the pose; and `polar`."""
    rng, names = np.random.default_rng(0), ("88B", "B2", "M2")
    known = [draw_tank(name, 33) for name in names]
    models = [cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 0.3) for mask in known]
    images, answers = [], []
    for truth in np.arange(count) % 3:
        degrees, scale = rng.uniform(0, 360), rng.uniform(0.65, 1)
        clean = draw_tank(names[truth], degrees, scale)
        images.append(clean + noise * rng.standard_normal(clean.shape, np.float32))
        padded, likelihoods = np.pad(images[-1], 5), []
        for turn, zoom in product(np.linspace(-7.5, 7.5, 7), np.linspace(-0.14, 0.14, 9)):
            turn, zoom = turn + rng.uniform(-1.25, 1.25), zoom + rng.uniform(-0.018, 0.018)
            pose = cv2.getRotationMatrix2D((63.5, 63.5), degrees - 33 + turn, scale * np.exp(zoom))
            pose[:, 2] += rng.uniform(-0.5, 0.5, 2)
            placed = [cv2.warpAffine(model, pose, (128, 128)) for model in models]
            likelihoods += [
                [cv2.matchTemplate(padded, p, cv2.TM_CCORR) - np.sum(p**2) / 2 for p in placed]
            ]
        answers.append(logsumexp(np.array(likelihoods) / noise**2, axis=(0, 2, 3)).argmax())
    polar = patrec.create("polar", invariant_to=["rotation", "scale"])
    nearest = polar.distances(polar.transform(images), polar.transform(known)).argmin(axis=1)
    for title, found in (("Bayes' rule, told so much", answers), ("polar", nearest)):
        print(f"Tanks, σ = {noise}, {title}: {100 * np.mean(found == np.arange(count) % 3):.1f}")


def mpeg7():
    for count in (3, 10):
        split = THREE | {"train_per_class": count}
        experiment = {"data": shapes_in(public_data() / "mpeg7"), "split": split}
        other_half(report(f"MPEG-7, {count} a class", experiment))


def posed_mpeg7():
    """Posed as the tanks are: any turn, a scale from 0.65 to 1, and a shift of up to 8 pixels."""
    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted((public_data() / "mpeg7").glob("*-*.gif")):
            pose = rng.uniform(0, 360), rng.uniform(0.65, 1), rng.uniform(-8, 8, 2)
            image = posed(as_float(on_canvas(read_image(path), 128)), *pose)
            cv2.imwrite(str(Path(folder, f"{path.stem}.png")), cv2.convertScaleAbs(255 * image))
        experiment = {"data": shapes_in(folder), "noise": {"gaussian": [0, 1]}, "split": THREE}
        other_half(report("MPEG-7, posed on 128 × 128", experiment))


def bullseye():
    scores, _ = run({"study": {"task": "retrieve", "data": shapes_in(public_data() / "mpeg7")}})
    print(scores["study"][["features", "method", "bullseye"]].round(4).to_string(index=False))


def characters():
    scanned = {"use": "images", "path": str(public_data() / "e13b" / "scanned")}
    report("Scanned E-13B", {"data": "e13b", "split": {"test": scanned}})


if __name__ == "__main__":
    for study in (tanks, tank_limit, mpeg7, posed_mpeg7, bullseye, characters):
        if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
            study()
