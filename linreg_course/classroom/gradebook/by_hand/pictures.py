"""Students' pictures, upright and small enough for a whole class's to go into one page."""

import base64
import io
import shutil
import warnings
from pathlib import Path

from PIL import Image, ImageOps

from linreg_course.classroom import limits
from linreg_course.classroom.stored import digest

PICTURES = "marking-pictures"
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")  # not EPS, for which Pillow runs a program
_PIXELS = 1600 * 1200  # handwriting on a whole sheet can still be read
_PLOT_BYTES = 200_000
_SVG_BYTES = 2 * limits.MB
_EMBEDDED_BYTES = 60 * limits.MB


class Album:
    """The pictures of one run. Those that the run before had shrunk are not shrunk again."""

    def __init__(self, folder: Path, earlier: Path) -> None:
        self._folder, self._earlier = folder / PICTURES, earlier / PICTURES
        self._drawings: dict[str, bytes] = {}
        self._files: dict[str, Path] = {}

    def add(self, content: bytes, media_type: str) -> str:
        """The picture's key, or nothing if it cannot be shown."""
        key = digest(content)
        if media_type == "image/svg+xml":
            # Never in a file of its own: opened from there, its scripts would run.
            if len(content) > _SVG_BYTES:
                return ""
            self._drawings[key] = content
            return key
        path = self._folder / f"{key}.webp"
        self._folder.mkdir(exist_ok=True)
        if (self._earlier / path.name).exists():
            shutil.copyfile(self._earlier / path.name, path)
        elif key not in self._files:
            if not (small := _shrunk(content)):
                return ""
            path.write_bytes(small)
        self._files[key] = path
        return key

    @property
    def fits_in_the_page(self) -> bool:
        return sum(path.stat().st_size for path in self._files.values()) <= _EMBEDDED_BYTES

    def addresses(self) -> dict[str, str]:
        found = {key: _address(svg, "image/svg+xml") for key, svg in self._drawings.items()}
        if self.fits_in_the_page:
            return found | {
                k: _address(p.read_bytes(), "image/webp") for k, p in self._files.items()
            }
        return found | {key: f"{PICTURES}/{path.name}" for key, path in self._files.items()}


def small_address(folder: Path, content: bytes, media_type: str) -> str:
    """A picture's data address. A large one gives way to the copy in the folder's album."""
    copy = folder / PICTURES / f"{digest(content)}.webp"
    if len(content) > _PLOT_BYTES and copy.exists():
        return _address(copy.read_bytes(), "image/webp")
    return _address(content, media_type)


def decoded(address: str) -> tuple[bytes, str]:
    """A data address's content, which is empty if it is damaged, and its media type."""
    media_type, _, text = address.removeprefix("data:").partition(";base64,")
    try:
        return base64.b64decode(text), media_type
    except ValueError:
        return b"", media_type


def _address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _shrunk(content: bytes) -> bytes:
    """The picture without its metadata, which may say where a student lives."""
    small = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):  # about size: twice as large is an error
            image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
            is_plot = image.format == "PNG" and len(content) < _PLOT_BYTES
            scale = min(1, (_PIXELS / (image.width * image.height)) ** 0.5)
            size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
            image.draft("RGB", size)
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            image = ImageOps.exif_transpose(image.resize(size, Image.Resampling.HAMMING))
            image.save(small, "WEBP", lossless=is_plot, quality=60, method=2)
    except Exception:  # a damaged file may make a decoder raise anything
        return b""
    return small.getvalue()
