"""From a view's settings to the handles that change them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.type_aliases import Floats
from sampling_lab.kit.settings import Slider
from sampling_lab.scene import Handle, Notches

Handles = Mapping[str, Sequence[Handle]]
"""By the name of their panel. Those for a panel that the scene lacks are left out."""


def notches(
    settings: Any, name: str, place: Callable[[Floats], ArrayLike] = lambda values: values
) -> Notches:
    """One for each value of a slider, at the place in the picture that stands for that value."""
    slider: Slider = next(f.metadata["control"] for f in fields(settings) if f.name == name)
    return Notches(place(np.array(slider.values)), [f"{name}={v:g}" for v in slider.values])
