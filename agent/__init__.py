"""Agents that learn by synthesis, and the worlds that they learn in."""
