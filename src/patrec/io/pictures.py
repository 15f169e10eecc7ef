"""Reading one image file as a viewer shows it."""

import warnings
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageOps

from patrec.arrays import Image
from patrec.errors import InputError

MOST_PIXELS = 120_000_000
# Only these decoders see a file, whatever it holds: some others start outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")

# Pillow's warning starts below the limit that is checked here.
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)


def read_picture(path: Path) -> Image:
    """Upright grey or RGB values: uint8 or uint16 as stored, and float32 for deeper files."""
    too_large = f"it has more than {MOST_PIXELS:,} pixels; save a smaller copy"
    try:
        # Given a name, Pillow maps the file into memory, which scrambles a turned TIFF.
        with path.open("rb") as stream, PIL.Image.open(stream, formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise InputError(too_large)
            ImageOps.exif_transpose(picture, in_place=True)
            return _shown(picture)
    except PIL.Image.DecompressionBombError:
        raise InputError(too_large) from None
    except PIL.UnidentifiedImageError:
        raise InputError("it is not an image in a supported format") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(getattr(error, "strerror", None) or str(error)) from None


def _shown(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        return _deep_grey(picture)
    if picture.mode == "LAB":
        return np.asarray(picture.getchannel("L"))
    mode = "L" if _is_grey(picture) else "RGB"
    if not picture.has_transparency_data:
        return np.asarray(picture if picture.mode == mode else picture.convert(mode))
    layer = picture.convert("RGBA")
    # On white, unless the picture is drawn in white and would vanish there.
    for backdrop in ("white", "black"):
        shown = PIL.Image.composite(layer, PIL.Image.new("RGBA", picture.size, backdrop), layer)
        if np.asarray(shown.convert("L")).min() < 240:
            break
    return np.asarray(shown.convert(mode))


def _is_grey(picture: PIL.Image.Image) -> bool:
    if picture.mode != "P":
        return picture.mode in ("1", "L", "LA")
    palette = picture.getpalette() or []
    return palette[0::3] == palette[1::3] == palette[2::3]


def _deep_grey(picture: PIL.Image.Image) -> Image:
    values = np.array(picture)
    if "transparency" in picture.info:
        values[values == picture.info["transparency"]] = 65535
    if picture.mode != "F" and values.min() >= 0 and values.max() <= 65535:
        return values.astype(np.uint16)
    if not np.isfinite(values).all():
        raise InputError("some of its pixels are not numbers")
    return values.astype(np.float32)
