"""A figure as a PNG file, sooner than `savefig` would make it."""

import struct
import zlib
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg, get_hinting_flag
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray
from PIL import Image

_INCHES_A_METRE = 39.37


class _Line(NamedTuple):
    """A line of text in pixels. Its `ink` starts `left` of its place, and sinks by `descent`."""

    width: float
    height: float
    descent: float
    left: float
    ink: NDArray[np.uint8]


@cache
def _font(file: str) -> FT2Font:
    return FT2Font(file)


@lru_cache(maxsize=1024)
def _line(text: str, properties: FontProperties, dpi: float) -> _Line:
    font = _font(findfont(properties))
    font.set_size(properties.get_size_in_points(), dpi)
    font.set_text(text, 0, flags=get_hinting_flag())
    font.draw_glyphs_to_bitmap()
    sizes = *font.get_width_height(), font.get_descent(), font.get_bitmap_offset()[0]
    width, height, descent, left = (size / 64 for size in sizes)
    return _Line(width, height, descent, left, np.array(font.get_image()))


class _Renderer(RendererAgg):
    """Sets a line of text once and stamps it whole, where matplotlib goes letter by letter."""

    def _line(self, text: str, properties: FontProperties, ismath: object) -> _Line | None:
        if ismath or len(properties.get_family()) > 1:
            return None
        return _line(text, properties.copy(), self.dpi)

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        line = self._line(s, prop, ismath)
        return line[:3] if line else super().get_text_width_height_descent(s, prop, ismath)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        line = self._line(s, prop, ismath) if angle in (0, 90) else None
        if line is None:
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        y = self.height - y
        if angle:
            ink, x, y = line.ink.T, x + line.descent + 1 - len(line.ink), y + line.left
        else:
            ink, x, y = line.ink[::-1], x + line.left, y - line.descent - 1
        stamp = np.empty((*ink.shape, 4), np.uint8)
        stamp.view(np.uint32)[:] = np.rint(np.multiply(gc.get_rgb(), 255)).astype("u1").view("u4")
        stamp[..., 3] = ink
        return self.draw_image(gc, round(x), round(y), stamp)


class Canvas(FigureCanvasAgg):
    """Where a figure's text is measured, and the figure is drawn."""

    _size = 0, 0

    def get_renderer(self) -> RendererAgg:
        if (size := self.get_width_height()) != self._size:
            self._size, self.renderer = size, _Renderer(*size, self.figure.dpi)
        return self.renderer

    def png(self) -> bytes:
        """The figure, drawn. Pillow would take twice as long, trying each filter on each row."""
        self.figure.draw(renderer := self.get_renderer())
        width, height = self._size
        drawn = Image.frombuffer("RGBA", self._size, renderer.buffer_rgba(), "raw", "RGBA", 0, 1)
        rows = np.zeros((height, 1 + 3 * width), np.uint8)  # a first byte of 0 means no filter
        rows[:, 1:] = np.frombuffer(drawn.tobytes("raw", "RGB"), np.uint8).reshape(height, -1)
        a_metre = round(self.figure.dpi * _INCHES_A_METRE)
        chunks = [
            b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),  # 8 bits, RGB
            b"pHYs" + struct.pack(">2IB", a_metre, a_metre, 1),
            b"IDAT" + zlib.compress(rows.data, 3),
            b"IEND",
        ]
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
        )
