"""Photos and logos: made small and upright when they come in, and wrapped for the PDF."""

import base64
import io
from pathlib import Path

from PIL import Image, ImageOps

from engine.files import read_file
from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
_LONGEST_SIDE = 1_400
_MOST_PIXELS = 120_000_000


def read_picture(path: Path) -> Attachment:
    """Only the pixels are kept: a phone's record of where the photo was taken is not."""
    try:
        with Image.open(io.BytesIO(read_file(path)), formats=_FORMATS) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            is_photo = opened.format in ("JPEG", "MPO")
            picture = ImageOps.exif_transpose(opened).convert("RGB" if is_photo else "RGBA")
    except Image.DecompressionBombError as error:
        raise InputError(f"{path.name} has more than {_MOST_PIXELS:,} pixels.") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{path.name} is damaged, or is not a JPEG or PNG picture.") from error
    picture.info.clear()
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG" if is_photo else "PNG", quality=85)
    return Attachment(path.name, buffer.getvalue())


def as_svg(content: bytes) -> str:
    """The template takes text only."""
    with Image.open(io.BytesIO(content), formats=_FORMATS) as picture:
        size, kind = f'width="{picture.width}" height="{picture.height}"', picture.format
    data = f"data:image/{str(kind).lower()};base64,{base64.b64encode(content).decode()}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{data}"/></svg>'


def fitted_inches(content: bytes, room: tuple[float, float]) -> float:
    """The width at which a picture just fits that width and height."""
    with Image.open(io.BytesIO(content), formats=_FORMATS) as picture:
        return min(room[0], room[1] * picture.width / picture.height)
