"""Record what is drawn at each position of the controls, as coordinates that a page can redraw.

A *frame* is one position. A *mark* is one stroke or one set of dots, followed through all the
frames. Only the frames that blending their neighbours would get wrong are stored, so a line that
moves evenly with a handle needs just the handle's four corners.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray

from linreg._checks import Matrix
from linreg.plots.svg import for_both_themes

TOLERANCE = 0.15  # points
FAR = 20_000  # points: a runaway path is held here, well off the panel
LETTERS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


class Look(NamedTuple):
    """All that stays the same about a mark from frame to frame."""

    panel: int
    style: str
    commands: str  # SVG's letter for each point, or nothing for a plain line
    glyph: str  # the outline to draw at each point, if the points are dots


def in_svg(ax: Any, points: ArrayLike) -> Matrix:
    """Turn matplotlib's pixels, which count up from the bottom, into SVG's."""
    return (np.asarray(points, float) * [1, -1] + [0, ax.figure.bbox.height]).clip(-FAR, FAR)


def _commands(path: Path) -> tuple[str, NDArray[np.bool_]]:
    """SVG's letters for a path, and which of its points they use."""
    codes = np.asarray(path.codes if path.codes is not None else [1, 2])
    if path.codes is None or not np.isin(codes[1:], [Path.MOVETO, Path.CURVE3, Path.CURVE4]).any():
        used = np.ones(len(path), bool) if path.codes is None else codes != Path.CLOSEPOLY
        return "", used
    letters, left = "", 0
    for code in codes[codes != Path.CLOSEPOLY]:
        letters += " " if left else LETTERS[code]  # a curve's further points need no letter
        left = left - 1 if left else Path.NUM_VERTICES_FOR_CODE[code] - 1
    return letters, codes != Path.CLOSEPOLY


def _style(gc: Any, face: Any) -> str:
    alpha = gc.get_alpha() if gc.get_forced_alpha() else None
    rules = ["fill:none"]
    if face is not None:
        opacity = alpha if alpha is not None else [*face, 1][3]
        rules = [f"fill:{to_hex(face[:3])}", f"fill-opacity:{opacity:.2f}"]
    if gc.get_linewidth() and gc.get_rgb()[3]:
        rules += [f"stroke:{to_hex(gc.get_rgb()[:3])}", f"stroke-opacity:{gc.get_rgb()[3]:.2f}"]
        rules.append(f"stroke-width:{gc.get_linewidth():g}")
        if (dashes := gc.get_dashes()[1]) is not None:
            rules.append(f"stroke-dasharray:{','.join(f'{dash:.1f}' for dash in dashes)}")
    return ";".join(rules)


class Recorder(RendererBase):
    """Stands in for matplotlib's painter, and notes the strokes in place of painting them."""

    def __init__(self, panels: Sequence[Any], shape: Sequence[int]) -> None:
        super().__init__()
        self.panels, self.shape = panels, shape
        self.marks: dict[tuple[Look, int], dict[int, Matrix]] = {}
        self.frame = -1

    def record(self, drawn: Sequence[Sequence[Artist]]) -> None:
        """Take the next frame: its artists, panel by panel."""
        self.frame += 1
        self.seen: Counter[Look] = Counter()
        for self.panel, artists in enumerate(drawn):
            for self.artist in sorted(artists, key=Artist.get_zorder):
                self.artist.draw(self)

    def _note(self, style: str, commands: str, glyph: str, points: Matrix) -> None:
        look = Look(self.panel, style, commands, glyph)
        self.seen[look] += 1
        frames = self.marks.setdefault((look, self.seen[look]), {})
        frames[self.frame] = in_svg(self.panels[self.panel], points)

    def flipy(self) -> bool:
        return False

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        commands, used = _commands(path)
        self._note(_style(gc, rgbFace), commands, "", transform.transform(path.vertices)[used])

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Any,
        path: Path,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        if not isinstance(self.artist, Line2D):  # a collection passes any lone shape as a marker
            return super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
        outline = marker_trans.transform(marker_path.vertices) * [1, -1]
        if marker_path.codes is not None and Path.CURVE4 in np.asarray(marker_path.codes):
            r = np.abs(outline[0]).max()
            glyph = f"m{-r:.2f} 0a{r:.2f} {r:.2f} 0 1 0 0 -.01z"
        else:
            moves = np.diff(outline, axis=0, prepend=[[0, 0]])
            glyph = "m" + " ".join(f"{x:.2f} {y:.2f}" for x, y in moves) + "z"
        self._note(_style(gc, rgbFace), "", glyph, trans.transform(path.vertices))

    def packed(self) -> list[dict[str, Any]]:
        """Each mark's look, the frames kept on each dial, and their points in tenths of a point."""
        return [
            look._asdict() | {"style": for_both_themes(look.style)} | self._thinned(look, frames)
            for (look, _), frames in self.marks.items()
        ]

    def _thinned(self, look: Look, frames: dict[int, Matrix]) -> dict[str, Any]:
        longest = max(map(len, frames.values()))
        table = np.full((self.frame + 1, longest, 2), np.nan)
        for frame, points in frames.items():
            table[frame, : len(points)] = points
            if len(points) and not look.glyph:  # so that a path grows smoothly from its last point
                table[frame, len(points) :] = points[-1]
        table, knots = table.reshape(*self.shape, -1), []
        for axis in range(len(self.shape)):
            knots.append(_knots(np.moveaxis(table, axis, 0)))
            table = table.take(knots[-1], axis)
        tenths = [
            None if np.isnan(value) else round(10 * value) for value in table.ravel().tolist()
        ]
        return {"knots": knots, "size": 2 * longest, "points": tenths}


def _knots(rows: Matrix) -> list[int]:
    """Few rows, from which every other can be blended to within the tolerance."""
    rows = np.nan_to_num(rows.reshape(len(rows), -1), nan=1e9)  # a gap blends only with a gap
    if np.abs(rows - rows[0]).max(initial=0) <= TOLERANCE:
        return [0]
    knots = [0]
    for end in range(2, len(rows)):
        blended = np.linspace(rows[knots[-1]], rows[end], end - knots[-1] + 1)
        if np.abs(blended - rows[knots[-1] : end + 1]).max() > TOLERANCE:
            knots.append(end - 1)
    return [*knots, len(rows) - 1]
