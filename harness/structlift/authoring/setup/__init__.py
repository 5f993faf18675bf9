"""Setting a study up from folders of documents and parsers' output."""
