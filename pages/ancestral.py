"""Ancestral sampling."""

from sampling_lab.lessons.ancestral import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
