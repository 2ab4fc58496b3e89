"""Variable elimination."""

from sampling_lab.lessons.elimination import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
