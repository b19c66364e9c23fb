"""What the cells of a table hold: tokens, numbers, dates and times."""
