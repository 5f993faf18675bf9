"""Writes small PDFs by hand, so that what a page holds is known without asking PDFium."""

from typing import NamedTuple

FONTS = {"regular": "Helvetica", "bold": "Helvetica-Bold", "italic": "Helvetica-Oblique"}
WIDTH, HEIGHT = 600, 800
PROSE = [
    "The survey team walked the whole length of the valley and wrote down",
    "the depth of every well that they passed, along with the name of the",
    "farm and the year in which it had last run dry in the summer.",
]


class Text(NamedTuple):
    """`y` is the baseline, in points from the top. Code 1 is the ligature fi, and 2 a dotless i."""

    text: str
    x: float = 60
    y: float = 150
    size: float = 10
    font: str = "regular"
    sideways: bool = False

    def operators(self):
        text = self.text.replace("\\", r"\\").replace("(", r"\(").replace(")", r"\)")
        matrix = "0 1 -1 0" if self.sideways else "1 0 0 1"
        return f"BT /{self.font} {self.size} Tf {matrix} {self.x} {HEIGHT - self.y} Tm ({text}) Tj ET"


class Image(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def operators(self):
        return f"q {self.width} 0 0 {self.height} {self.x} {HEIGHT - self.y - self.height} cm /image Do Q"


class Raw(NamedTuple):
    """Operators of a content stream, such as a `TJ` that moves back over a letter."""

    content: str

    def operators(self):
        return self.content


class Field(NamedTuple):
    """A form field with its foot at `y`. `entries` give its type and value, as in `/FT /Tx /V (Heron)`."""

    entries: str
    x: float
    y: float
    width: float = 120
    subtype: str = "Widget"

    def operators(self):
        return ""

    def annotation(self, name):
        rect = f"{self.x} {HEIGHT - self.y} {self.x + self.width} {HEIGHT - self.y + 16}"
        return f"<< /Type /Annot /Subtype /{self.subtype} /T ({name}) /Rect [{rect}] {self.entries} >>"


def paragraph(lines=PROSE, x=60, y=150):
    return [Text(line, x, y + 12 * index) for index, line in enumerate(lines)]


def write_pdf(path, pages, bookmarks=(), rotate=0, locked=False):
    """`bookmarks` are (level, title, page or None). Rotated pages are drawn so that they show upright."""
    objects = ["", "", ""]

    def add(body):
        objects.append(body)
        return f"{len(objects)} 0 R"

    encoding = "<< /BaseEncoding /WinAnsiEncoding /Differences [1 /fi /dotlessi] >>"
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding {encoding} >>"
        for name, base in FONTS.items()
    )
    image = add(_stream("A", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"))
    size = f"{HEIGHT} {WIDTH}" if rotate % 180 else f"{WIDTH} {HEIGHT}"
    turn = {
        0: "1 0 0 1 0 0",
        90: f"0 1 -1 0 {HEIGHT} 0",
        180: f"-1 0 0 -1 {WIDTH} {HEIGHT}",
        270: f"0 -1 1 0 0 {WIDTH}",
    }
    kids, fields = [], []
    for page in pages:
        content = add(_stream("\n".join([f"{turn[rotate]} cm", *(part.operators() for part in page)])))
        resources = f"<< /Font << {fonts} >> /XObject << /image {image} >> >>"
        box = f"/MediaBox [0 0 {size}] /Rotate {rotate}"
        own = [add(part.annotation(f"f{len(objects)}")) for part in page if isinstance(part, Field)]
        fields += own
        box += f" /Annots [{' '.join(own)}]" if own else ""
        kids.append(add(f"<< /Type /Page /Parent 2 0 R {box} /Contents {content} /Resources {resources} >>"))
    form = f"/AcroForm << /Fields [{' '.join(fields)}] >>" if fields else ""
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R {form} >>"
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    _add_bookmarks(objects, bookmarks, kids)
    secret = "ab" * 32
    lock = f"/Encrypt {add(f'<< /Filter /Standard /V 1 /R 2 /O <{secret}> /U <{secret}> /P -4 >>')}" if locked else ""
    body, offsets = b"%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{content}\nendobj\n".encode("cp1252")
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R /ID [<00> <00>] {lock} >>"
    tail = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{table}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF"
    path.write_bytes(body + tail.encode())
    return path


def _stream(content, keys=""):
    return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"


def _add_bookmarks(objects, bookmarks, pages):
    keys, open_numbers = {3: ""}, [3]
    for number, (level, title, page) in enumerate(bookmarks, len(objects) + 1):
        has_sibling = len(open_numbers) > level
        keys[open_numbers[level if has_sibling else level - 1]] += (
            f" /{'Next' if has_sibling else 'First'} {number} 0 R"
        )
        open_numbers[level:] = [number]
        keys[number] = f"/Title <feff{title.encode('utf-16-be', 'surrogatepass').hex()}>"
        keys[number] += f" /Dest [{pages[page - 1]} /Fit]" if page else ""
    objects[2] = f"<< {keys.pop(3)} >>"
    objects += [f"<< {entry} >>" for entry in keys.values()]
