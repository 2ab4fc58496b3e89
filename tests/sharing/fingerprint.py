"""`python -m tests.sharing.fingerprint LINK…` prints rows for links.tsv."""

import re
import sys

import numpy as np

from sampling_lab.lectures.slide import Slide

ERROR_BAR = re.compile(r"half_width|claimed_error|error of .*")
"""An error bar is no draw, and may improve."""


def fingerprint(scene):
    """One number that changes if any sample does, or their order."""
    total = 0.0
    columns = (each for name, each in scene.samples.items() if not ERROR_BAR.fullmatch(name))
    for column in map(np.asarray, columns):
        numbers = np.unique(column, return_inverse=True)[1] if column.dtype.kind in "UO" else column
        total += np.nansum(np.arctan(numbers.astype(float)) ** 2 * (2 + np.sin(range(len(column)))))
    return total


if __name__ == "__main__":
    for link in sys.argv[1:]:
        scene = Slide("", link).select().build()
        print(link, scene.steps, f"{fingerprint(scene):.10g}", sep="\t")
