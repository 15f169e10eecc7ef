"""Scientific TIFF, deep colour, HEIC, and files of several pages."""

import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps
from shapes import L, polygon, square

import patrec
from benchmarks.running import described
from patrec.datasets.dataset import Request
from patrec.errors import InputError
from patrec.io import pictures
from patrec.io.formats import read_image

GREY = (np.add.outer(3 * np.arange(32), 2 * np.arange(48)) + 20).astype(np.uint8)
RGB = np.dstack([GREY, GREY[::-1], 255 - GREY])
STACK = np.array([GREY + n for n in range(6)])
PLANAR = {"photometric": "rgb", "planarconfig": "separate"}
CHANNELS = {"photometric": "minisblack", "planarconfig": "contig"}
PALETTE = np.array([np.arange(256), np.zeros(256), np.arange(256)[::-1]], np.uint16)
HEIC = Path(__file__).with_name("turned.heic")


def pages_of(path, **options):
    return list(patrec.create("images", path=path, **options).load(Request(labels="none")).values)


@pytest.fixture
def tiff(tmp_path):
    def write(values, name="image.tif", **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        tifffile.imwrite(tmp_path / name, values, **options)
        return tmp_path / name

    return write


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["i1", "i2", "i4", "i8", "u2", "u4", "u8", "f2", "f4", "f8"])
def test_a_tiff_of_any_depth_and_sign_keeps_its_values(tiff, kind, order):
    values = (GREY.astype(int) - 100 * (kind[0] != "u")).astype(kind)

    assert np.array_equal(read_image(tiff(values, byteorder=order)), values)


@pytest.mark.parametrize(
    ("stored", "options", "shown"),
    [
        *[(RGB, {"compression": name}, RGB) for name in ("lzw", "zlib", "packbits", "zstd", "lzma", "png", "jpeg2000", "lerc")],
        (RGB, {"compression": "jpeg"}, RGB),
        (GREY, {"compression": "jpeg"}, GREY),
        (RGB, {"compression": "lzw", "predictor": True, "tile": (16, 16), "bigtiff": True}, RGB),
        (RGB.astype("f4"), {"compression": "zlib", "predictor": True, "photometric": "rgb"}, RGB),
        (RGB.astype("f2"), {"photometric": "rgb"}, RGB),
        (RGB.astype("u2"), {"rowsperstrip": 5}, RGB),
        (RGB.transpose(2, 0, 1), PLANAR, RGB),
        (RGB.transpose(2, 0, 1).astype("u2"), PLANAR | {"tile": (16, 32), "compression": "lzw"}, RGB),
        (GREY > 99, {"photometric": "minisblack"}, 255 * (GREY > 99)),
        (GREY > 99, {"photometric": "miniswhite"}, 255 * (GREY <= 99)),
        (GREY, {"photometric": "miniswhite"}, 255 - GREY),
        (GREY.astype("u2"), {"photometric": "miniswhite"}, 65535 - GREY.astype(int)),
        (GREY, {"colormap": PALETTE * 257}, PALETTE.T[GREY]),
        (GREY, {"colormap": PALETTE}, PALETTE.T[GREY]),
        (GREY * 1j, {}, GREY),
        (np.dstack([255 - RGB, 0 * GREY]), {"photometric": "separated"}, RGB),
        (RGB, {"photometric": "cielab"}, GREY),
        (np.dstack([GREY, 0 * RGB[..., 1:] + 128]), {"photometric": "ycbcr", "subsampling": (1, 1), "compression": "lzw"}, np.dstack([GREY] * 3)),
        (np.dstack([RGB, GREY]), {"photometric": "rgb", "extrasamples": ["unspecified"]}, RGB),
        (np.dstack([GREY, GREY + 2]), CHANNELS, GREY + 1),
        (STACK[:5].transpose(1, 2, 0), CHANNELS, GREY + 2),
        (np.dstack([0 * GREY, GREY]), CHANNELS | {"extrasamples": ["unassalpha"]}, 255 - GREY),
        (np.dstack([RGB, 0 * GREY + 255]).astype("u2"), {"photometric": "rgb"}, RGB),
        (np.dstack([GREY // 2] * 3 + [GREY]), {"extrasamples": ["assocalpha"]}, np.dstack([255 - GREY + GREY // 2] * 3)),
        (np.where(GREY > 99, np.nan, GREY), {}, np.where(GREY > 99, 20, GREY)),
        (np.where(GREY > 99, -9999, GREY.astype("i2")), {"extratags": [(42113, "s", 0, "-9999")]}, np.where(GREY > 99, 20, GREY)),
    ],
)  # fmt: skip
def test_each_layout_compression_and_colour_model_is_shown_rightly(tiff, stored, options, shown):
    found = read_image(tiff(stored, **options))

    assert found.shape == shown.shape
    assert abs(found.astype(float) - shown).max() <= 6 * (options.get("compression") == "jpeg")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_deep_files_are_turned_as_pillow_turns_others(tiff, tmp_path, orientation):
    picture = Image.fromarray(GREY)
    picture.getexif()[274] = orientation
    shown, deep = np.asarray(ImageOps.exif_transpose(picture)), GREY.astype(np.uint16)
    Image.fromarray(deep).save(tmp_path / "deep.png", exif=picture.getexif())

    assert np.array_equal(read_image(tiff(deep, extratags=[(274, "H", 1, orientation)])), shown)
    assert np.array_equal(read_image(tmp_path / "deep.png"), shown)


def test_a_fax_is_read(tmp_path):
    Image.fromarray(GREY > 99).save(tmp_path / "fax.tif", compression="group4")

    assert np.array_equal(read_image(tmp_path / "fax.tif"), 255 * (GREY > 99))


@pytest.mark.parametrize("suffix", ["png", "ppm", "tif"])
def test_48_bit_colour_under_256_is_not_cut_to_black(tmp_path, suffix):
    cv2.imwrite(str(path := tmp_path / f"deep.{suffix}"), RGB[..., ::-1].astype(np.uint16))

    assert read_image(path).dtype == np.uint16
    assert np.array_equal(read_image(path), RGB)
    assert np.array_equal(pages_of(path), [RGB])


def test_heic_is_read_upright_whatever_its_name(tmp_path):
    (tmp_path / "phone.jpg").write_bytes(HEIC.read_bytes())
    (found,) = pages_of(HEIC)

    assert found.shape == (96, 64, 3)
    assert found[[16, 16, 80], [48, 16, 48]].tolist() == [
        pytest.approx(colour, abs=4) for colour in ([200, 0, 0], [255] * 3, [255] * 3)
    ]
    assert np.array_equal(read_image(tmp_path / "phone.jpg"), found)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((6,), {"metadata": None}),
        ((6,), {"compression": "packbits"}),
        ((6,), {"volumetric": True, "tile": (2, 16, 16)}),
        ((6,), {"truncate": True}),
        ((3, 2), {"imagej": True}),
        ((3, 2), {"imagej": True, "truncate": True}),
        ((3, 1, 2), {"ome": True}),
    ],
)
def test_each_plane_of_a_stack_is_a_sample(tiff, shape, options):
    assert np.array_equal(pages_of(tiff(STACK.reshape(*shape, 32, 48), **options)), STACK)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_so_is_each_frame_of_an_animation(tmp_path, suffix):
    first, *later = map(Image.fromarray, STACK)
    first.save(path := tmp_path / f"a.{suffix}", save_all=True, append_images=later, lossless=True)

    assert np.array_equal([np.atleast_3d(page)[..., 0] for page in pages_of(path)], STACK)


def test_thumbnails_masks_and_pyramid_levels_are_no_pages(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "slide.tif") as file:
        file.write(GREY[::4, ::4], subfiletype=1)
        file.write(GREY, tile=(16, 16), subifds=1)
        file.write(GREY[::2, ::2], subfiletype=1)
        file.write(GREY > 99, subfiletype=4, photometric="mask")
        file.write(GREY[::2, ::2], tile=(16, 16))
        file.write(RGB[:20])

    assert [page.shape for page in pages_of(path)] == [(32, 48), (20, 48, 3)]
    assert np.array_equal(read_image(path), GREY)


def test_pages_stay_together_in_training_and_are_each_answered(tiff, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for part in ("train", "test"):
        for label, draw in (("l", lambda n: polygon(L, scale=1 + n / 50)), ("s", square)):
            for file in range(2):
                first = 10 + 5 * file + 10 * (part == "test")
                stack = np.array([draw(n) for n in range(first, first + 5)])
                tiff(stack * np.uint16(4000), f"{part}/{label}/{file}.tif")
    data = patrec.create("images", path="train").load()
    model = patrec.Pipeline("hu", "nearest_neighbour").fit(data)
    study = described(
        "experiments: {e: {data: {use: images, path: train}, features: [hu], methods: [svm], "
        "split: {test: {use: images, path: test}}}}"
    )

    assert data.names[4:6].tolist() == ["l/0.tif#5", "l/1.tif#1"]
    assert data.group_codes.tolist() == np.repeat(range(4), 5).tolist()
    assert patrec.create("images", path="train", group=False).load().groups is None
    assert np.bincount(study.data.held_out).tolist() == [20, 20]
    assert model.answers("test/s/1.tif")["sample"] == [f"1.tif#{n}" for n in range(1, 6)]
    assert model.answers(["test/s/1.tif"])["sample"][-1] == "test/s/1.tif#5"
    assert model.predict("test").tolist() == ["l"] * 10 + ["s"] * 10


@pytest.mark.parametrize("kind", ["tif", "png", "ppm", "heic"])
def test_cut_and_oversized_files_are_refused(tmp_path, monkeypatch, kind):
    path = tmp_path / f"image.{kind}"
    whole = HEIC.read_bytes() if kind == "heic" else cv2.imencode(path.name, RGB * np.uint16(9))[1]

    for length in (0, 6, 30, len(whole) // 2):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"\w+ \w+"):
            pages_of(path)
    path.write_bytes(whole)
    monkeypatch.setattr(pictures, "MOST_PIXELS", 100)
    with pytest.raises(InputError, match="more than 100 pixels"):
        read_image(path)


def test_ordinary_files_load_no_further_decoder(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "a.png")
    code = (
        "import sys, pathlib, patrec.io.pictures as p; p.pages(pathlib.Path('a.png'))[0].read(); "
        "sys.exit(bool({'tifffile', 'imagecodecs', 'pi_heif'} & set(sys.modules)))"
    )

    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0
