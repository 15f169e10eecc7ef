"""Reading the pictures in a file as a viewer shows them. Its content says which decoder does."""

import logging
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import cv2
import numpy as np
import PIL.Image
from PIL import ExifTags, ImageOps

from patrec.arrays import Image
from patrec.errors import InputError
from patrec.imaging import on_backdrop, upright

MOST_PIXELS = 120_000_000
# Only these decoders see a file, whatever it holds: some others start outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")
# By the first bytes of a file.
_HEAD = 256
_TIFF = re.compile(rb"II[*+]\0|MM\0[*+]")
_HEIF = re.compile(rb"(?s).{4}ftyp(hei|hev|mif|msf)")
_DEEP_PNG = re.compile(rb"(?s)\x89PNG.{20}\x10")
_MAY_BE_DEEP = re.compile(_DEEP_PNG.pattern + rb"|P[2356f]")
_MAY_MOVE = re.compile(rb"(?s)GIF8|\x89PNG.*acTL|RIFF.*ANIM")

# Pillow's warning starts below the limit that is checked here.
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)
# It remarks on every interlaced PNG.
logging.getLogger("imagecodecs").setLevel(logging.ERROR)


class Page(NamedTuple):
    read: Callable[[], Image]
    # If not, it surely has 8 bits.
    may_be_deep: bool


def read_picture(path: Path) -> Image:
    """Upright grey or RGB values, as deep as they are stored. Of several pages, the first."""
    with _opened(path) as stream:
        head = stream.read(_HEAD)
        if _TIFF.match(head):
            return _tiff_pages(path, stream)[0].read()
        stream.seek(0)
        return _read_heif(stream) if _HEIF.match(head) else _read_frame(stream, 0)


def pages(path: Path) -> list[Page]:
    """Nothing is decoded yet. A damaged file has one page, which says so when it is read."""
    count, head = 1, b""
    with suppress(InputError), _opened(path) as stream:
        head = stream.read(_HEAD)
        if _TIFF.match(head):
            return _tiff_pages(path, stream)
        if _MAY_MOVE.match(head):
            count = getattr(PIL.Image.open(stream, formats=_FORMATS), "n_frames", 1)
    later = [partial(_read_from, path, _read_frame, frame) for frame in range(1, count)]
    is_deep = bool(_MAY_BE_DEEP.match(head))
    return [Page(read, is_deep) for read in (partial(read_picture, path), *later)]


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        # Given a name, Pillow maps the file into memory, which scrambles a turned TIFF.
        with path.open("rb") as stream:
            yield stream
    except PIL.Image.DecompressionBombError:
        raise _too_large() from None
    except PIL.UnidentifiedImageError:
        raise InputError("it is not an image in a supported format") from None
    # Whatever is wrong in a file shows as some decoder's error.
    except Exception as error:
        raise InputError(getattr(error, "strerror", None) or str(error).strip()) from None


def _read_from(path: Path, read: Callable[..., Image], *place: object) -> Image:
    with _opened(path) as stream:
        return read(stream, *place)


def _too_large() -> InputError:
    return InputError(f"it has more than {MOST_PIXELS:,} pixels; save a smaller copy")


def _tiff_pages(path: Path, stream: IO[bytes]) -> list[Page]:
    from patrec.io.tiff import Plane, planes, read_plane

    def read(stream: IO[bytes], plane: Plane) -> Image:
        if plane.pixels > MOST_PIXELS:
            raise _too_large()
        return _read_frame(stream, plane.page) if plane.is_video else read_plane(stream, plane)

    stream.seek(0)
    return [Page(partial(_read_from, path, read, each), each.is_deep) for each in planes(stream)]


def _read_heif(stream: IO[bytes]) -> Image:
    import pi_heif

    # The main picture, which the decoder turns upright.
    picture = pi_heif.open_heif(stream)
    if picture.size[0] * picture.size[1] > MOST_PIXELS:
        raise _too_large()
    return _shown(picture.to_pillow())


def _read_frame(stream: IO[bytes], frame: int) -> Image:
    is_deep_png = _DEEP_PNG.match(stream.read(_HEAD))
    with PIL.Image.open(stream, formats=_FORMATS) as picture:
        if frame:
            picture.seek(frame)
        if picture.width * picture.height > MOST_PIXELS:
            raise _too_large()
        # Pillow cuts colours to 8 bits.
        if is_deep_png and not getattr(picture, "is_animated", False):
            return _read_deep_png(stream, picture)
        if (white := _ppm_white(picture)) > 255:
            return _read_deep_ppm(stream, white)
        ImageOps.exif_transpose(picture, in_place=True)
        return _shown(picture)


def _read_deep_png(stream: IO[bytes], picture: PIL.Image.Image) -> Image:
    import imagecodecs

    # The PNG plug-in's own method would decode the picture first.
    orientation = PIL.Image.Image.getexif(picture).get(ExifTags.Base.Orientation, 1)
    stream.seek(0)
    values = imagecodecs.png_decode(stream.read())
    if values.shape[2:] in ((2,), (4,)):
        values = on_backdrop(values[..., :-1], values[..., -1])
    return upright(values, orientation)


def _ppm_white(picture: PIL.Image.Image) -> int:
    if picture.format != "PPM" or picture.mode != "RGB":
        return 0
    decoder, _, _, arguments = getattr(picture, "tile", [])[0]
    return 255 if decoder == "raw" else arguments[-1]


def _read_deep_ppm(stream: IO[bytes], white: int) -> Image:
    stream.seek(0)
    values = cv2.imdecode(np.frombuffer(stream.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if values is None:
        raise InputError("it is truncated or damaged")
    return np.rint(values[..., ::-1] * (65535 / white)).astype(np.uint16)


def _shown(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        return np.array(picture, np.float32 if picture.mode == "F" else np.uint16)
    mode = "L" if _is_grey(picture) else "RGB"
    if not picture.has_transparency_data:
        return np.asarray(picture if picture.mode == mode else picture.convert(mode))
    layer = np.asarray(picture.convert("RGBA"))
    return on_backdrop(layer[..., : len(mode)], layer[..., 3])


def _is_grey(picture: PIL.Image.Image) -> bool:
    if picture.mode != "P":
        return picture.mode in ("1", "L", "LA")
    palette = picture.getpalette() or []
    return palette[0::3] == palette[1::3] == palette[2::3]
