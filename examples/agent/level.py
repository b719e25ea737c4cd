"""Reads how much is in a beaker, from how far up its far wall the colour has changed."""

import numpy as np
from link import Array, Picture
from survey import Vessel

# Of laboratory glass, at the side and the floor.
WALL = 0.0016
BIN = 0.0003
# Less of a change in hue than this may be a shadow.
FAINTEST = 0.06


class Gauge:
    def __init__(self, beaker: Vessel, empty: Picture) -> None:
        # Beakers are made to whole millimetres.
        self.radius = round(2000 * beaker.radius_at(0.5)) / 2000 - WALL
        middle = np.append(beaker.centre, beaker.height / 2)
        rows, columns = empty.around(middle, beaker.height)
        rays = empty.rays(rows, columns)
        rays /= np.linalg.norm(rays[:, :2], axis=1, keepdims=True)
        towards = beaker.centre - empty.eye[:2]
        along = rays[:, :2] @ towards
        aside = np.sqrt(np.maximum(towards @ towards - along**2, 0))
        # A ray goes through liquid only if that stands above where it meets the far wall.
        far = along + np.sqrt(np.maximum(self.radius**2 - aside**2, 0))
        heights = empty.eye[2] + rays[:, 2] * far
        kept = (aside < 0.75 * self.radius) & (heights > WALL) & (heights < beaker.height - 0.006)
        self._pixels = rows[kept], columns[kept]
        self._bins = (heights[kept] / BIN).astype(int)
        self._empty = self._hues(empty)

    def millilitres(self, picture: Picture) -> float:
        change = np.linalg.norm(self._hues(picture) - self._empty, axis=1)
        bins = np.unique(self._bins)
        # The median passes over the stream and the graduations.
        tint = np.array([np.median(change[self._bins == own]) for own in bins])
        wet = np.convolve(tint > FAINTEST, np.ones(6), "valid") == 6
        if not wet.any():
            return 0.0
        top = int(np.flatnonzero(wet)[-1]) + 5
        half = tint[max(top - 8, 0) : top + 1].max() / 2
        last = int(np.flatnonzero(tint[: top + 1] > half)[-1])
        edge = slice(last, last + 2)
        level = BIN * (np.interp(-half, -tint[edge], bins[edge]) + 0.5)
        return float(1e6 * np.pi * self.radius**2 * (level - WALL))

    def _hues(self, picture: Picture) -> Array:
        """Colours without their brightness, which the arm's shadow changes."""
        logs = np.log(picture.rgb[self._pixels] + 8.0)
        return np.asarray(logs - logs.mean(axis=1, keepdims=True))
