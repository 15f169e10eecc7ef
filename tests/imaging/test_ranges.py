"""A picture is the same picture however it is stored."""

import numpy as np
import pytest
import tifffile
from shapes import L, polygon, square

import patrec
from benchmarks.running import described
from patrec.datasets.dataset import Request
from patrec.errors import InputError
from patrec.report.media import thumbnail
from patrec.views import Condition

STORED = {
    "16 bits": lambda v: (v * 257).astype("u2"),
    "12 in 16, shifted": lambda v: (v * 16).astype("u2"),
    "12 in 16, stretched": lambda v: np.rint(v * 4095 / 255).astype("u2"),
    "8 in 16": lambda v: v.astype("u2"),
    "signed 8": lambda v: (v - 128).astype("i1"),
    "signed 16": lambda v: (v * 257 - 32768).astype("i2"),
    "32 bits": lambda v: (v * 16843009).astype("u4"),
    "float to 1": lambda v: (v / 255).astype("f4"),
    "float about 0": lambda v: v / 127.5 - 1,
    "float to 255": lambda v: v.astype("f4"),
    "large float": lambda v: (v * 3.7).astype("f4"),
    "tiny float": lambda v: (v * 1e-6).astype("f4"),
}
LABELS = ["l", "s"] * 4


def collection(seed, colour=False):
    """Grainy 8-bit pictures of unequal brightness, none of which reaches black or white."""
    rng, found = np.random.default_rng(seed), []
    for label, light in zip(LABELS, rng.permutation(np.linspace(0.25, 1, len(LABELS)))):
        mask = polygon(L, scale=rng.uniform(0.8, 1.2)) if label == "l" else square(30)
        grey = light * (40 + 170 * mask[::2, ::2]) + rng.uniform(-6, 6, mask[::2, ::2].shape)
        found.append(np.multiply.outer(grey, [1, 0.9, 0.7] if colour else 1).astype(np.uint8))
    return found


def written(folder, images):
    for number, (image, label) in enumerate(zip(images, LABELS)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        tifffile.imwrite(folder / label / f"{number}.tif", image, photometric=image.ndim - 1)
    return folder


def stored(images, how):
    return [STORED[how](image.astype(np.int64)) for image in images]


@pytest.mark.parametrize(("seed", "how"), list(enumerate(STORED)))
def test_each_storage_meets_the_same_noise_and_gives_the_same_answers(tmp_path, seed, how):
    images, new = collection(seed, colour=seed % 2), collection(seed + 100, colour=seed % 2)
    size, segment = [None, None, 48][seed % 3], ["none", "threshold", "auto", "none"][seed % 4]
    noise, rows = [Condition("gaussian", 0.1), Condition("salt_and_pepper", 0.05)], np.arange(8)
    found = []
    for name, convert in (("plain", list), ("other", lambda each: stored(each, how))):
        folder = written(tmp_path / name, convert(images))
        data = patrec.create("images", path=folder, size=size).load()
        features = {"use": "pixels", "segment": segment, "size": 8}
        model = patrec.Pipeline(features, "minimum_distance", reading={"size": size})
        model.fit(data, calibrate=False).save(tmp_path / "model.patrec")
        model = patrec.load(tmp_path / "model.patrec")
        found.append(
            (
                np.array(data.disturbed(rows, noise, seed).values).tobytes(),
                patrec.create("hu", segment=segment).transform(convert(images)).tobytes(),
                thumbnail(data.values[0], 32),
                model.answers(written(tmp_path / f"new {name}", convert(new))),
                [model.predict_proba([each]).tolist() for each in convert(new)],
                model.predict_proba(new).tolist(),
            )
        )

    assert [a == b for a, b in zip(*found)] == [True] * 6


@pytest.mark.parametrize("how", [how for how in STORED if how != "8 in 16"])
def test_one_folder_may_mix_storages_and_a_model_takes_any(how):
    images = collection(0)
    model = patrec.Pipeline({"use": "pixels", "segment": "none"}, "minimum_distance")
    model.fit(images, LABELS, calibrate=False)

    assert np.array_equal(patrec.Images(images + stored(images, how)).values, images * 2)
    assert np.array_equal(model.predict_proba(stored(images, how)), model.predict_proba(images))


@pytest.mark.parametrize("how", STORED)
def test_a_silhouette_is_black_and_white_in_each_storage(how):
    image = square(20) * np.uint8(255)

    assert np.array_equal(patrec.Images(stored([image], how)).values[0], image)


@pytest.mark.parametrize(("top", "kind", "white"), [(3000, "u2", 4095), (900, "i2", 1023), (40000, "u2", 65535), (0.6, "f4", 1), (7.5, "f8", 7.5)])  # fmt: skip
def test_a_dark_picture_of_a_deep_camera_stays_dark_beside_an_odd_one(top, kind, white):
    ramp = np.linspace(0, 1, 10_000).reshape(100, 100) ** 1.5
    images = [(ramp * top * light).astype(kind) for light in (1, 1, 0.5, 0.2, 0.02)]
    hot = images[0].copy()
    hot[0, 0] = 30000
    brightest = [image[-1, -1] for image in patrec.Images([*images, hot]).values]

    assert brightest == pytest.approx([each[-1, -1] / white for each in (*images, hot)], rel=1e-5)


def test_a_test_set_has_no_say_in_the_range_and_an_option_has_the_last(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grain = np.random.default_rng(0).integers(0, 1000, (8, 32, 32), np.uint16)
    written(tmp_path / "train", grain), written(tmp_path / "test", grain * 3 + 1)
    study = described(
        "experiments: {e: {data: {use: images, path: train}, features: [pixels], methods: [svm], "
        "split: {test: {use: images, path: test}}}}"
    )
    told = patrec.create("images", path="train", grey_range=[0, 200]).load(Request())

    assert study.data.values[8] == pytest.approx((grain[0] * 3 + 1) / 1023)
    assert "16-bit from 0 to 1023" in str(study.data.notes[0])
    assert told.values[0] == pytest.approx(grain[0] / 200)


def test_samples_loaded_apart_keep_their_size_and_meet_the_models_range(tmp_path):
    grain = np.random.default_rng(0).integers(0, 4000, (8, 32, 32), np.uint16)
    grain[1::2] //= 5
    data = patrec.create("images", path=written(tmp_path, grain), size=64).load()
    dark = patrec.create("images", path=tmp_path / "s", size=64).load(Request(labels="none"))
    model = patrec.Pipeline({"use": "pixels", "segment": "none"}, "minimum_distance").fit(data)

    assert model.predict(dark).tolist() == ["s"] * 4
    assert np.array_equal(patrec.Images.of(dark.plain, model.schema_).values[0], data.values[4])


def test_a_model_that_names_no_range_takes_the_values_as_stored():
    schema = patrec.samples.Schema("images")
    image = stored(collection(0), "12 in 16, shifted")[0]

    assert np.array_equal(patrec.Images.of([image], schema).values[0], image)


@pytest.mark.parametrize("shape", [(40, 50), (40, 50, 3), (40, 50, 4)])
@pytest.mark.parametrize("size", [None, 32])
def test_a_lone_image_is_not_taken_for_a_stack_of_its_rows(shape, size):
    model = patrec.Pipeline("hu", "minimum_distance", reading={"size": size})
    model.fit(collection(0), LABELS, calibrate=False)

    for use in (model.predict, patrec.create("hu").transform):
        with pytest.raises(InputError, match="Pass a list of images"):
            use(np.ones(shape, np.uint8))


def test_files_can_be_listed_in_fit_and_transform(tmp_path):
    images = collection(0)
    written(tmp_path, stored(images, "12 in 16, shifted"))
    paths = [tmp_path / label / f"{number}.tif" for number, label in enumerate(LABELS)]
    pixels = patrec.create("pixels", segment="none")
    model = patrec.Pipeline(pixels, "nearest_neighbour").fit(list(map(str, paths)), LABELS)

    assert np.array_equal(pixels.transform(paths), pixels.transform(images))
    assert np.array_equal(model.predict_proba(paths), model.predict_proba(images))
