"""A release's surface as a file: a `# heading` for each part, and a line for each thing offered.

A record is made once, from the released code, and never again. With that code first on PYTHONPATH, pass the
results of `declared.declare` and `observed.observe` to `as_text`.
"""

from pathlib import Path

RECORDS = sorted(Path(__file__).parent.glob("release-*.txt"))


def read(path):
    parts = (part.splitlines() for part in f"\n{path.read_text(encoding='utf-8')}".split("\n# ")[1:])
    return {heading: set(filter(None, lines)) for heading, *lines in parts}


def as_text(declared, observed):
    parts = declared | {heading: _without_implied(lines) for heading, lines in observed.items()}
    return "\n".join("\n".join([f"# {heading}", *sorted(lines), ""]) for heading, lines in parts.items())


def missing(record, offered):
    return [f"{part}: {line}" for part, lines in record.items() for line in sorted(lines - offered.get(part, set()))]


def _without_implied(lines):
    """A field implies the objects and lists that hold it."""

    def is_implied(line):
        path = line.removesuffix(": object").removesuffix(": list")
        inner = (".", "[") if path == "." else (f"{path}.", f"{path}[", *[f"{path}: "] * (path == line))
        return any(other.startswith(inner) and other not in (line, path) for other in lines)

    return {line for line in lines if not is_implied(line)}
