"""Programs as source in other languages."""
