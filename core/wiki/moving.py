"""Move pages, with every link following."""

from functools import partial

from likeness.core.base.errors import BadInput
from likeness.core.wiki.authorship import PageRecord
from likeness.core.wiki.folder import check_new_name
from likeness.core.wiki.history import Edit
from likeness.core.wiki.links import Resolver, relinked


def move_page(edit: Edit, name: str, target: str, *, links_to: str = "") -> list[str]:
    """Links to the page lead to `links_to` afterwards, if that is given. Returns the pages whose links changed."""
    return move_pages(edit, {name: target}, links_to=links_to)


def move_pages(edit: Edit, moves: dict[str, str], *, links_to: str = "") -> list[str]:
    before = Resolver(edit.wiki, edit.all_pages())
    for name, target in moves.items():
        _move_file(edit, name, target)
        edit.authorship.move(name, target)
        record = edit.authorship.pages.get(name, PageRecord())
        edit.authorship.pages[target] = record.model_copy(update={"moved_to": "", "renamed": False})
        edit.authorship.pages[name] = PageRecord(moved_to=links_to or target, renamed=not links_to)
    after = Resolver(edit.wiki, edit.all_pages())
    earlier = {target: name for name, target in moves.items()}
    follow = partial(
        relinked, moves={name: links_to or target for name, target in moves.items()}, before=before, after=after
    )
    changed = []
    for name in edit.all_pages():
        old = edit.read(name)
        if old.links:
            edit.reword(name, partial(follow, page=earlier.get(name, name), new_page=name))
            changed += [name] if edit.read(name).text != old.text else []
    return changed


def _move_file(edit: Edit, name: str, target: str) -> None:
    edit.read(name)
    check_free(edit, target, apart_from=name)
    data = edit.data(f"{name}.md")
    edit.put(f"{name}.md", None)
    edit.before.setdefault(f"{target}.md", None)  # On some disks, a name in another case would find the old file.
    edit.after[f"{target}.md"] = data


def check_free(edit: Edit, name: str, *, apart_from: str = "") -> None:
    """Names that differ only in case are one file on macOS and Windows."""
    check_new_name(name)
    edit.wiki.path(name)
    if name == apart_from or any(o.casefold() == name.casefold() for o in edit.all_pages() if o != apart_from):
        raise BadInput(f"There is a page {name} already.", hint="Choose another name, or merge the two.")


def free_name(edit: Edit, name: str) -> str:
    taken = {page.casefold() for page in edit.all_pages()}
    names = (name if n == 1 else f"{name}-{n}" for n in range(1, len(taken) + 2))
    return next(found for found in names if found.casefold() not in taken)
