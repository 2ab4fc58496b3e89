"""Monte Carlo."""

from sampling_lab.lessons.monte_carlo import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
