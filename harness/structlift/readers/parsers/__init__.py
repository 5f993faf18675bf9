"""One module per parser's output format."""
