"""What a passage gains or loses by its surroundings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Chosen on half of each of three corpora, those that need no structure first (docs/retrieval.md)."""

    # Shares that a passage gains of other scores.
    before: float = 0.3
    after: float = 0.15
    two_away: float = 0.1
    title: float = 0.15  # its heading's own
    lead: float = 0.15  # its section's best, if it opens the section
    family: float = 0.3  # its parent section's as a whole

    # Factors for places that match many questions and answer few.
    contents: float = 0.5
    elsewhere: float = 0.7
    restating: float = 0.75
