"""Question files: structlift's own fields in JSON, CSV or Excel, other libraries' sets, and public sets."""

from os import PathLike
from pathlib import Path

from structlift.errors import InputError
from structlift.model import Question
from structlift.readers.files import File, reading


def read_questions(path: str | PathLike[str]) -> list[Question]:
    """Blank questions, repeated ids and absent documents are kept, so that a study can list them all at once."""
    from structlift.readers.questions import evidence_inference, own, public_sets, qasper
    from structlift.readers.questions.records import read_records

    file = File(Path(path))
    with reading(file.path):
        if evidence_inference.recognises(file):
            return evidence_inference.read(file)
        if qasper.recognises(file):
            return qasper.read(file)
        records = read_records(file)
    if not records:
        raise InputError(file.path, "this holds no questions")
    return own.to_questions(file.path, public_sets.in_own_fields(file.path, records))
