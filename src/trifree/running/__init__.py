"""Running solvers: in this process, in workers under hard limits, and as suites."""
