"""Measure how TeX sets each mathematical symbol, and write the table that formulas are laid out from.

Run `python tools/measure_glyphs.py` from the checkout. It needs XeLaTeX and Ghostscript; structlift itself does not.
"""

import re
import string
import subprocess
import tempfile
from pathlib import Path

TABLE = Path(__file__).parents[1] / "harness/structlift/scoring/formula/glyphs.tsv"
ORIGIN = 100  # points from the page's left and bottom edges to each symbol's reference point

GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho
    varrho sigma varsigma tau upsilon phi varphi chi psi omega""".split()
CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
# Symbols that LaTeX builds from others, or gives a second name.
BUILT = r"""ne neq le ge to gets land lor lnot owns notin cong doteq models bowtie mapsto longmapsto iff implies
    impliedby longrightarrow longleftarrow longleftrightarrow Longrightarrow Longleftarrow Longleftrightarrow
    hookrightarrow hookleftarrow dashrightarrow dashleftarrow surd colon vdots ddots cdots ldots dots dotsc dotsm dotsi
    dotso hdots Box Diamond Join leadsto restriction doublecap doublecup Doteq llless gggtr checkmark circledR maltese
    yen dag ddag S P pounds copyright { } | % # & $ _ bmod mod{} pmod{} ln lg sec csc cot coth arcsin arctan arg deg dim
    hom ker sin cos tan sinh cosh tanh arccos log exp det gcd inf sup max min Pr lim liminf limsup varliminf varlimsup
    varinjlim varprojlim injlim projlim lbrack rbrack overbrace{} overrightarrow{} overleftarrow{} overleftrightarrow{}
    underrightarrow{} underleftarrow{} acute{} grave{} dddot{} ddddot{}""".split()
OPERATORS = """sum prod coprod int iint iiint iiiint oint bigcup bigcap bigvee bigwedge biguplus bigoplus bigotimes
    bigodot bigsqcup""".split()
ACCENTS = "hat tilde dot ddot bar vec check breve mathring".split()
DELIMITERS = r"""( ) [ ] \{ \} | \| / \backslash \langle \rangle \lfloor \rfloor \lceil \rceil \uparrow \downarrow
    \Uparrow \Downarrow \updownarrow""".split()
# The space around a symbol tells its class: between two operands, before a sign, after one.
PROBES = ["#1", r"\scriptstyle#1", r"\scriptscriptstyle#1", "#1_{}", "{}#1{}", "{}#1+{}", "{}+#1{}", "{}+{}"]
PREAMBLE = (
    r"\documentclass[12pt]{article}\usepackage{amsmath,amssymb,upgreek,fontspec}\begin{document}\scriptspace=0pt"
    r"\hoffset=-1in \voffset=-1in \pdfpagewidth=200pt \pdfpageheight=200pt"
    r"\def\measure#1{\setbox0\hbox{$#1$}\edef\sizes{\the\ht0 \space\the\dp0}"
    + "".join(rf"\setbox2\hbox{{${probe}$}}\edef\sizes{{\sizes\space\the\wd2}}" for probe in PROBES)
    + rf"\typeout{{@ \sizes}}\shipout\vbox to{ORIGIN}pt{{\vss\hbox{{\kern{ORIGIN}pt\smash{{\box0}}}}}}}}"
)


def symbols() -> list[str]:
    sources = _run("kpsewhich", "fontmath.ltx", "amsfonts.sty", "amssymb.sty", "amsmath.sty").split()
    declarations = "".join(Path(source).read_text() for source in sources)
    declared = re.findall(r"DeclareMath(?:Symbol|Delimiter)\s*\{(\\[A-Za-z]+)\}", declarations)
    commands = [*BUILT, *OPERATORS, *(f"up{name}" for name in GREEK), *(f"Up{name.lower()}" for name in CAPITALS)]
    letters, digits = list(string.ascii_letters), list(string.digits)
    capitals = [f"\\{name}" for name in CAPITALS]
    fonts = {
        "mathrm": letters,
        "mathbf": letters + digits + capitals,
        "boldsymbol": letters + digits + capitals + [f"\\{name}" for name in GREEK],
        "mathfrak": letters,
        "mathcal": letters[26:],
        "mathbb": letters[26:],
    }
    found = [
        *letters,
        *digits,
        *'+-*/=<>()[]|.,;:!?@"`',
        *map(chr, [*range(0xA1, 0xC0), 0xD7, 0xF7, *range(0x2010, 0x2028), 0x2030, 0x20AC, 0x2103, 0x2212]),
        *declared,
        *(f"\\{name}" for name in commands),
        *(f"\\{name}{{}}" for name in ACCENTS),
        *(f"\\displaystyle\\{name}" for name in OPERATORS),
        *(f"\\{font}{{{symbol}}}" for font, members in fonts.items() for symbol in members),
        *(f"\\{size}{shape}" for size in ("big", "Big", "bigg", "Bigg") for shape in DELIMITERS),
    ]
    return list(dict.fromkeys(found))


def main() -> None:
    names = symbols()
    with tempfile.TemporaryDirectory() as folder:
        body = "".join(f"\\measure{{{name}}}\n" for name in names)
        Path(folder, "glyphs.tex").write_text(f"{PREAMBLE}\n{body}\\end{{document}}", encoding="utf-8")
        log = _run("xelatex", "-interaction=nonstopmode", "glyphs.tex", folder=folder).replace("\n", "")
        boxes = _run("gs", "-q", "-dBATCH", "-dNOPAUSE", "-sDEVICE=bbox", "glyphs.pdf", folder=folder)
    sizes = re.findall(r"@ ((?:-?[\d.]+pt ?){10})", log)
    lines = ["symbol\tclass\twidth\theight\tdepth\titalic\tleft\tbottom\tright\ttop\tscript\tscriptscript"]
    for name, size, box in zip(names, sizes, re.findall(r"HiResBoundingBox: (.*)", boxes), strict=True):
        height, depth, width, script, tiny, bare, between, before, after, sign = map(float, size.split("pt")[:-1])
        ink = [float(edge) * 72.27 / 72 - ORIGIN for edge in box.split()]
        if ink[2] > ink[0]:
            kind = _class(between - width, before - width - sign, after - width - sign)
            lengths = [width, height, depth, width - bare, *ink, script, tiny]
            lines.append("\t".join([name.removesuffix("{}"), kind, *(str(round(10 * each)) for each in lengths)]))
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _class(between: float, before: float, after: float) -> str:
    spaced = {3: "punct", 6: "op" if before < 0 else "inner", 8: "bin", 10: "rel"}
    units = round(between * 18 / 12)
    return spaced.get(units, "rel") if units else "open" if before < -1 else "close" if after < -1 else "ord"


def _run(*command: str, folder: str | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    return done.stdout + done.stderr


if __name__ == "__main__":
    main()
