"""Prints a recording's hottest methods, through ctypes alone.

python3 05-python.py orders.jfr
"""

import ctypes
import os
import sys
from ctypes import POINTER, byref, c_char, c_char_p, c_int, c_int32, c_size_t, c_uint64, c_void_p

TABLE_METHODS = 0


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 508)]


class Amount(ctypes.Structure):
    _fields_ = [("count", c_uint64), ("weight", c_uint64)]


class Row(ctypes.Structure):
    """The start of a jfrf_row. The library owns rows, so the rest can be left out."""

    _fields_ = [
        ("class_name", c_char_p),
        ("name", c_char_p),
        ("descriptor", c_char_p),
        ("line", c_int32),
        ("self", Amount),
    ]


library = ctypes.CDLL("libjfrframes.so.1")
library.jfrf_read_path.argtypes = [c_char_p, c_void_p, POINTER(c_void_p), POINTER(Error)]
library.jfrf_profile_row.argtypes = [c_void_p, c_int, c_size_t]
library.jfrf_profile_row.restype = POINTER(Row)
library.jfrf_profile_free.argtypes = [c_void_p]
library.jfrf_profile_free.restype = None


def hottest_methods(path: str, most: int) -> list[tuple[str, int]]:
    profile, error = c_void_p(), Error()
    if library.jfrf_read_path(os.fsencode(path), None, byref(profile), byref(error)):
        sys.exit(error.message.decode())
    try:
        found = (library.jfrf_profile_row(profile, TABLE_METHODS, i) for i in range(most))
        rows = [pointer.contents for pointer in found if pointer]
        return [(f"{r.class_name.decode()}.{r.name.decode()}", r.self.count) for r in rows]
    finally:
        library.jfrf_profile_free(profile)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} RECORDING")
    for method, samples in hottest_methods(sys.argv[1], 5):
        print(f"{samples:6} {method}")
