"""The names of the scoring protocols."""

from structlift.errors import StructliftError, suggest

OMNIDOCBENCH_16 = "omnidocbench-1.6"
PROTOCOL_NAMES = ("strict", "more", "omnidocbench", OMNIDOCBENCH_16, "mpdocbench")


def is_strict(protocol: str) -> bool:
    """Whether this is the default protocol rather than a benchmark's. An unknown name is refused."""
    if protocol not in PROTOCOL_NAMES:
        meant = str(protocol).replace("1.5", "")  # or v1.6 would be suggested for it
        raise StructliftError(f"Unknown protocol {protocol!r}. {suggest(meant, PROTOCOL_NAMES)}")
    return protocol == "strict"
