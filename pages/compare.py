"""Compare."""

from sampling_lab.lessons.compare import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
