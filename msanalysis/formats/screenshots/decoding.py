"""From a file's bytes to pixels."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from ...model.errors import BoardError
from ...model.grid import Array

MOST_PIXELS = 50_000_000
_TOO_LARGE = f"this picture is past the limit of {MOST_PIXELS // 10**6} megapixels"


def pixels_of(data: bytes, crop: tuple[int, int, int, int] | None = None) -> Array:
    """Rows of RGB. ``crop`` is the left, top, width and height of the part that is wanted."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"]) as image,
        ):
            if image.width * image.height > MOST_PIXELS:
                raise BoardError(_TOO_LARGE)
            pixels = np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
    except BoardError:
        raise
    except Image.DecompressionBombError:
        raise BoardError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError):
        raise BoardError("this picture is broken or cut off, and cannot be opened") from None
    if crop is None:
        return pixels
    left, top, width, height = crop
    if (
        min(left, top) < 0
        or min(width, height) < 1
        or left + width > pixels.shape[1]
        or top + height > len(pixels)
    ):
        raise BoardError(
            f"the crop does not lie within this picture of {pixels.shape[1]}x{len(pixels)} pixels"
        )
    return np.ascontiguousarray(pixels[top : top + height, left : left + width])
