"""A target drawn by hand. A link holds its heights at evenly spaced places."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import sampling_core as sc
from sampling_lab.kit.settings import Control, Earlier

SPAN = (-5, 5)
PLACES = np.linspace(*SPAN, 41)
_HILLS = np.interp(PLACES, [-4, -2.5, -1, 0, 1, 1.25, 3, 3.25], [0, 2, 0.5, 0.5, 0.5, 1.3, 1.3, 0])


@lru_cache(maxsize=32)
def drawn_target(text: str) -> sc.Density:
    try:
        heights = np.array(text.split("_"), dtype=float).reshape(PLACES.shape)
    except ValueError:
        raise sc.InputError(
            f"A hand-drawn curve must be {len(PLACES)} heights, separated by underscores."
        ) from None
    return sc.drawn_density(heights, SPAN)


@dataclass(frozen=True, kw_only=True)
class Drawn(Control[str]):
    def initial(self, earlier: Earlier) -> str:
        return "_".join(f"{height:.3g}" for height in _HILLS)

    def read(self, text: str, earlier: Earlier) -> str:
        drawn_target(text)
        return text
