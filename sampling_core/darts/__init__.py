"""Plain Monte Carlo: areas and volumes from darts or a grid, and means and modes from draws."""
