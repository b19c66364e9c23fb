"""The ways to reduce a goal to smaller ones. `repertoire.py` says which primitive offers which."""
