"""Growing a library from solved programs."""
