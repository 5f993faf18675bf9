"""What was typed and ticked in a form, which lies over the page and is no part of its text."""

from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from structlift.model import Box, Style
from structlift.readers.pdf.fragments import Fragment, follows_on_line
from structlift.readers.pdf.frame import Frame
from structlift.readers.pdf.opening import string_from

_TICKED, _UNTICKED = "☑", "☐"
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_MOST_FIELDS = 2_000
_STYLE = Style(10)


def with_form_values(fragments: list[Fragment], page: Any, frame: Frame) -> list[Fragment]:
    """Each value goes beside its label, in the label's style."""
    for value, box in sorted(_values(page, frame), key=lambda found: found[1][0]):
        field = Fragment(value, *box, _STYLE, _STYLE, _STYLE, min(box[3] - box[1], 10))
        label, is_after = _label(field, fragments)
        if label is not None:
            named = fragments[label]
            field.style = field.first_style = field.last_style = named.style if named.style.size else _STYLE
            field.size = field.style.size or field.size
            if named.bottom > field.top + 1 and named.top < field.bottom:
                field.top, field.bottom = named.top, named.bottom
        fragments.insert(0 if label is None else label + is_after, field)
    return fragments


def _label(field: Fragment, fragments: list[Fragment]) -> tuple[int | None, bool]:
    """The nearest text to the left, or else above; and whether the field comes after it. A tick box comes first."""
    left, right, above = [], [], []
    for index, text in enumerate(fragments):
        is_level = text.top < field.bottom and field.top < (text.top + text.bottom) / 2 < field.bottom + 2
        if is_level and text.left < field.left:
            left.append((field.left - text.left, index))
        elif follows_on_line(field, text):
            right.append((text.left - field.left, index))
        elif text.top < field.top:
            above.append((field.top - text.top + max(text.left - field.right, field.left - text.right, 0), index))
    if right and not left and field.text in (_TICKED, _UNTICKED):
        return min(right)[1], False
    return min(left or above)[1] if left or above else None, True


def _values(page: Any, frame: Frame) -> Iterator[tuple[str, Box]]:
    form, rect = page.pdf.formenv, raw.FS_RECTF()
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_FIELDS)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        kind, value = raw.FPDFAnnot_GetSubtype(annotation), ""
        if kind == raw.FPDF_ANNOT_WIDGET and form:
            value = _value(form, annotation)
        elif kind == raw.FPDF_ANNOT_FREETEXT:  # How a form with no fields is filled in
            value = string_from(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        is_shown = (
            value and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN and raw.FPDFAnnot_GetRect(annotation, rect)
        )
        raw.FPDFPage_CloseAnnot(annotation)
        if is_shown:
            (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
            if 0 < right - left < 1e6 and 0 < top - bottom < 1e6:
                yield value, frame.as_read(frame.box(left, bottom, right, top))


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return _TICKED if raw.FPDFAnnot_IsChecked(form, widget) else _UNTICKED
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(min(raw.FPDFAnnot_GetOptionCount(form, widget), _MOST_FIELDS))
        if chosen := [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, widget, index)]:
            return ", ".join(string_from(raw.FPDFAnnot_GetOptionLabel, form, widget, index) for index in chosen)
    elif (
        kind != raw.FPDF_FORMFIELD_TEXTFIELD
        or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return string_from(raw.FPDFAnnot_GetFormFieldValue, form, widget)
