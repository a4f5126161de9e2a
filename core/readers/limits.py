"""Limits, set well above what people really bring. docs/importing.md states them."""

FILES = 1_000_000
UNPACKED_BYTES = 100 * 2**30
PACKING_RATIO = 500
"""Applies once zips unpack to over `PACKED_FREELY_BYTES`. Real text packs about ten to one."""
PACKED_FREELY_BYTES = 50 * 2**20
ZIP_DEPTH = 3
JSON_DEPTH = 200
MESSAGE_CHARACTERS = 10_000_000
RECORD_CHARACTERS = 50_000_000
"""One line, JSON string or mail, which may carry pictures beside its words."""
IN_MEMORY_BYTES = 2**30
"""A database or PDF inside a zip, which cannot be streamed and is never unpacked to disk."""
WORD_MARKUP_BYTES = 500 * 2**20
"""The unpacked part of a Word document that holds its text."""
