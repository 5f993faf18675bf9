"""Writing files: whole or not at all, inside their folder, and never over other work."""
