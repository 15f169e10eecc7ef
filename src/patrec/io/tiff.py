"""TIFF files of any depth, sign, layout and compression."""

import logging
from math import prod
from typing import IO, Any, NamedTuple

import imagecodecs  # noqa: F401  Its decoders are tifffile's, so its version enters the cache keys.
import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from patrec.arrays import Image
from patrec.errors import InputError
from patrec.imaging import on_backdrop, upright

_MOST_PLANES = 1_000_000
# Or each opening would go through all the pages.
_PLAIN: dict[str, Any] = {"is_lsm": False, "is_scanimage": False, "is_ome": False}

# It remarks on every odd tag; what cannot be read is raised.
logging.getLogger("tifffile").setLevel(logging.CRITICAL)


class Plane(NamedTuple):
    page: int
    # Where the page's tags are in the file.
    offset: int
    # Its place in a page that holds a volume, or in a stack whose first page alone has tags.
    depth: int
    # With each channel past the fourth counting as a quarter more.
    pixels: int
    is_deep: bool
    # Coded as brightness and colour differences in a way that tifffile leaves to others.
    is_video: bool


def planes(stream: IO[bytes]) -> list[Plane]:
    with tifffile.TiffFile(stream, **_PLAIN) as file:
        pages = [page.aspage() for page in file.pages]
        if not pages:
            raise InputError("it is truncated or damaged")
        shown = [page for page in pages if not (page.is_reduced or page.is_mask)] or pages[:1]
        if file.is_svs or file.is_ndpi:
            # The rest of a slide's file are smaller copies and a photo of its label.
            shown = shown[:1]
        shown = [page for page in shown if not _is_level(page, shown[0])]
        stacked = len(pages) == 1 and (file.is_imagej or file.is_shaped or file.is_stk)
        stack = file.series[0].size // pages[0].size if stacked else 1
        if sum(page.imagedepth for page in shown) * stack > _MOST_PLANES:
            raise InputError(f"it has more than {_MOST_PLANES:,} pages")
        return [_plane(page, depth) for page in shown for depth in range(page.imagedepth * stack)]


def _is_level(page: tifffile.TiffPage, first: tifffile.TiffPage) -> bool:
    """Not every writer marks the smaller copies in a tiled pyramid."""
    factor = round(first.imagewidth / page.imagewidth)
    gaps = np.subtract(first.shaped[2:4], np.multiply(page.shaped[2:4], factor))
    return first.is_tiled and factor > 1 and abs(gaps).max() < factor


def _plane(page: tifffile.TiffPage, depth: int) -> Plane:
    pixels = prod(page.shaped[1:4]) * max(page.samplesperpixel, 4) // 4
    is_video = page.photometric == PHOTOMETRIC.YCBCR and page.compression in (
        COMPRESSION.NONE, COMPRESSION.OJPEG, COMPRESSION.LZW, COMPRESSION.PACKBITS,
        COMPRESSION.ADOBE_DEFLATE, COMPRESSION.DEFLATE,
    )  # fmt: skip
    is_deep = page.dtype not in (np.uint8, bool)
    return Plane(page.treeindex[0], page.offset, depth, pixels, is_deep, is_video)


def read_plane(stream: IO[bytes], plane: Plane) -> Image:
    with tifffile.TiffFile(stream, **_PLAIN) as file:
        file.filehandle.seek(plane.offset)
        page = tifffile.TiffPage(file, plane.page)
        if page.dtype is None or not page.size:
            raise InputError("it holds no pixels of a known type")
        later, depth = divmod(plane.depth, page.imagedepth)
        if later:
            file.filehandle.seek(page.dataoffsets[0] + later * page.nbytes)
            values = file.filehandle.read_array(file.byteorder + page.dtype.char, page.size)
        else:
            values = page.asarray(maxworkers=1)
        # Channels lie along the first axis or the last, and the other has length 1.
        values = np.moveaxis(values.reshape(page.shaped)[:, depth], 0, -1)
        channels = _measured(values.reshape(*values.shape[:2], -1), page)
        return upright(_shown(channels, page), page.tags.valueof("Orientation", 1))


def _measured(values: Image, page: tifffile.TiffPage) -> Image:
    """Real numbers, with the lowest of them wherever nothing was measured."""
    if values.dtype.kind == "c":
        values = abs(values)
    values = values.astype(np.float32) if values.dtype == np.float16 else values
    if values.dtype.kind in "if":
        known = np.isfinite(values) & ((values != page.nodata) if page.nodata else True)
        if not known.any():
            raise InputError("none of its pixels is a number")
        if not known.all():
            values = np.where(known, values, values[known].min())
    return values


def _shown(channels: Image, page: tifffile.TiffPage) -> Image:
    bits, kind = np.max(page.bitspersample), page.photometric
    if kind == PHOTOMETRIC.PALETTE and page.colormap is not None:
        # Some writers fill only the lower byte.
        palette = (page.colormap.T >> 8 * (page.colormap.max() > 255)).astype(np.uint8)
        palette = palette[:, :1] if (palette == palette[:, :1]).all() else palette
        channels = np.dstack([palette[channels[..., 0].astype(np.intp)], channels[..., 1:]])
        channels = channels.astype(np.uint8)
    elif bits < 8 and np.ndim(page.bitspersample) == 0:
        channels = np.rint(channels * np.float32(255 / (2**bits - 1))).astype(np.uint8)
    first_extra = page.extrasamples[0] if page.extrasamples else None
    has_alpha = first_extra in (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
    count = channels.shape[2] - len(page.extrasamples) * has_alpha
    colours = _colours(channels[..., :count], kind, max(int(bits), 8))
    if has_alpha:
        return on_backdrop(colours, channels[..., count], first_extra == EXTRASAMPLE.ASSOCALPHA)
    return colours if colours.shape[2] == 3 else colours[..., 0]


def _colours(channels: Image, kind: int, bits: int) -> Image:
    """One channel, or red, green and blue."""
    count, white = channels.shape[2], 1 if channels.dtype.kind == "f" else 2**bits - 1
    if kind == PHOTOMETRIC.MINISWHITE:
        channels = ~channels if channels.dtype.kind == "i" else white - channels
    if kind in (PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB, PHOTOMETRIC.ITULAB) or count == 1:
        return channels[..., :1]
    if kind == PHOTOMETRIC.SEPARATED and count >= 4:
        mixed = (white - channels[..., :3]) * (1 - channels[..., 3:4] / np.float32(white))
    elif count == 3 or kind == PHOTOMETRIC.RGB:
        return channels[..., :3]
    else:
        mixed = channels.mean(axis=2, keepdims=True)
    return (mixed if channels.dtype.kind == "f" else np.rint(mixed)).astype(channels.dtype)
