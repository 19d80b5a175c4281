"""From a file's bytes to pixels."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from ...model.cells import Array
from ...model.errors import BoardError

MOST_PIXELS = 50_000_000
_TOO_LARGE = f"this picture is past the limit of {MOST_PIXELS // 10**6} megapixels"


def opened(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"])
            if image.width * image.height > MOST_PIXELS:
                raise BoardError(_TOO_LARGE)
            ImageOps.exif_transpose(image, in_place=True)
            return image
    except BoardError:
        raise
    except Image.DecompressionBombError:
        raise BoardError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError):
        raise BoardError("this picture is broken or cut off, and cannot be opened") from None


def pixels_of(image: Image.Image, crop: tuple[int, int, int, int] | None = None) -> Array:
    """Rows of RGB. ``crop`` is the left, top, width and height of the part that is wanted."""
    if crop is not None:
        left, top, width, height = crop
        right, bottom = left + width, top + height
        if not (0 <= left < right <= image.width and 0 <= top < bottom <= image.height):
            size = f"{image.width}x{image.height}"
            raise BoardError(f"the crop does not lie within this picture of {size} pixels")
        image = image.crop((left, top, right, bottom))
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = _on_background(image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _on_background(image: Image.Image) -> Image.Image:
    """Fills transparent parts with white, or with dark grey if the picture is drawn in white."""
    grey, alpha = np.asarray(image.convert("L")), np.asarray(image.getchannel("A"))
    if alpha.min() == 255:
        return image
    drawn = grey[alpha > 127]
    is_drawn_in_white = drawn.size < grey.size / 2 and (drawn > 235).sum() > (drawn < 100).sum()
    paper = Image.new("RGBA", image.size, "#202020" if is_drawn_in_white else "white")
    return Image.alpha_composite(paper, image)
