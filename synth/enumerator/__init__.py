"""The enumerator: banks of behaviours, filled cheapest first."""
