"""Datasets made the way a user makes them: from export files, through the command line."""

from datetime import datetime, timedelta

from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from support.command import likeness

LIFE = (
    "Ben: So what do you do these days?",
    "Ada: I work as a bookbinder at Marlow Press, and I have done for six years.",
    "Ben: And where is home now?",
    "Ada: I moved to Leeds last March, and I live above a bakery.",
    "Ada: My sister Ines lives in Porto and teaches the cello.",
    "Ben: What matters most to you?",
    "Ada: I believe that keeping a promise matters more than being liked.",
    "Ada: I love long walks in the rain, especially along the canal.",
    "Ben: How do you make up your mind?",
    "Ada: When I am stuck I write both options down, because it shows me which one I am defending.",
    "Ada: I learned that a slow decision is usually a decision to say no.",
    "Ada: I adopted a greyhound called Folio yesterday.",
)


def whatsapp(path, lines, start="2024-03-14T08:00:00"):
    """Write an iOS export with a message a minute."""
    first = datetime.fromisoformat(start)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = "".join(f"[{first + timedelta(minutes=n):%d/%m/%Y, %H:%M:%S}] {line}\n" for n, line in enumerate(lines))
    path.write_text(text, encoding="utf-8")
    return path


def ingest(path, *options, slug="ada", code=0, read=True):
    """Without the vectors, which are slow. `--no-embed` also skips the facts, and an empty store would prove little."""
    outcome = likeness("ingest", "--slug", slug, "--source", path, "--no-embed", "--json", *options, code=code)
    if read and not code:
        read_facts(open_dataset(slug))
    return outcome


def read_facts(dataset):
    from likeness.core.usecases.reading import read_pending

    assert not finish(read_pending(dataset, Settings())).warning


def dataset_with(folder, lines=LIFE, slug="ada", name="chat.txt", read=True):
    likeness("init", "--slug", slug, "--name", "Ada")
    ingest(whatsapp(folder / name, lines), slug=slug, read=read)
    return open_dataset(slug)


def visible(dataset):
    from likeness.core.privacy.catalog import Catalog

    with Catalog(dataset) as catalog:
        return [message.content for message in catalog.messages(order="time")]


def message_id(dataset, words):
    from likeness.core.privacy.catalog import Catalog

    with Catalog(dataset) as catalog:
        return next(message.id for message in catalog.messages() if words in message.content)


def files_holding(folder, text, *, but=None):
    """Names count as well as contents, in any case."""
    needle, files = text.lower().encode(), (path for path in folder.rglob("*") if path.is_file())
    names = {path.relative_to(folder).as_posix(): path for path in files}
    found = (name for name, path in names.items() if needle in name.lower().encode() + path.read_bytes().lower())
    return sorted(name for name in found if not (but and name.startswith(but)))


def truth(folder):
    """Every byte that is not derived, for telling that nothing changed."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".mempalace" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files if path.name != ".lock"}
