"""Settings, conditions, running, statistics and ablations."""
