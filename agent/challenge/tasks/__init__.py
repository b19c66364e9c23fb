"""The shipped tasks. Each module lists its own, in teaching order, as `TASKS`."""
