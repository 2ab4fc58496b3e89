"""Independent draws from a density: rejection and importance sampling."""
