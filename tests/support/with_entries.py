"""The `likeness` command in a second interpreter, with the guide's relation and page pasted into their source files."""

import importlib.machinery
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

TESTS = Path(__file__).parents[1]
GUIDE = TESTS.parent / "docs" / "extending.md"
REGISTRIES = {"relations.py": ("TYPES", "RelationType"), "persona_pages.py": ("PAGES", "PersonaPage")}
MORE = {
    "TYPES": '"godparent_of": RelationType("is a godparent of", "was a godparent of", "always", roles="godmother"),\n'
    '"dances_with": RelationType("dances with", "danced with", "period", question="Who do you dance with?"),\n',
    "PAGES": '"pets": PersonaPage("Pets", "The animals of {name}.", kinds=("pet",), placeholder=""),\n',
}


@contextmanager
def extended_command():
    """Each call runs in this process's environment as it then is, and returns what the command printed."""
    arguments = [sys.executable, "-m", "support.with_entries"]
    with subprocess.Popen(arguments, cwd=TESTS, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def run(*words):
            print(json.dumps([list(map(str, words)), dict(os.environ)]), file=child.stdin, flush=True)
            printed, failure = json.loads(child.stdout.readline())
            assert not failure, failure
            return printed

        yield run


def _paste_entries():
    unchanged = importlib.machinery.SourceFileLoader.get_code

    def get_code(loader, name):
        path = Path(loader.path)
        if not (name.startswith("likeness.") and path.name in REGISTRIES):
            return unchanged(loader, name)
        (registry, entry_type), source = REGISTRIES[path.name], path.read_text("utf-8")
        entry = re.search(rf'(?s)```python\n("[\w-]+": {entry_type}\(.*?)```', GUIDE.read_text("utf-8"))[1]
        end = source.index("\n}\n", source.index(f"\n{registry} = {{")) + 1
        return compile(source[:end] + entry + MORE[registry] + source[end:], path, "exec")

    importlib.machinery.SourceFileLoader.get_code = get_code


if __name__ == "__main__":
    _paste_entries()
    from support.command import likeness

    for request in sys.stdin:
        words, environment = json.loads(request)
        os.environ.update(environment)
        try:
            print(json.dumps([likeness(*words).out, ""]), flush=True)
        except AssertionError as error:
            print(json.dumps(["", str(error)]), flush=True)
