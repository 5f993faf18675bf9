"""The index in other libraries, and the index that a study measured."""
