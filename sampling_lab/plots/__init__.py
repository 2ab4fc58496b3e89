"""Plotly figures of a finished run, for zooming, hovering and saving."""
