"""A sampler in motion, the chapters in order, and the other lessons."""

from urllib.parse import urlencode

from sampling_lab.guide.route import listed
from sampling_lab.lectures.offered import offered
from sampling_lab.lectures.reading import predictions
from sampling_lab.lessons import LESSONS
from sampling_lab.ui import component

lessons = [
    {
        "path": path,
        "name": each.title,
        "line": each.cover.line,
        "experiments": listed(path),
        "chapter": predictions(path),
    }
    for path, each in LESSONS.items()
    if each.cover
]
own = [
    (lecture.title, f"read?{urlencode({'chapter': name})}")
    for name, lecture in offered().lectures.items()
    if name.startswith("course-")
]
component.mount("guide/start.js", "start", {"lessons": lessons, "own": own})
