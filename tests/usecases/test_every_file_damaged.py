"""Each file of a dataset in turn is deleted, cut, rolled back and given a conflicted copy."""

import random
import shutil

import pytest

from likeness.core import api
from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import finish
from likeness.core.site.contents import SiteOptions
from likeness.core.site.wiki_contents import gather
from likeness.core.usecases.leaving import prepare_to_leave
from likeness.core.usecases.site_publishing import publish_site
from likeness.core.usecases.wikis import shared_wiki
from support.damage import harm, leaks, make_history


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return make_history(tmp_path_factory.mktemp("history"))


def harms(history):
    before, after = (
        {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(root.rglob("*")) if path.is_file()}
        for root in (history.before, history.after)
    )
    yield from ((name, how) for name, data in after.items() if data for how in ("deleted", "cut"))
    yield from ((name, "rolled back") for name, data in before.items() if data != after.get(name, b""))
    yield from ((name, "copied") for name, data in before.items() if name in after and data != after[name])


@pytest.mark.parametrize("how", ["deleted", "cut", "rolled back", "copied"])
def test_nothing_masked_dropped_or_forgotten_reaches_an_export_or_a_site(history, tmp_path, how):
    rng, outcomes, seen, options = random.Random(13), set(), set(), SiteOptions(offline=True)
    for name in (name for name, own in harms(history) if own == how):
        dataset = history.restored()
        harm(history, dataset, name, how, rng)
        shutil.rmtree(out := tmp_path / "out", ignore_errors=True)

        def export(dataset=dataset, out=out):
            api.KnowledgeBase(dataset).export(output=out / "export")

        def site(dataset=dataset, out=out):
            finish(prepare_to_leave(dataset))
            with shared_wiki(dataset) as wiki:
                contents = repr(finish(gather(wiki, options)))
            if contents not in seen:  # Writing is the slow part, and the same contents give the same files.
                seen.add(contents)
                finish(publish_site(dataset, out / "site", options))

        for step in rng.sample([export, site], 2):
            try:
                step()
                outcomes.add("went on")
            except LikenessError as error:
                outcomes.add("stopped" if error.hint else f"no advice about {name}")
        assert not leaks(out), name
    assert outcomes == {"went on", "stopped"}


@pytest.mark.parametrize("end", ["## Content", "my cousin Wys", "## Sources\n"])
def test_a_page_that_rests_on_a_withheld_message_stays_in_wherever_it_is_cut(history, tmp_path, end):
    dataset = history.restored()
    page = dataset.wiki / "people" / "wystan.md"
    page.write_text("".join(page.read_text(encoding="utf-8").partition(end)[:2]), encoding="utf-8")
    finish(publish_site(dataset, tmp_path / "site", SiteOptions(offline=True)))
    assert not leaks(tmp_path)
