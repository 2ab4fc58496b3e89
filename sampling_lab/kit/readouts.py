"""The read-out of an estimate: at every step an error bar that holds, or the reason for none."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.estimates import Running
from sampling_lab.scene import Readout, Track
from sampling_lab.scene.numbers import FORMATS, exact_text, format_codes

UNLUCKY = 3
"""Standard errors from the exact answer, past which a read-out says so."""


def estimate_readout(
    label: str,
    name: str,
    run: Running,
    at: ArrayLike,
    exact: ArrayLike | None,
    *,
    unit: str = "",
    exact_label: str = "",
) -> Readout:
    """Entry i of `run` shows from step `at[i]`. Captions can use `{name}` and `{name_error}`.

    In prose, `{name}` is the last estimate with its error bar, and `{name_exact}` the exact answer.

    `exact` is one number or one per entry. Give an `exact_label` if it is only a near relative.
    """
    codes, pick = np.unique(format_codes(run.value, run.error), return_inverse=True)
    templates = [
        f"{{{name}:{of_value}}}{unit}" + f" ± {{{name}_error:{of_error}}}{unit}" * bool(of_error)
        for of_value, of_error in (FORMATS[code] for code in codes)
    ]
    fields = {name: Track(run.value, at), f"{name}_error": Track(run.error, at)}
    notes, is_withheld = run.reasons.copy(), run.reasons != ""
    notes[is_withheld] = "No standard error: " + notes[is_withheld]
    if exact is not None and not exact_label:
        is_unlucky = abs(run.value - np.asarray(exact)) > UNLUCKY * run.error
        notes[is_unlucky] = (
            f"This estimate is more than {UNLUCKY} standard errors from the exact value."
        )
    changes, turns = (np.flatnonzero(np.r_[True, each[1:] != each[:-1]]) for each in (notes, pick))
    return Readout(
        label,
        _held(np.array(templates)[pick[turns]], np.asarray(at)[turns], before="–"),
        "" if exact is None else _exact(exact, run, at, unit),
        exact_label or "exact",
        # A reason may hold a variable's name, so it is a field and not a template.
        note=f"{{{name}_note}}",
        fields=fields | {f"{name}_note": _held(notes[changes], np.asarray(at)[changes], "")},
        facts={name: run.last, f"{name}_exact": np.ravel(np.nan if exact is None else exact)[-1]},
    )


def share_readout(label: str, name: str, run: Running, at: ArrayLike, exact: float) -> Readout:
    """In percent, unless that would be a row of zeros."""
    if exact < 0.005:
        return estimate_readout(label, name, run, at, exact)
    readout = estimate_readout(label, name, run.scaled(100), at, 100 * exact, unit="%")
    return replace(readout, facts={name: run.last, f"{name}_exact": exact})


def ess_readout(value: str) -> Readout:
    return Readout("effective sample size (ESS)", value, name="ess")


def _exact(exact: ArrayLike, run: Running, at: ArrayLike, unit: str) -> str | Track:
    if np.ndim(exact):
        pairs = zip(np.asarray(exact).tolist(), run.error.tolist(), strict=True)
        return _held([exact_text(*pair) + unit for pair in pairs], at, before="")
    return exact_text(np.asarray(exact).item(), run.error[-1]) + unit


def _held(texts: ArrayLike, at: ArrayLike, before: str) -> Track:
    """A track that has an entry only where its text changes."""
    entries, steps = np.r_[[before], np.asarray(texts, dtype=str)], np.r_[0, np.asarray(at)]
    changes = np.r_[True, entries[1:] != entries[:-1]]
    return Track(entries[changes], steps[changes])
