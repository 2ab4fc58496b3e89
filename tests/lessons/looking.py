"""Reading off what a scene shows."""

from sampling_lab.scene import value_at

FAR_OFF = "This estimate is more than 3 standard errors from the exact value."


def last(scene, name):
    return value_at(scene.values[name], scene.steps)


def layers(scene, panel, kind):
    return [mark for mark in scene.panels[panel].marks if isinstance(mark, kind)]


def place(layer, step):
    return [value_at(layer.x, step), value_at(layer.y, step)]


def readouts(scene, step=None):
    step = scene.steps if step is None else step
    return {scene.text_at(r.label, step): scene.text_at(r.value, step) for r in scene.readouts}


def notes(scene, step=None):
    """What the read-outs say about their error bars."""
    step = scene.steps if step is None else step
    return [
        note
        for r in scene.readouts
        if r.fields and (note := scene.text_at(r.note, step)) and "ESS" not in str(r.label)
    ]
