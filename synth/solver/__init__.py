"""From a specification to programs."""
