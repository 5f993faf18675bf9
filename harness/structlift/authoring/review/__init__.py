"""The local page on which a person corrects and signs off structures and questions."""
