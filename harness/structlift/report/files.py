"""The files of a run that people read."""

import orjson

from structlift.readers.files import write_atomically
from structlift.study.folder import StoredRun
from structlift.study.summary import Summary


def write_reports(run: StoredRun, summary: Summary) -> None:
    write_atomically(run.folder / "summary.json", orjson.dumps(summary, option=orjson.OPT_INDENT_2))
