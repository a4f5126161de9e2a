import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from likeness.core.base.library import library_path, open_dataset
from likeness.core.base.progress import finish
from likeness.core.privacy.choices import for_value
from likeness.core.privacy.decisions import load_decisions, save_decisions
from likeness.core.usecases.deciding import apply_decisions
from support.command import likeness
from support.crashes import Killed, dying_at
from support.journeys import LIFE, dataset_with, files_holding, ingest, visible, whatsapp
from support.model_server import ModelServer
from support.strong_model import StrongModel, fact

CARD, EMAIL, PASSWORD, PHONE = "4111 1111 1111 1111", "ines.q@example.org", "amber-Heron-42", "+44 7700 900123"
SECRETS = {
    CARD: f"Ada: I work at the library on Fridays now, and my card is {CARD} if you book the trip.",
    EMAIL: f"Ada: My brother Tomas lives in Cork and loves letters, so write to {EMAIL} soon.",
    PASSWORD: f"Ada: I always say that guests come first, so the wifi password is {PASSWORD} for everyone.",
    PHONE: f"Ada: I believe in keeping in touch with old friends, so call me on {PHONE} any time.",
}


def flags(*options):
    return likeness("pii", "list", "--json", *options).json["flags"]


def test_pending_text_is_masked_and_only_the_sources_hold_it(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, *SECRETS.values()])
    likeness("export")
    assert "my card is [CREDIT_CARD] if" in visible(dataset)[-4]
    assert {flag["text"]: flag["state"] for flag in flags()} == dict.fromkeys(SECRETS, "pending")
    assert [name for secret in SECRETS for name in files_holding(dataset.path, secret, but="sources/")] == []


@pytest.mark.parametrize(
    ("decision", "seen"),
    [("keep", ["hi", f"mail {EMAIL} now"]), ("redact", ["hi", "mail [EMAIL] now"]), ("drop", ["hi"])],
)
def test_each_decision_applies_and_can_be_taken_back(tmp_path, decision, seen):
    dataset = dataset_with(tmp_path, ["Ada: hi", f"Ada: mail {EMAIL} now"])
    assert likeness("pii", "decide", decision, flags()[0]["id"], "--json").json["pending_flags"] == 0
    assert visible(dataset) == seen
    likeness("pii", "decide", "pending", EMAIL)
    assert visible(dataset) == ["hi", "mail [EMAIL] now"]
    assert not files_holding(dataset.path, EMAIL, but="sources/")


def test_a_drop_takes_only_the_paragraph_of_a_document(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: hi"])
    (tmp_path / "note.md").write_text(f"First part.\n\nMail {EMAIL} today.\nSame paragraph.\n\nLast part.")
    ingest(tmp_path / "note.md")
    likeness("pii", "decide", "drop", EMAIL)
    assert "First part.\n\nLast part." in visible(dataset)


def test_identical_values_are_one_row_and_can_be_decided_one_by_one(tmp_path):
    dataset = dataset_with(tmp_path, [f"Ada: call {PHONE}", f"Ada: or ring {PHONE.replace(' ', '')}"])
    assert [flag["count"] for flag in flags()] == [2]
    likeness("pii", "decide", "keep", flags("--each")[0]["id"])
    assert visible(dataset) == [f"call {PHONE}", "or ring [PHONE]"]
    assert flags()[0]["state"] == "mixed"
    assert len(flags("--each", "--state", "pending")) == 1


def test_decisions_are_rules_for_later_imports(tmp_path):
    dataset = dataset_with(tmp_path, [f"Ada: mail {EMAIL}", f"Ada: call {PHONE}"])
    likeness("pii", "decide", "keep", EMAIL)
    likeness("pii", "decide", "drop", "--kind", "phone")
    later = [f"Ada: again {EMAIL}", "Ada: or other@example.org", "Ada: new number +44 7700 900999"]
    ingest(whatsapp(tmp_path / "later.txt", later, "2025-01-20T10:00"))
    assert visible(dataset) == [f"mail {EMAIL}", f"again {EMAIL}", "or [EMAIL]"]


def test_a_distinctive_value_is_flagged_wherever_it_recurs_but_a_short_one_is_not(tmp_path):
    lines = [
        f"Ada: try {PASSWORD} first",
        "Ada: see you in 2024",
        f"Ada: the password is {PASSWORD}",
        "Ada: my PIN is 2024",
    ]
    dataset = dataset_with(tmp_path, lines)
    assert visible(dataset) == [
        "try [PASSWORD] first",
        "see you in 2024",
        "the password is [PASSWORD]",
        "my PIN is [PASSWORD]",
    ]
    assert not files_holding(dataset.path, PASSWORD, but="sources/")


def test_a_later_import_can_give_away_an_earlier_value(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, f"Ada: I love using {PASSWORD} for everything I own."])
    likeness("export")
    report = ingest(whatsapp(tmp_path / "later.txt", [f"Ada: my password is {PASSWORD}"], "2025-01-20T10:00")).json
    assert report["exposed_exports"] == ["v1"]
    assert likeness("stats", "--json").json["next_step"]["name"] == "withdraw"
    likeness("export", "withdraw", "v1", "--yes")
    assert not files_holding(dataset.path, PASSWORD, but="sources/")


def test_a_reply_is_a_secret_even_if_its_question_came_in_an_earlier_export(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: hi", "Ben: what's the wifi password?"])
    ingest(whatsapp(tmp_path / "chat.txt", ["Ada: hi", "Ben: what's the wifi password?", f"Ada: {PASSWORD}"]))
    assert visible(dataset)[-1] == "[PASSWORD]"


def test_speakers_titles_and_file_names_pass_the_gate(tmp_path):
    other = "+44 7700 900456"
    lines = [*LIFE, f"{PHONE}: hello from one", f"{other}: hello from two", f"{PHONE}: one again"]
    dataset = dataset_with(tmp_path, lines, name=f"WhatsApp Chat with {PHONE}.txt")
    likeness("export")
    raw = [json.loads(line) for path in dataset.exports.glob("v1/raw/*") for line in path.read_bytes().splitlines()]
    assert [message["speaker"] for message in raw[-3:]] == ["[PHONE_1]", "[PHONE_2]", "[PHONE_1]"]
    assert not files_holding(dataset.path, "900123", but="sources/")
    likeness("pii", "decide", "drop", other, "--yes")
    assert "hello from two" not in visible(dataset)
    assert "one again" in visible(dataset)


def test_metadata_passes_the_gate(tmp_path):
    dataset = dataset_with(tmp_path)
    row = {"role": "assistant", "content": "hello there", "contact": EMAIL, "password": PASSWORD}
    (tmp_path / "log.jsonl").write_text(json.dumps(row) + "\n")
    (tmp_path / "note.md").write_text(f"---\ntitle: Call {PHONE}\ntags: [{EMAIL}]\n---\nA plain note.")
    ingest(tmp_path / "log.jsonl")
    ingest(tmp_path / "note.md")
    likeness("export")
    assert [name for s in (EMAIL, PASSWORD, "900123") for name in files_holding(dataset.path, s, but="sources/")] == []


def test_masking_what_was_visible_asks_first_and_then_scrubs_everything(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, SECRETS[EMAIL]])
    likeness("pii", "decide", "keep", EMAIL)
    likeness("export")
    assert files_holding(dataset.exports, EMAIL)
    assert files_holding(dataset.graph / "facts", EMAIL)
    refused = likeness("pii", "decide", "redact", EMAIL, code=1)
    assert "v1" in refused.err
    assert "--yes" in refused.err
    assert flags()[0]["state"] == "keep"
    assert likeness("pii", "decide", "redact", EMAIL, "--yes", "--json").json["exports"] == ["v1"]
    assert not files_holding(dataset.path, EMAIL, but="sources/")
    assert dataset.manifest().export_history[0].withdrawn
    likeness("doctor")


def test_own_words_patterns_and_marks(tmp_path):
    dataset = dataset_with(
        tmp_path, ["Ada: Project Kestrel is late", "Ada: ticket AB-1234 and kestrels", "Ada: I resent Ben"]
    )
    likeness("pii", "rule", "--word", "kestrel", "--pattern", r"AB-\d+")
    message = json.loads(next(dataset.sources.glob("*.jsonl")).read_bytes().splitlines()[-1])
    likeness("pii", "flag", message["id"][:8], "--text", "resent")
    assert visible(dataset) == ["Project [PRIVATE] is late", "ticket [PRIVATE] and kestrels", "I [PRIVATE] Ben"]
    assert not files_holding(dataset.path, "resent Ben", but="sources/")
    likeness("pii", "rule", "--remove", "Kestrel")
    likeness("reindex", "--no-embed")
    assert visible(dataset) == ["Project Kestrel is late", "ticket [PRIVATE] and kestrels", "I [PRIVATE] Ben"]
    assert "regular expression" in likeness("pii", "rule", "--pattern", "(", code=1).err


def test_whatever_is_decided_no_masked_value_gets_out(tmp_path, monkeypatch):
    original = dataset_with(tmp_path, [*LIFE, *SECRETS.values()], slug="original")
    decision = st.tuples(st.sampled_from(["keep", "keep", "redact", "drop", "pending"]), st.sampled_from(list(SECRETS)))

    @settings(max_examples=8, phases=[Phase.generate])  # Shrinking would take minutes.
    @given(st.lists(decision | st.sampled_from(["build", "export"]), min_size=4, max_size=9))
    def run(steps):
        slug = Path(tempfile.mkdtemp(dir=library_path())).name
        shutil.copytree(original.path, library_path() / slug, dirs_exist_ok=True)
        kept = set()
        for step in [("keep", EMAIL), "build", *steps]:
            if isinstance(step, str):
                likeness(*(["wiki", "build"] if step == "build" else ["export"]), "--slug", slug)
            else:
                likeness("pii", "decide", *step, "--slug", slug, "--yes")
                kept = kept | {step[1]} if step[0] == "keep" else kept - {step[1]}
        found = likeness("search", "card, e-mail, wifi password or phone", "--slug", slug, "--limit", 50, "--json").out
        with ModelServer() as server, monkeypatch.context() as patch:
            server.use(patch, model_size="large")
            server.respond = StrongModel([fact("bookbinder", "Ada is a bookbinder.", "work")])
            for command in (["wiki", "build"], ["export"]):
                likeness(*command, "--slug", slug, "--yes")
        prompts = server.sent
        assert "bookbinder" in prompts
        for secret in SECRETS:
            assert (secret in found) == (secret in kept)
            if secret not in kept:
                assert secret not in prompts
                assert files_holding(open_dataset(slug).path, secret, but="sources/") == []

    run()


def exported_with_the_email(folder):
    dataset = dataset_with(folder, [LIFE[1], SECRETS[EMAIL]])
    likeness("pii", "decide", "keep", EMAIL)
    likeness("export")
    return dataset


def test_a_consented_withdrawal_survives_a_kill_at_any_step(tmp_path):
    dataset = exported_with_the_email(tmp_path)
    redacting = for_value(load_decisions(dataset), flags()[0]["id"], "redact")
    saved = shutil.copytree(dataset.path, tmp_path / "saved")
    names = (".forgetting.json", "decisions.json", "erased.json", "dataset.json", "last-update.json")
    for changes in range(40):
        try:
            with dying_at(changes, of=lambda path: path.name in names and ".spare" not in path.parts):
                finish(apply_decisions(dataset, redacting))
            break
        except Killed:
            likeness(*(["reindex", "--no-embed"] if changes % 2 else ["stats"]))
        if flags()[0]["state"] == "redact":
            assert (changes, files_holding(dataset.path, EMAIL, but="sources/")) == (changes, [])
            assert dataset.manifest().export_history[0].withdrawn
        else:
            assert changes < 2, "once the decision is saved, it holds"
            assert (dataset.exports / "v1").exists()
        shutil.rmtree(dataset.path)
        shutil.copytree(saved, dataset.path)
    assert 5 < changes < 39


def test_an_exposed_export_is_offered_again_and_never_copied_out(tmp_path):
    dataset = exported_with_the_email(tmp_path)
    save_decisions(dataset, for_value(load_decisions(dataset), flags()[0]["id"], "redact"))  # With no consent.
    assert "masked since" in likeness("export", "copy", "v1", "--output", tmp_path / "out", code=1).err
    later = whatsapp(tmp_path / "later.txt", [f"Ada: call {PHONE}"], "2025-01-20T10:00")
    assert ingest(later, read=False).json["exposed_exports"] == ["v1"]
    likeness("pii", "decide", "keep", PHONE)
    assert "v1" in likeness("pii", "decide", "redact", EMAIL, code=1).err
    assert (dataset.exports / "v1").exists()
    assert likeness("pii", "decide", "redact", EMAIL, "--yes", "--json").json["exports"] == ["v1"]
    assert not files_holding(dataset.path, EMAIL, but="sources/")


def test_an_export_whose_folder_was_away_is_exposed_when_it_returns(tmp_path):
    dataset = exported_with_the_email(tmp_path)
    shutil.move(dataset.exports / "v1", tmp_path / "away")
    likeness("pii", "decide", "redact", EMAIL)
    shutil.move(tmp_path / "away", dataset.exports / "v1")
    assert "masked since" in likeness("export", "copy", "v1", "--output", tmp_path / "out", code=1).err
