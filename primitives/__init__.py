"""Plain Python functions, each with a type and a cost."""
