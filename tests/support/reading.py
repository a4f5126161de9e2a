"""Write small exports, and read them back."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

from likeness.core.base.progress import finish
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import read_export


def as_bytes(content):
    """Bytes stay, text is UTF-8, and anything else is JSON."""
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()


def save(folder, files):
    """Returns the file if there is one and it has no folder, otherwise the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder / name if len(files) == 1 and "/" not in name else folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def database(**tables):
    """The bytes of an SQLite file, from lists of rows."""
    with closing(sqlite3.connect(":memory:")) as connection:
        for table, rows in tables.items():
            columns = list(dict.fromkeys(column for row in rows for column in row))
            connection.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            values = [[row.get(column) for column in columns] for row in rows]
            connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", values)
        connection.commit()
        return connection.serialize()


def pdf(*rows):
    drawing = "BT /F 10 Tf 12 TL 20 700 Td " + " ".join(f"({row}) '" for row in rows) + " ET"
    font = "/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>"
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        "<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R {font}>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n%%EOF"


def opened(path, **options):
    return finish(read_export(path, ReadOptions(**options)))


def read(path, *names, **options):
    with opened(path, **options) as reading:
        return list(reading.messages(reading.choose_persona(names)))


def preview(path, **options):
    with opened(path, **options) as reading:
        return reading.preview


def said(path, *names, **options):
    """Each message's text, after a star if it is the persona's."""
    return ["*" * (message.role == "assistant") + message.content for message in read(path, *names, **options)]
