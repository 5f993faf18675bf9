"""The PDFium functions that are called for each character or object of a page.

pypdfium2 checks the arguments of each call and releases the interpreter's lock, which costs more than these do.
Nothing is checked here: pass only indices, addresses that PDFium gave, `Handle`s and what `slots` gives.
"""

import ctypes
from functools import cache
from typing import Any, NewType

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

# A pointer in the form in which ctypes passes it on.
Handle = NewType("Handle", object)


def handle(wrapper: Any) -> Handle:
    return Handle(ctypes.byref(wrapper.raw.contents))


def _unchecked(function: Any, result: Any = ctypes.c_int, *arguments: Any) -> Any:
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


character_box = _unchecked(raw.FPDFText_GetLooseCharBox)
character_matrix = _unchecked(raw.FPDFText_GetMatrix)
character_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
character_object = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
object_font = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t, ctypes.c_void_p)
object_render_mode = _unchecked(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int, ctypes.c_void_p)
object_content_id = _unchecked(raw.FPDFPageObj_GetMarkedContentID, ctypes.c_int, ctypes.c_void_p)
object_type = _unchecked(raw.FPDFPageObj_GetType, ctypes.c_int, ctypes.c_void_p)
page_object = _unchecked(raw.FPDFPage_GetObject, ctypes.c_size_t)

SLOTS = 8_192
_FARTHEST = 1e6


@cache
def slots() -> tuple[NDArray[np.float32], list[Any]]:
    """Rows for PDFium to write boxes and matrices into, and a pointer to each."""
    rows = np.zeros((SLOTS, 6), np.float32)
    return rows, [ctypes.byref(ctypes.c_float.from_buffer(rows.data, row * rows.strides[0])) for row in range(SLOTS)]


def gather(function: Any, textpage: Handle, indices: list[int], width: int) -> NDArray[np.float64]:
    """The first `width` numbers that `function` writes for each character. Call it only inside `opened`."""
    rows, pointers = slots()
    gathered = np.empty((width, len(indices)))
    for start in range(0, len(indices), SLOTS):
        part = indices[start : start + SLOTS]
        sum(map(function, [textpage] * len(part), part, pointers))
        gathered[:, start : start + len(part)] = rows[: len(part), :width].T
    return bounded(gathered)


def bounded(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    """A damaged file gives infinities and NaNs."""
    return np.fmax(np.fmin(numbers, _FARTHEST), -_FARTHEST)
