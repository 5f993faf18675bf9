"""Where OmniDocBench v1.6 differs from v1.5."""
