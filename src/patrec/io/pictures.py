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
    """Upright grey values: uint8 or uint16 as stored, and float32 for deeper files."""
    too_large = f"it has more than {MOST_PIXELS:,} pixels; save a smaller copy"
    try:
        # Given a name, Pillow maps the file into memory, which scrambles a turned TIFF.
        with path.open("rb") as stream, PIL.Image.open(stream, formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise InputError(too_large)
            # A JPEG stores brightness apart, so its colours need no decoding.
            picture.draft("L", None)
            ImageOps.exif_transpose(picture, in_place=True)
            return _grey(picture)
    except PIL.Image.DecompressionBombError:
        raise InputError(too_large) from None
    except PIL.UnidentifiedImageError:
        raise InputError("it is not an image in a supported format") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise InputError(getattr(error, "strerror", None) or str(error)) from None


def _grey(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        return _deep_grey(picture)
    if picture.mode == "LAB":
        return np.asarray(picture.getchannel("L"))
    if not picture.has_transparency_data:
        return np.asarray(picture if picture.mode == "L" else picture.convert("L"))
    grey, alpha = picture.convert("RGBA").convert("LA").split()
    # On white, unless the picture is drawn in white and would vanish there.
    for backdrop in (255, 0):
        shown = PIL.Image.composite(grey, PIL.Image.new("L", picture.size, backdrop), alpha)
        if np.asarray(shown).min() < 240:
            break
    return np.asarray(shown)


def _deep_grey(picture: PIL.Image.Image) -> Image:
    values = np.array(picture)
    if "transparency" in picture.info:
        values[values == picture.info["transparency"]] = 65535
    if picture.mode != "F" and values.min() >= 0 and values.max() <= 65535:
        return values.astype(np.uint16)
    if not np.isfinite(values).all():
        raise InputError("some of its pixels are not numbers")
    return values.astype(np.float32)
