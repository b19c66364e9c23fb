"""What a person sees of a run: the live view, the closing table, the report, and the keyboard."""
