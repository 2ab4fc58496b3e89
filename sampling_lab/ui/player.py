"""The player's modules, mounted as Streamlit components."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from sampling_lab.libraries import PLOTLY_URL

LOADER = """
export default function (host) {
  const data = JSON.parse(new TextDecoder().decode(host.data));
  data.scene &&= JSON.parse(data.scene);
  const module = import(new URL("lab/player/" + data.module, document.baseURI));
  module.then(({ mount }) => mount({ ...host, data }));
  return () => {
    host.parentElement.player?.destroy();
    delete host.parentElement.player;
  };
}
"""
_component = st.components.v2.component("sampling_lab_player", js=LOADER, isolate_styles=False)


def mount(module: str, data: dict[str, Any], **callbacks: Callable[[], None]) -> Any:
    """The fixed key keeps one player alive, and in full screen, from scene to scene."""
    arguments: Any = callbacks
    # Given a dict, Streamlit would write a scene out twice and search it for data frames.
    packed = json.dumps(data | {"module": module, "plotly": PLOTLY_URL}).encode()
    return _component(key="player", data=packed, **arguments)
