"""A damaged PDF is read or refused by name. Set PDF_MUTATIONS for a longer run."""

import os
import random
import re
from pathlib import Path

import pytest

from structlift.errors import InputError
from structlift.readers import pdf
from structlift.readers.files import File
from support.pdfs import Field, Image, Raw, Text, paragraph, write_pdf

NUMBER = re.compile(rb"(?<= )-?\d+(?:\.\d+)?(?=[ \]])")
ODD_NUMBERS = [b"0", b"-1", b"0.00001", b"-99999", b"4294967295", b"9" * 39 + b".0", b"1", b"2", b"5", b"7", b"300"]


def sample(path):
    rows = [("", "2023", "2024"), ("North", "$ 1,200", "(35)"), ("South", "980", "1,010")]
    cells = [Text(cell, 60 + 150 * x, 230 + 14 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    turned = [cell._replace(x=cell.y, y=700 - cell.x, sideways=True) for cell in cells]
    marks = [
        Text("Fee: 470", y=400),
        Raw("BT /bold 10 Tf 60 350 Td [(caf) -110 (\xb4) 443 (e-)] TJ ET"),
        Text("2", 99, 396, 6),
    ]
    first = [*paragraph(), *cells, *marks, Field("/FT /Tx /V (Heron)", 160, 404), Image(60, 500, 200, 200)]
    return write_pdf(path, [first, turned], bookmarks=[(1, "Wells", 1), (2, "Counts", 2)]).read_bytes()


def mutated(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 12)):
        at, how = chance.randrange(len(content)), chance.random()
        if how < 0.7 and (found := NUMBER.search(content, at)):
            content[found.start() : found.end()] = chance.choice(ODD_NUMBERS)
        elif how < 0.9:
            content[at] = chance.randrange(256)
        else:
            del content[at : at + chance.randint(1, 40)]
    return content


@pytest.mark.filterwarnings("error")
def test_mutations_are_read_or_refused(tmp_path):
    path, chance, read = tmp_path / "a.pdf", random.Random(0), 0
    cases = [case.read_bytes() for case in sorted(Path(__file__).with_name("pdf_cases").iterdir())]
    originals = [sample(path)] * len(cases) + cases
    for _ in range(int(os.environ.get("PDF_MUTATIONS", 200))):
        path.write_bytes(mutated(chance.choice(originals), chance))
        try:
            blocks = pdf.read(File(path), "a").blocks
            boxes = [block.bbox for block in blocks if block.bbox] + [box for _, box in pdf.page_words(path, 1)]
        except InputError as error:
            assert "a.pdf: " in str(error)
        else:
            read += 1
            assert all(0 <= side <= 1000 for box in boxes for side in box)
    assert read > 50


def test_a_file_cut_short_is_refused(tmp_path):
    content = sample(path := tmp_path / "a.pdf")
    for length in range(0, len(content) - 40, 97):
        path.write_bytes(content[:length])
        with pytest.raises(InputError, match="cut short"):
            pdf.read(File(path), "a")


@pytest.mark.parametrize(("before", "after"), [(b"", bytes(9000)), (b"\xef\xbb\xbf\r\n", b"<html>" * 2000)])
def test_what_a_download_adds_around_a_file_changes_nothing(tmp_path, before, after):
    content = sample(path := tmp_path / "a.pdf")
    clean = pdf.read(File(path), "a")
    path.write_bytes(before + content + after)
    assert pdf.read(File(path), "a") == clean
