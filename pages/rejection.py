"""Rejection sampling."""

from sampling_lab.lessons.rejection import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
