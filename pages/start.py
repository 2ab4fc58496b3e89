"""A sampler in motion, the chapters in order, and the other lessons."""

from sampling_lab.guide.route import listed
from sampling_lab.lectures.reading import predictions
from sampling_lab.lessons import LESSONS
from sampling_lab.ui.menu import mount_with_links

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
mount_with_links("guide/start.js", "start", {"lessons": lessons})
