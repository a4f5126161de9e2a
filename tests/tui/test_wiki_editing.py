"""The editor: no text is lost, and no byte changes unasked."""

import sys
from contextlib import nullcontext

import pytest

from likeness.core.base.progress import finish
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.wiki.drafts import drafts
from likeness.core.wiki.versions import history, text_at
from likeness.tui.shell import Chosen
from support.app import notices, press, screen_text
from support.datasets import make_dataset
from support.wiki_pane import answer, in_pane, page_text, pane, paste, show, small_wiki, until, write_page
from support.wikis import snapshot, wiki_of


@pytest.fixture
def ada():
    return small_wiki()


def drafted(dataset):
    with wiki_of(dataset) as wiki:
        return [draft.text for draft in drafts(wiki)]


@pytest.mark.parametrize(("mark", "end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_saving_changes_only_what_was_typed(ada, mark, end):
    rest = end.join([b"# Odd  ", b"", "\tbell \x07 \x1b[1m \x0c \x85 \u2028 ␛ 東".encode(), b"no last line end"])
    path = write_page(ada, "odd", mark + rest)

    async def script(pilot):
        await press(pilot, "e", "ctrl+s", "escape")
        assert path.read_bytes() == mark + rest
        await press(pilot, "home", "down", "e", "q", "b", "1", "enter", "ctrl+s")

    in_pane(script, ada, "odd")
    assert path.read_bytes() == mark + rest.replace(b"\tbell", b"qb1" + end + b"\tbell")
    assert drafted(ada) == []


def test_two_brackets_complete_a_page_name(ada):
    write_page(ada, "notes", "")

    async def script(pilot):
        await press(pilot, "e", "[", "[", "v", "down", "enter", "space", "[", "[", "escape", "x", "ctrl+s")

    in_pane(script, ada, "notes")
    assert page_text(ada, "notes") == "[[values]] [[x"


def test_a_message_is_inserted_as_a_cited_quote(ada):
    write_page(ada, "notes", "# Notes\n")

    async def script(pilot):
        await press(pilot, "e", "down", "ctrl+r")
        await answer(pilot, "January swim")
        if "Choose a message" in screen_text(pilot.app):
            await press(pilot, "enter")
        await answer(pilot, "I swim in the lake", "")
        assert "not in the message" in notices(pilot.app)[-1]
        await answer(pilot, "even in January", "Is hardy")
        await press(pilot, "ctrl+s")

    in_pane(script, ada, "notes")
    with wiki_of(ada) as wiki:
        [claim] = wiki.claims("notes")
    assert (claim.text, claim.level, claim.citations[0].quote) == (
        'Is hardy: "even in January"',
        "L1",
        "even in January",
    )
    assert f"[^{claim.citations[0].id[:8]}]: chat, 2024-03-14" in page_text(ada, "notes")


def test_unsaved_text_outlives_leaving_a_crash_and_quitting(ada):
    path, other = write_page(ada, "notes", "old"), make_dataset(slug="bo", name="Bo")

    async def script(pilot):
        await press(pilot, "e", "a")
        await until(pilot, lambda: drafted(ada) == ["aold"])
        pilot.app.post_message(Chosen(other))
        await show(pilot, "values")
        assert (pilot.app.dataset, pane(pilot).open_page.sitting.page) == (ada, "notes")
        await pilot.press("b", "ctrl+q")

    in_pane(script, ada, "notes")
    assert (path.read_text(), drafted(ada)) == ("old", ["abold"])

    async def again(pilot):
        assert "There is unsaved text" in screen_text(pilot.app)
        await press(pilot, "e", "escape", "enter")
        assert path.read_text() == "abold"
        await press(pilot, "e", "z", "escape")
        await answer(pilot, "discard")

    in_pane(again, ada)
    assert (path.read_text(), drafted(ada)) == ("abold", [])


@pytest.mark.parametrize("choice", ["keep both", "save mine here"])
def test_a_clash_keeps_both(ada, choice):
    path = write_page(ada, "notes", "first")

    async def script(pilot):
        await press(pilot, "e")
        path.write_text("second!")
        await until(pilot, lambda: pilot.app.focused.text == "second!")
        await paste(pilot, "mine ")
        path.write_text("theirs")
        await until(pilot, lambda: "changed on disk" in screen_text(pilot.app))
        await press(pilot, "ctrl+s")
        await answer(pilot, choice)

    in_pane(script, ada, "notes")
    if choice == "keep both":
        assert (path.read_text(), page_text(ada, "notes-unsaved")) == ("theirs", "mine second!")
    else:
        with wiki_of(ada) as wiki:
            earlier = text_at(wiki, "notes", history(wiki, "notes")[0].number, "before")
        assert (earlier, path.read_text()) == ("theirs", "mine second!")
    assert drafted(ada) == []


def test_a_page_deleted_under_unsaved_text_can_still_be_saved(ada):
    path = write_page(ada, "notes", "old")

    async def script(pilot):
        await press(pilot, "e", "a")
        path.unlink()
        await until(pilot, lambda: drafted(ada) and not any(n == "notes.md" for n, _, _ in pane(pilot).contents.stamp))
        await press(pilot, "ctrl+s")

    in_pane(script, ada, "notes")
    assert path.read_text() == "aold"


def test_an_open_editor_does_not_write_back_what_was_forgotten(ada):
    async def script(pilot):
        await press(pilot, "e", "a")
        await until(pilot, lambda: drafted(ada))
        forgetting = finish(prepare_to_forget(ada, Target("text", "Harbour Maps")))
        finish(carry_out(ada, forgetting, keep_user_lines=True))
        await until(pilot, lambda: "Harbour" not in pilot.app.focused.text)
        await press(pilot, "b")

    in_pane(script, ada, "identity")
    assert drafted(ada)
    assert not [name for name, data in snapshot(ada.wiki).items() if b"Harbour Maps" in data]


def test_the_users_editor_gets_the_real_file(ada, monkeypatch, tmp_path):
    (program := tmp_path / "append.py").write_text("import sys\nopen(sys.argv[1], 'a').write(' from outside')\n")
    path = write_page(ada, "my notes", "text")
    monkeypatch.delenv("VISUAL", raising=False)

    async def script(pilot):
        monkeypatch.setattr(pilot.app, "suspend", nullcontext)  # There is no terminal to hand over.
        monkeypatch.setenv("EDITOR", "no-such-editor")
        await press(pilot, "E")
        assert "Set $EDITOR" in notices(pilot.app)[-1]
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{program}"')
        await press(pilot, "e", "a", "ctrl+g")
        assert "atext from outside" in screen_text(pilot.app)

    in_pane(script, ada, "my notes")
    assert path.read_text() == "atext from outside"
