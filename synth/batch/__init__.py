"""Solving many tasks: on several cores or machines, resumably, learning between rounds."""
