import pytest

from support.command import likeness
from support.journeys import LIFE, dataset_with, files_holding, ingest, message_id, truth, visible, whatsapp
from support.model_server import ModelServer
from support.strong_model import StrongModel, build_with, fact, named, written

BROTHER = "Ada: My brother Zephyrin is the person I trust most, and I love him."


def forget(*arguments, code=0):
    return likeness("forget", *arguments, "--yes", "--json", code=code).json


def test_no_byte_is_left_and_a_second_import_does_not_bring_it_back(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, BROTHER])
    likeness("embed")
    likeness("export", "--output", tmp_path / "copy")
    assert {name.split("/")[0] for name in files_holding(dataset.path, "Zephyrin")} >= {"wiki", "graph", "exports"}
    assert files_holding(dataset.graph / "facts", "person I trust")
    report = forget("--text", "zephyrin")
    assert (report["messages"], report["withdrawn"], report["left_in"]) == (1, ["v1"], [])
    assert all(any(name in place for place in report["out_of_reach"]) for name in ("chat.txt", "copy"))
    assert ingest(tmp_path / "chat.txt").json["forgotten"] == 1
    assert files_holding(dataset.path, "Zephyrin") == files_holding(dataset.path, "person I trust") == []
    assert len(visible(dataset)) == len(LIFE)
    assert "forgotten" in dataset.manifest().export_history[0].withdrawn
    likeness("doctor")


@pytest.mark.parametrize(
    "command",
    [
        ("forget", "--message", "{id}"),
        ("forget", "--text", "trust most"),
        ("forget", "--conversation", "Ben"),
        ("source", "remove", "whatsapp-chat-with-ben"),
        ("pii", "rule", "--word", "Zephyrin"),
    ],
)
def test_what_a_model_made_of_it_goes_too_however_it_is_worded(tmp_path, command):
    dataset = dataset_with(tmp_path)
    ingest(whatsapp(tmp_path / "WhatsApp Chat with Ben.txt", ["Ben: who is closest?", BROTHER], "2025-01-20T10:00"))
    kin = named("Zephyrin", relation="brother")
    model = StrongModel(
        [
            fact("trust most", "Ada's confidant is her brother Zephyrin.", "people", kin),
            fact("a bookbinder", "Ada binds books.", "work"),
        ],
        overview=[written("Ada binds books and has a confidant.", "binds books", "confidant")],
    )
    with ModelServer(model) as server:
        build_with(dataset, server)
    likeness("export")
    assert files_holding(dataset.graph / "facts", "has a confidant")
    likeness(*(part.format(id=message_id(dataset, "trust most")) for part in command), "--yes")
    # A mask leaves the message, so lines without the masked word stay until the next build.
    assert files_holding(dataset.graph if command[0] == "pii" else dataset.path, "confidant") == []
    assert set(files_holding(dataset.path, "Zephyrin", but="sources/")) <= {"review/decisions.json"}
    assert "Ada binds books." in likeness("wiki", "claims").out
    likeness("doctor")


@pytest.mark.parametrize(("going", "word"), [("staying this week", "brother"), ("two years older", "Thomas")])
def test_a_relation_told_over_two_messages_goes_with_either(tmp_path, going, word):
    lines = ["Ben: any plans?", "Ada: my brother is staying this week", "Ben: what is his name?"]
    dataset = dataset_with(tmp_path, [*lines, "Ada: Thomas, he is two years older than me"])
    likeness("wiki", "build")
    assert "Thomas is Ada's brother" in likeness("wiki", "claims").out
    forget("--message", message_id(dataset, going))
    assert files_holding(dataset.path, word) == []


def test_the_question_that_a_quote_is_shown_with_goes_from_its_fact(tmp_path):
    dataset = dataset_with(tmp_path, ["Ben: still at the Quillon bindery?", "Ada: Yes, I work there as a bookbinder."])
    likeness("export")
    assert files_holding(dataset.graph / "facts", "Quillon")
    forget("--message", message_id(dataset, "Quillon"))
    assert files_holding(dataset.path, "Quillon") == []
    likeness("wiki", "build")
    assert "bookbinder" in likeness("wiki", "claims").out


@pytest.mark.parametrize(("options", "code"), [([], 1), (["--dry-run"], 0)])
def test_it_shows_what_will_go_and_changes_nothing_unasked(tmp_path, options, code):
    dataset = dataset_with(tmp_path, [*LIFE, BROTHER])
    likeness("export")
    before = truth(dataset.path)
    outcome = likeness("forget", "--text", "Zephyrin", *options, code=code)
    assert all(words in outcome.out + outcome.err for words in ("1 message", "wiki claim", "graph fact", "v1"))
    assert truth(dataset.path) == before


def test_whole_words_only_unless_asked(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: Ann's here", "Ada: I am planning a trip", "Ada: bye"])
    assert forget("--text", "Ann")["inside_words_in"]
    assert visible(dataset) == ["I am planning a trip", "bye"]


def test_inside_words(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: go #teamZephyrin", "Ada: bye"])
    forget("--text", "Zephyrin", "--inside-words")
    assert files_holding(dataset.path, "Zephyrin") == []


@pytest.mark.parametrize(
    ("written", "typed"), [("Zoë Ångström", "ZOË  ångström"), ("我喜欢王小明的书", "王小明"), ("O’Dwyer", "O'Dwyer")]
)
def test_any_spelling_is_found(tmp_path, written, typed):
    dataset = dataset_with(tmp_path, [*LIFE, f"Ada: {written}"])  # Mostly English, so that torch is not loaded.
    forget("--text", typed)
    assert visible(dataset) == [line.partition(": ")[2] for line in LIFE]
    assert files_holding(dataset.path, written) == []


def test_a_document_loses_only_the_paragraph_even_when_edited_later(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: hi"])
    note = tmp_path / "vault" / "diary.md"
    note.parent.mkdir()
    note.write_text("I love the sea.\n\nZephyrin was unkind\nto me today.\n\nI baked bread.")
    ingest(note.parent)
    assert forget("--text", "Zephyrin")["documents_shortened"] == 1
    assert ingest(note.parent).json["messages"] == 0
    note.write_text(note.read_text() + "\n\nAnd then I slept.")
    ingest(note.parent)
    assert sorted(visible(dataset)) == ["I love the sea.\n\nI baked bread.\n\nAnd then I slept.", "hi"]
    assert files_holding(dataset.path, "unkind") == []


def test_a_person_goes_with_their_words_their_mentions_and_the_files_named_after_them(tmp_path):
    dataset = dataset_with(tmp_path)
    lines = ["Zephyrin Vale: are you coming?", "Ada: I love the harbour at night, it calms me.", "Ada: Zephyrin, wait"]
    export = whatsapp(tmp_path / "WhatsApp Chat with Zephyrin Vale.txt", lines, "2025-01-20T10:00")
    ingest(export)
    likeness("export")
    assert forget("--person", "Zephyrin")["left_in"] == []
    assert files_holding(dataset.path, "Zephyrin") == []
    assert visible(dataset)[len(LIFE) :] == ["I love the harbour at night, it calms me."]
    assert ingest(whatsapp(export, [*lines, "Zephyrin Vale: a later word"], "2025-01-20T10:00")).json["messages"] == 0
    likeness("doctor")
    assert "is the persona" in likeness("forget", "--person", "Ada", "--yes", code=1).err


def test_a_message_and_a_conversation(tmp_path):
    dataset = dataset_with(tmp_path)
    ingest(whatsapp(tmp_path / "WhatsApp Chat with Cy.txt", ["Cy: marmalade?", "Ada: never"], "2025-01-20T10:00"))
    greyhound = likeness("search", "greyhound", "--json").json["results"][0]
    assert forget("--message", greyhound["id"][:10])["messages"] == 1
    assert forget("--conversation", "cy")["messages"] == 2
    assert files_holding(dataset.path, "marmalade") == files_holding(dataset.path, "greyhound") == []
    assert len(visible(dataset)) == len(LIFE) - 1


def test_a_removed_source_takes_its_claims_and_can_be_imported_again(tmp_path):
    dataset = dataset_with(tmp_path)
    export = whatsapp(tmp_path / "more.txt", ["Ben: who do you trust?", BROTHER], "2025-01-20T10:00")
    ingest(export)
    likeness("export")
    assert likeness("source", "remove", "more", "--yes", "--json").json["withdrawn"] == ["v1"]
    assert files_holding(dataset.path, "Zephyrin") == []
    assert "bookbinder" in likeness("wiki", "claims").out
    assert ingest(export).json["messages"] == 2
    likeness("wiki", "build")
    assert (dataset.wiki / "people" / "zephyrin.md").exists()


def test_a_name_that_the_user_wrote_outlasts_the_only_message_that_gave_it(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, BROTHER])
    likeness("wiki", "build")
    page = dataset.wiki / "values.md"
    page.write_text(page.read_text().replace("## Sources", "Ada dotes on Zephyrin.\n\n## Sources"))
    forget("--message", message_id(dataset, "Zephyrin"))
    assert "Ada dotes on Zephyrin." in page.read_text()


@pytest.mark.parametrize(
    ("options", "left"), [([], "Ada dotes on [REMOVED] and always has."), (["--remove-my-lines"], None)]
)
def test_the_users_own_lines_are_shown_for_a_decision(tmp_path, options, left):
    dataset = dataset_with(tmp_path, [*LIFE, BROTHER])
    page = dataset.wiki / "values.md"
    page.write_text(page.read_text().replace("## Sources", "Ada dotes on Zephyrin and always has.\n\n## Sources"))
    assert "Ada dotes on Zephyrin" in likeness("forget", "--text", "Zephyrin", "--yes", *options).err
    assert files_holding(dataset.path, "Zephyrin") == []
    assert [line for line in page.read_text().splitlines() if "dotes" in line] == ([left] if left else [])


def test_a_secret_stays_masked_when_the_message_that_gave_it_away_is_forgotten(tmp_path):
    lines = [
        "Ben: Zephyrin asks, what's the wifi password?",
        "Ada: amber-Heron-42",
        "Ben: ok",
        "Ada: amber-Heron-42 again",
    ]
    dataset = dataset_with(tmp_path, lines)
    forget("--text", "Zephyrin")
    likeness("reindex", "--no-embed")
    assert visible(dataset) == ["[PASSWORD]", "ok", "[PASSWORD] again"]


def test_what_it_cannot_remove_is_reported_as_a_failure(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, BROTHER])
    (dataset.path / "my-own-notes.txt").write_text("About Zephyrin")
    assert forget("--text", "Zephyrin", code=1)["left_in"] == ["my-own-notes.txt"]


@pytest.mark.parametrize(
    ("person", "going", "staying"),
    [
        ("The Boss", ["the boss wants it today"], ["the garden is lovely"]),
        ("Will Okafor", ["Will is coming", "ask Will about it"], ["I will bring cake", "Will you be there?"]),
        ("Mark", ["Mark's car broke down", "thanks Mark"], ["it left a mark", "Mark my words"]),
        ("Plumber Joe", ["ring plumber joe"], ["we need a plumber", "any plumber would do"]),
        ("Uncle Ignatius", ["Ignatius rang"], ["my other uncle sails"]),
        ("Kasia Nowak", ["kasia is late", "Kasia is here"], ["Mrs Nowak sends her love"]),
    ],
)
def test_a_name_that_is_also_a_word_takes_only_the_person(tmp_path, person, going, staying):
    dataset = dataset_with(tmp_path, [f"{person}: hello there", *(f"Ada: {text}" for text in going + staying)])
    assert forget("--person", person)["left_in"] == []
    assert visible(dataset) == staying


def test_the_preview_names_the_parts_of_a_name_that_stay(tmp_path):
    dataset_with(tmp_path, ["Kasia Nowak: hello", "Ada: Mrs Nowak sends her love"])
    assert "Nowak stays in 1 message," in likeness("forget", "--person", "Kasia", "--dry-run").out


@pytest.mark.parametrize(
    ("typed", "going", "staying"),
    [
        ("+41795550123", ["+41 79 555 01 23", "try 079 555 01 23", "0041 (0)79-555-0123"], ["room 555"]),
        ("415 555 0123", ["(415) 555-0123", "+14155550123"], ["order 4155550124"]),
        ("4111111111111111", ["4111 1111 1111 1111"], ["1111"]),
        ("Tobias Wren", ["#TobiasWren", "*Tobias* Wren", "see tobias_wren", "at tobias.wren"], ["Tobias. Wren."]),
        ("a part", ["a part of it"], ["far apart"]),
        ("Zurich", ["I miss Zürich"], ["I miss Bern"]),
        ("schon", ["schon da"], ["sehr schön"]),
    ],
)
def test_a_text_goes_however_it_was_written(tmp_path, typed, going, staying):
    dataset = dataset_with(tmp_path, [f"Ada: {text}" for text in going + staying])
    forget("--text", typed)
    assert visible(dataset) == staying


def test_an_edited_note_brings_back_neither_the_paragraph_nor_its_title(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: hi"])
    note = tmp_path / "vault" / "Zephyrin Vale in Porto.md"
    note.parent.mkdir()
    note.write_text("---\ntags: [zephyrin-vale]\n---\nI love the sea.\n\n- tea\n- Zephyrin Vale likes coffee\n")
    ingest(note.parent)
    forget("--text", "Zephyrin Vale")
    forget("--text", "Porto")
    note.write_text(note.read_text() + "- cocoa\n\nI slept.")
    assert ingest(note.parent).json["superseded"] == 1
    assert sorted(visible(dataset)) == ["I love the sea.\n\nI slept.", "hi"]
    assert files_holding(dataset.path, "Zephyrin") == files_holding(dataset.path, "Porto") == []


def test_a_longer_export_does_not_bring_back_the_name_in_its_title(tmp_path):
    dataset = dataset_with(tmp_path)
    lines, export = ["Zephyrin Vale: coming?", "Ada: soon"], tmp_path / "WhatsApp Chat with Zephyrin Vale.txt"
    ingest(whatsapp(export, lines, "2025-01-20T10:00"))
    forget("--person", "Zephyrin Vale")
    assert ingest(whatsapp(export, [*lines, "Ada: here now"], "2025-01-20T10:00")).json["messages"] == 1
    assert files_holding(dataset.path, "Zephyrin") == []


@pytest.mark.parametrize(
    "command",
    [("forget", "--conversation", "Quillon Clinic"), ("source", "remove", "whatsapp-chat-with-quillon-clinic")],
)
def test_a_chat_that_goes_whole_takes_its_label_out_of_the_histories(tmp_path, command):
    dataset = dataset_with(tmp_path)
    lines = ["Quillon Clinic: how are you?", "Ada: I believe that rest matters more than any medicine."]
    ingest(whatsapp(tmp_path / "WhatsApp Chat with Quillon Clinic.txt", lines, "2025-01-20T10:00"))
    likeness("export")
    likeness(*command, "--yes")
    assert files_holding(dataset.path, "quillon") == []
    likeness("doctor")


def test_a_masked_phrase_stays_out_of_an_export_as_a_tag_too(tmp_path):
    dataset = dataset_with(tmp_path)
    (note := tmp_path / "project_heron.md").write_text("---\ntags: [project-heron]\n---\nI love the sea.")
    ingest(note)
    likeness("pii", "rule", "--word", "Project Heron", "--yes")
    likeness("export")
    assert files_holding(dataset.exports, "heron") == []


@pytest.mark.parametrize("word", ["markdown", "title"])
def test_a_word_that_the_stored_format_uses_leaves_the_notes_as_they_were(tmp_path, word):
    dataset = dataset_with(tmp_path, [f"Ada: what a {word}", "Ada: bye"])
    (note := tmp_path / "diary.md").write_text("I love the sea.")
    ingest(note)
    before = (stored := next(dataset.sources.glob("diary*"))).read_bytes()
    assert f"sources/{stored.name}" in forget("--text", word, code=1)["left_in"]
    assert (visible(dataset), stored.read_bytes()) == (["I love the sea.", "bye"], before)


def test_the_tag_of_a_withdrawn_export_is_blotted(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, BROTHER])
    likeness("export", "--version", "for-zephyrin")
    forget("--text", "Zephyrin")
    assert files_holding(dataset.path, "Zephyrin") == []
    likeness("doctor")


def test_removing_a_source_says_that_its_update_goes_too(tmp_path):
    dataset_with(tmp_path, name="first.txt")
    ingest(whatsapp(tmp_path / "longer.txt", [*LIFE, BROTHER]))
    assert "its first import and 1 update" in likeness("source", "remove", "first", "--dry-run").out
