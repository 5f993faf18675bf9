"""Word files from scraps of their XML."""

import io
import re
import zipfile

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def docx(body, namespace=TRANSITIONAL, **parts):
    """Tags and attributes are written without their `w:`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for name, inner in {"document": f"<body>{body}</body>", **parts}.items():
            inner = re.sub(r' (\w+=")', r" w:\1", inner)
            files.writestr(f"word/{name}.xml", f'<{name} xmlns="{namespace}" xmlns:w="{namespace}">{inner}</{name}>')
    return archive.getvalue()


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def paragraph(content, settings=""):
    return f"<p><pPr>{settings}</pPr>{content if '<' in content else run(content)}</p>"
