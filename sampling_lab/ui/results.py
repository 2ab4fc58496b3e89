"""A lesson's Results tab: the summary table, and the samples to download."""

from functools import partial
from html import escape

import streamlit as st

from sampling_lab.guide.glossary import glossed
from sampling_lab.kit.lesson import Selection
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.kit.results import Results
from sampling_lab.markup import plain
from sampling_lab.server.scenes import csv_of

KEY = (
    "The columns mean, sd (standard deviation) and the three quantiles describe the samples. The "
    "Monte Carlo error is the standard error of the mean: it shrinks in a longer run, but the sd "
    "does not. ESS is the effective sample size."
)
RHAT = " R-hat compares the chains, and should be under 1.01."


def results_tab(selection: Selection, show: PackedScene) -> None:
    results: Results = show.facts["results"]
    for name, control in selection.view.controls.items():
        if caution := control.caution(getattr(selection.settings, name)):
            st.warning(plain(caution))
    if results.rows:
        head = "".join(f'<th scope="col">{escape(each)}</th>' for each in results.heads)
        body = "".join(
            f'<tr><th scope="row">{escape(name)}</th>'
            + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
            + "</tr>"
            for name, *cells in results.rows
        )
        st.html(
            '<div class="results" role="region" aria-label="Results" tabindex="0">'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )
    st.markdown("\n\n".join(map(plain, results.notes)))
    st.caption(glossed(KEY + RHAT * ("R-hat" in results.heads)))
    st.download_button(
        "Download the samples (CSV)",
        partial(csv_of, selection, show),
        f"samples-seed-{selection.texts['seed']}.csv",
        "text/csv",
        on_click="ignore",
    )
