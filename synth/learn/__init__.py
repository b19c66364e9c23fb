"""Turning solved programs into a better library."""
