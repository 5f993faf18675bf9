"""Evidence Inference's prompts, with the annotations that lie beside them."""

from collections import defaultdict

from structlift.errors import InputError
from structlift.model import Question
from structlift.readers.fields import is_true
from structlift.readers.files import File, reading
from structlift.readers.questions.records import sheet_records
from structlift.readers.sheets import column_name

_ANNOTATIONS = ("v2_annotations.csv", "annotations_merged.csv")
# No word here is a usual section title, which would favour the conditions that index headings.
_QUESTION = (
    "With {intervention}, compared with {comparator}, was {outcome} "
    "significantly increased, significantly decreased, or was there no significant difference?"
)
_ANSWERS = {
    "1": ("significantly increased", "increased"),
    "-1": ("significantly decreased", "decreased"),
    "0": ("no significant difference", "no difference"),
}


def recognises(file: File) -> bool:
    return file.suffix == ".csv" and all(name in file.head.lower() for name in ("promptid", "pmcid"))


def read(file: File) -> list[Question]:
    """As in the official scoring, rows that the verifier rejected are dropped, and so are prompts left with none."""
    prompts = _rows(file, "outcome")
    path = next((path for name in _ANNOTATIONS if (path := file.path.with_name(name)).is_file()), None)
    if path is None:
        raise InputError(file.path, f"the answers are in {_ANNOTATIONS[0]}, which must lie beside this file")
    labels: dict[str, list[str]] = defaultdict(list)
    quotations: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with reading(path):
        for row in _rows(File(path), "label_code"):
            if is_true(row["valid_label"]) and is_true(row["valid_reasoning"]):
                labels[row["promptid"]].append(_ANSWERS[row["label_code"]][0])
                if quotation := " ".join(row["annotations"].split()):
                    quotations[row["promptid"]][row["userid"]].append(quotation)
    return [
        Question(
            id,
            f"PMC{prompt['pmcid']}",
            " ".join(_QUESTION.format_map(prompt).split()),
            tuple(answer for spellings in _ANSWERS.values() if spellings[0] in labels[id] for answer in spellings),
            tuple(dict.fromkeys(tuple(dict.fromkeys(quoted)) for quoted in quotations[id].values())),
            tags={"label": max(labels[id], key=labels[id].count)},
            labelled_by="people",
        )
        for prompt in prompts
        if (id := prompt["promptid"]) in labels
    ]


def _rows(file: File, column: str) -> list[dict[str, str]]:
    records = sheet_records(file, lambda names: {"promptid", column} <= names, f"PromptID and {column}")
    return [{column_name(name): cell for name, cell in record.fields.items()} for record in records]
