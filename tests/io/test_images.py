import cv2
import numpy as np
import pytest
from PIL import Image

import patrec
from patrec.errors import InputError
from patrec.imaging.grey import as_float, as_grey
from patrec.io import pictures
from patrec.io.formats import read_image

BAR = np.array([[0, 255, 255], [0, 255, 255]], np.uint8)


@pytest.fixture
def saved(tmp_path):
    def save(picture, name="image.png", **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(
            tmp_path / name, **options
        )
        return tmp_path / name

    return save


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp", "tif", "pgm"])
def test_each_lossless_format_gives_the_same_values(saved, suffix):
    assert np.array_equal(read_image(saved(BAR, f"image.{suffix}")), BAR)


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_sixteen_bit_values_stay_distinct(saved, suffix):
    assert read_image(saved(np.array([[300, 4000]], np.uint16), f"deep.{suffix}")).tolist() == [
        [300, 4000]
    ]


def test_floats_are_not_clipped(saved):
    assert read_image(saved(np.array([[-2.5, 7]], np.float32), "float.tif")).tolist() == [[-2.5, 7]]


def test_transparency_palettes_and_orientation_look_as_in_a_viewer(saved):
    black, white = (np.dstack([np.full((2, 3, 3), ink, np.uint8), 255 - BAR]) for ink in (0, 255))
    palette = Image.frombytes("P", (3, 2), bytes([1, 0, 0, 1, 0, 0]))
    palette.putpalette([255, 255, 255, 0, 0, 0])
    turned = Image.Exif()
    turned[274] = 6

    assert np.array_equal(as_grey(read_image(saved(black))), BAR)
    assert np.array_equal(as_grey(read_image(saved(white))), 255 - BAR)
    assert np.array_equal(read_image(saved(palette)), BAR)
    assert np.array_equal(read_image(saved(BAR, exif=turned)), np.rot90(BAR, -1))
    assert np.array_equal(read_image(saved(BAR, "turned.tif", exif=turned)), np.rot90(BAR, -1))


def test_colours_are_kept_and_transparent_ones_are_shown_on_white(saved):
    red = np.array([[[200, 0, 0, 255], [0, 0, 200, 0]]], np.uint8)

    assert read_image(saved(red[..., :3])).tolist() == [[[200, 0, 0], [0, 0, 200]]]
    assert read_image(saved(red)).tolist() == [[[200, 0, 0], [255, 255, 255]]]


def test_stray_files_are_listed_and_not_read(saved, tmp_path):
    for name in ("a/1.png", "b/1.PNG", "a/._1.png", ".ipynb_checkpoints/1.png", "__MACOSX/a/1.png"):
        saved(BAR, name)
    for name in ("a/Thumbs.db", ".DS_Store"):
        (tmp_path / name).write_text("x")

    data = patrec.create("images", path=tmp_path).load()

    assert (data.names.tolist(), data.labels.tolist()) == (["a/1.png", "b/1.PNG"], ["a", "b"])
    assert data.notes[0].items == [
        ".DS_Store",
        ".ipynb_checkpoints/",
        "__MACOSX/",
        "a/._1.png",
        "a/Thumbs.db",
    ]


def test_train_and_test_folders_are_not_taken_for_classes(saved, tmp_path):
    for name in ("train/a/1.png", "test/a/1.png"):
        saved(BAR, name)

    with pytest.raises(InputError, match="parts of a split"):
        patrec.create("images", path=tmp_path).load()


def test_damaged_and_oversized_files_are_refused_with_the_cause(saved, monkeypatch):
    path = saved(np.random.default_rng(0).integers(255, size=(64, 64), dtype=np.uint8))
    path.write_bytes(path.read_bytes()[:500])

    with pytest.raises(InputError, match="truncated"):
        read_image(path)
    monkeypatch.setattr(pictures, "MOST_PIXELS", 100)
    with pytest.raises(InputError, match="more than 100 pixels"):
        read_image(path)


def test_pngsuite_agrees_with_another_decoder(public_data):
    paths = sorted((public_data / "formats" / "pngsuite").glob("*.png"))
    assert len(paths) > 20
    for path in paths:
        colours = np.atleast_3d(as_float(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)))
        grey = (
            colours[..., 0] if colours.shape[2] == 1 else colours[..., :3] @ [0.114, 0.587, 0.299]
        )
        opacity = colours[..., 3] if colours.shape[2] == 4 else _keyed_opacity(path, colours)

        assert (
            abs(as_float(as_grey(read_image(path))) - (1 - opacity * (1 - grey))).max() < 0.015
        ), path.name


def _keyed_opacity(path, colours):
    """OpenCV ignores the one transparent value that a grey PNG may name."""
    content = path.read_bytes()
    if b"tRNS" not in content or colours.shape[2] > 1:
        return 1
    key = int.from_bytes(content.partition(b"tRNS")[2][:2]) / (2 ** content[24] - 1)
    return ~np.isclose(colours[..., 0], key, atol=1e-6)


def test_the_eight_exif_orientations_look_alike(public_data):
    images = [
        as_grey(read_image(path)).astype(int)
        for path in sorted((public_data / "formats" / "exif").glob("*.jpg"))
    ]

    assert len(images) == 8
    for image, path in zip(images, sorted((public_data / "formats" / "exif").glob("*.jpg"))):
        assert abs(image - cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)).max() <= 2
