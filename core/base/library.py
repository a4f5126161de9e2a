"""The folder that holds a person's datasets."""

import os
import re
import secrets
import shutil
import unicodedata
from pathlib import Path

from likeness.core.base.dataset import FORMAT_VERSION, Dataset, Manifest
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.files import make_private_folder, now, write_json, write_text
from likeness.core.base.inventory import digest_of, start_inventory

DEMO_SLUG = "demo"
SLUG = re.compile(r"\w[\w.-]{0,63}(?<!\.)")
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def library_path() -> Path:
    return Path(os.environ.get("OPENPERSONA_KNOWLEDGE") or "~/.openpersona/knowledge").expanduser().absolute()


def demo_dataset() -> Dataset:
    """The sample lives apart, so that it never clashes with a real dataset or counts as one."""
    return Dataset(library_path() / ".demo" / DEMO_SLUG)


def list_datasets() -> list[Dataset]:
    """The user's own datasets, by slug."""
    found = (Dataset(path) for path in sorted(library_path().glob("*")) if SLUG.fullmatch(path.name))
    return [dataset for dataset in found if dataset.manifest_path.exists() or dataset.spare_manifest_path.exists()]


def open_dataset(slug: str | None = None) -> Dataset:
    """Without a slug, the only dataset there is."""
    dataset = find_dataset(slug)
    dataset.manifest()  # Refuses a newer format before anything touches it.
    return dataset


def find_dataset(slug: str | None = None) -> Dataset:
    """Also one whose `dataset.json` cannot be read."""
    if slug is not None:
        check_slug(slug)
    own = list_datasets()
    sample = [demo_dataset()] if demo_dataset().manifest_path.exists() else []
    matches = (own or sample) if slug is None else [found for found in own + sample if found.slug == slug][:1]
    if len(matches) == 1:
        return matches[0]
    if not own:
        absent = "There is no dataset yet." if slug is None else f"There is no dataset {slug}."
        raise NotFound(absent, hint="Create one with `likeness init --slug SLUG --name NAME`.")
    problem = "There are several datasets." if slug is None else f"There is no dataset {slug}."
    raise NotFound(problem, hint=f"Give --slug one of: {', '.join(dataset.slug for dataset in own)}.")


def create_dataset(slug: str, name: str) -> Dataset:
    check_slug(slug)
    return create_at(library_path() / slug, name)


def create_at(path: Path, name: str) -> Dataset:
    name = _checked_name(name)
    if path.exists():
        raise BadInput(f"{path.name} already exists in {path.parent}.", hint="Choose another slug.")
    draft = Dataset(make_private_folder(path.parent / f".new-{secrets.token_hex(6)}"))
    try:
        for folder in (draft.sources, draft.review, draft.wiki):
            make_private_folder(folder)
        write_text(draft.key_path, secrets.token_hex(32) + "\n")
        manifest = Manifest(schema_version=FORMAT_VERSION, slug=path.name, name=name, created_at=now())
        write_json(draft.manifest_path, manifest)
        write_json(draft.spare_manifest_path, manifest)
        start_inventory(draft, {draft.key_path: digest_of(draft, draft.key_path)})
        draft.path.rename(path)
        Dataset(path).reread_key()
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)
    return Dataset(path)


def rename_dataset(dataset: Dataset, name: str) -> None:
    """Change the person's name. The slug stays, since scripts and exports refer to it."""
    with dataset.editing_manifest() as manifest:
        manifest.name = _checked_name(name)


def delete_dataset(dataset: Dataset) -> None:
    with dataset.writing():
        dataset.spare_manifest_path.unlink(missing_ok=True)
        dataset.manifest_path.unlink(missing_ok=True)
    shutil.rmtree(dataset.path)


def check_slug(slug: str) -> None:
    if not SLUG.fullmatch(slug) or WINDOWS_DEVICES.fullmatch(slug):
        hint = "Use up to 64 letters, digits and hyphens, such as sam-lee."
        raise BadInput(f"{slug!r} cannot be a slug, the short name of a dataset's folder.", hint=hint)


def slugify(text: str) -> str:
    """A lower-case name that is safe as a file name and as an evidence label. It may be empty."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    slug = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", letters).lower()))[:60].rstrip("-")
    return f"{slug}-1" if WINDOWS_DEVICES.fullmatch(slug) else slug


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > 200 or any(unicodedata.category(c) in {"Cc", "Cs"} for c in name):
        raise BadInput("A name needs 1 to 200 printable characters.", hint="Give the person's name, such as Sam Lee.")
    return name
