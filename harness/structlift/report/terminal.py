"""A run's result in the terminal."""

from structlift.study.summary import Summary


def print_summary(summary: Summary) -> None:
    for name, outcome in summary.conditions.items():
        print(name, outcome.accuracy, outcome.evidence_recall, outcome.context_tokens, sep="\t")
