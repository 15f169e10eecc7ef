"""Masks, colour and texture on photographs: `python -m benchmarks.studies.surfaces`."""

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler

import patrec
from benchmarks.harness import public_data
from patrec.imaging import holds_one_object, segmented
from patrec.io.pictures import read_picture

SETS = "beans", "blood", "objects", "steel"
DRAWS, SPECIMENS = 20, 5


def overlaps(files, images, segment):
    """Intersection over union with the true masks."""
    for file, image in zip(files, images):
        folder = public_data() / "masks" / file.parts[-3] / file.parts[-2]
        true = read_picture(next(folder.glob(f"{file.stem}.*"))) > 0
        found = next(segmented([image], segment)).fill[0] > 0
        yield np.sum(found & true) / np.sum(found | true)


def drawn(files, rng):
    """Marks the pictures of a few specimens of each class."""
    y, views = np.array([file.parent.name for file in files]), files[0].parts[-3] == "objects"
    specimens = np.array([file.stem.split("-")[0] if views else file.stem for file in files])
    chosen = [rng.permutation(np.unique(specimens[y == k]))[:SPECIMENS] for k in np.unique(y)]
    return np.isin(specimens, chosen)


def accuracy(files, blocks, draws=DRAWS):
    """Balanced, of shrunken LDA. A picture with no usable object counts as an error."""
    X, y = np.hstack(blocks), np.array([file.parent.name for file in files])
    usable, scores = np.isfinite(X).all(axis=1), []
    for rng in map(np.random.default_rng, range(draws)):
        train = drawn(files, rng)
        Z = np.nan_to_num(StandardScaler().fit(X[train & usable]).transform(X))
        method = patrec.create("gaussian_bayes", covariance="shared")
        found = np.where(usable, method.fit(Z[train & usable], y[train & usable]).predict(Z), "")
        scores.append(balanced_accuracy_score(y[~train], found[~train]))
    return 100 * np.mean(scores)


def main():
    for name in SETS:
        files = sorted((public_data() / "photos" / name).glob("*/*"))
        images = list(map(read_picture, files))
        print(f"{name}: {np.mean(list(map(holds_one_object, images))):.0%} hold one object")
        for segment in ("auto", "colour") * (public_data() / "masks" / name).exists():
            found = np.array(list(overlaps(files, images, segment)))
            print(f"  overlap, {segment}: {found.mean():.3f}; odd half {found[1::2].mean():.3f}")
        for segment in ("none", "colour"):
            both = [
                patrec.create(d, segment=segment).transform(images) for d in ("colour", "texture")
            ]
            scores = (accuracy(files, blocks) for blocks in (both[:1], both[1:], both))
            print(f"  segment {segment}: colour, texture, both", *(f"{s:.1f}" for s in scores))


if __name__ == "__main__":
    main()
