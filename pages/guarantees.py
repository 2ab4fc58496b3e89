"""Guarantees."""

from sampling_lab.lessons.guarantees import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
