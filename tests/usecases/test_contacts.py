import shutil

import pytest
from conftest import move_home

from likeness.core.base.library import open_dataset
from likeness.core.privacy.handles import handle_of
from support.command import likeness
from support.journeys import files_holding, ingest, whatsapp

CHAT = (
    "Ada: Who rows tomorrow?",
    "+44 7700 900123: I do, at six",
    "+44 20 7946 0000: The landline says hello",
    "+44 7700 900555: A namesake here",
    "Kai Lund: Not me",
    "Ada: Then I will bring the oars for Quilly.",
)
SENDERS = ("Ada <ada@example.org>", "quill@example.net", "Judith Marsh <judith@example.com>", "Shop <shop@example.com>")
CARDS = (
    ("Quillon Roy", "NICKNAME:Quilly", "TEL:07700 900123", "TEL:020 7946 0000", "EMAIL:Quill@example.net"),
    ("Ann Roy", "TEL:+442079460000"),
    ("Mum", "EMAIL:judith@example.com", "NOTE:likes marzipan"),
    ("Kai Lund", "NICKNAME:Skipper", "TEL:+46 70 123 45 67"),
    ("Ada", "TEL:07700900555", "EMAIL:ada@example.org"),
    ("Odile Unseen 07700 900888", "TEL:07700900777"),
)
NAMES = ["Ada", "Ada (2)", "Judith Marsh", "Kai Lund", "Quillon Roy", "Shop", "[PHONE_2]"]


def book(path, cards=CARDS):
    path.write_text("".join("\n".join(["BEGIN:VCARD", f"FN:{name}", *rest, "END:VCARD\n"]) for name, *rest in cards))
    return path


def mbox(path, senders=SENDERS):
    head = "From x Thu Mar 14 12:00:00 2024\nDate: Thu, 14 Mar 2024 13:00:00 +0000\n"
    path.write_text("".join(f"{head}From: {sender}\n\nMail number {n}.\n\n" for n, sender in enumerate(senders)))
    return path


def take(path):
    return ingest(path, read=False).json


def people():
    from likeness.core.usecases.people import list_people

    return {person.name: person.as_record() for person in list_people(open_dataset("ada")).everyone}


@pytest.fixture(scope="module")
def without_a_book(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = move_home(patch, tmp_path_factory.mktemp("contacts"))
        likeness("init", "--slug", "ada", "--name", "Ada")
        take(whatsapp(folder / "chat.txt", CHAT))
        take(mbox(folder / "mail.mbox"))
        return open_dataset("ada").path


@pytest.fixture
def dataset(without_a_book):
    likeness("init", "--slug", "ada", "--name", "Ada")
    shutil.rmtree(path := open_dataset("ada").path)
    shutil.copytree(without_a_book, path)
    return open_dataset("ada")


@pytest.fixture
def named(dataset, tmp_path):
    take(book(tmp_path / "contacts.vcf"))
    return dataset


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("\u202a+44 7700 900123\u202c", "07700 900123", True),
        ("+44 (0)7700 900123", "0044-7700-900123", True),
        ("+1 202‑555‑0143", "(202) 555-0143 ext. 7", True),
        ("+12025550143", "1 202 555 0143", True),
        ("+7 916 123-45-67", "8 (916) 123 45 67", True),
        ("+39 06 1234 5678", "06 1234 5678", True),
        ("+52 1 55 1234 5678", "+52 55 1234 5678", True),
        ("+20 100 123 4567", "٠١٠٠١٢٣٤٥٦٧", True),
        ("Ben@Example.net", "ben@example.net", True),
        ("+31 6 12345678", "+33 6 12 34 56 78", False),
        ("+44 7700 900123", "900123", False),
    ],
)
def test_a_number_is_the_same_in_any_layout(without_a_book, one, other, is_same):
    from likeness.core.base.dataset import Dataset

    first, second = (handle_of(Dataset(without_a_book), text) for text in (one, other))
    assert first.is_same(second) == second.is_same(first) == is_same


def test_cards_name_speakers_across_sources_and_change_no_message(dataset, tmp_path):
    stored = {path: path.read_bytes() for path in dataset.sources.glob("*.jsonl")}
    assert people()["Shop"]["contacts"] == [{"kind": "email", "value": "[EMAIL]"}]
    report = take(book(tmp_path / "contacts.vcf"))
    assert (report["messages"], report["contacts"], report["named_speakers"]) == (0, 6, 3)
    assert {path: path.read_bytes() for path in dataset.sources.glob("*.jsonl")} == stored
    everyone = people()
    assert sorted(everyone) == NAMES
    assert everyone["Ada"]["speakers"] == ["Ada"]
    assert everyone["Quillon Roy"]["sources"].keys() == {"whatsapp-2024", "mail"}
    others = [everyone[name]["other_names"] for name in ("Quillon Roy", "Judith Marsh", "Kai Lund")]
    assert others == [["Quilly"], ["Mum"], ["Skipper"]]
    assert everyone["Kai Lund"]["contacts"] == [{"kind": "phone", "value": "[PHONE]"}]
    for private in ("900777", "900888", "701234567", "70 123", "judith@", "marzipan"):
        assert files_holding(dataset.path, private) == []
    assert all("contacts.json" in name for name in files_holding(dataset.path, "Odile"))


def test_the_address_book_may_come_first(tmp_path):
    likeness("init", "--slug", "ada", "--name", "Ada")
    assert take(book(tmp_path / "contacts.vcf"))["named_speakers"] == 0
    whatsapp(tmp_path / "both" / "chat.txt", CHAT)
    assert take(mbox(tmp_path / "both" / "mail.mbox").parent)["named_speakers"] == 3
    assert sorted(people()) == NAMES


def test_a_short_local_number_is_masked_as_a_speaker_in_a_title_and_on_a_card(dataset, tmp_path):
    texts = (
        '<sms address="20394857" date="1710000000000" type="1" body="Hej"/>'
        '<mms address="5550143~20394857" date="1710000060000" msg_box="2">'
        '<parts><part ct="text/plain" text="Hej to both"/></parts></mms>'
    )
    (tmp_path / "sms.xml").write_text(f"<smses>{texts}</smses>")
    take(tmp_path / "sms.xml")
    take(book(tmp_path / "contacts.vcf", [("Mette 20394857", "TEL:+45 20 39 48 57")]))
    assert people()["Mette"]["contacts"] == [{"kind": "phone", "value": "[PHONE_5]"}]
    for number in ("20394857", "5550143"):
        assert all("sms-" in name and name.endswith(".jsonl") for name in files_holding(dataset.path, number))


def test_names_survive_a_reindex_and_are_found_by_search(named):
    from likeness.core.base.progress import finish
    from likeness.core.graph.aliases import speaker_aliases
    from likeness.core.privacy.catalog import Catalog
    from likeness.core.usecases.stores import rebuild_stores

    finish(rebuild_stores(named))
    with Catalog(named) as catalog:
        assert "Quillon Roy" in speaker_aliases(catalog)["[PHONE_1]"]


def test_a_later_export_renames_and_another_book_that_disagrees_names_nobody(named, tmp_path):
    take(book(tmp_path / "later.vcf", [("Quillon Sand", *CARDS[0][1:]), *CARDS[1:]]))
    assert people()["Quillon Sand"]["messages"] == 2
    assert take(book(tmp_path / "other.vcf", [("Plumber", "TEL:+447700900123")]))["address_book"] == "address-book-2"
    assert people().keys() >= {"[PHONE_1]", "Quillon Sand"}


def test_an_address_that_a_family_shares_names_only_the_one_on_the_card(dataset, tmp_path):
    take(mbox(tmp_path / "family.mbox", ["Ada <ada@example.org>", "Ann <roys@example.net>", "Tom <roys@example.net>"]))
    take(book(tmp_path / "contacts.vcf", [("Ann Roy", "EMAIL:roys@example.net")]))
    assert [people()[name]["speakers"] for name in ("Ann Roy", "Tom")] == [["Ann"], ["Tom"]]


def test_a_card_undoes_no_decision_and_makes_nobody_the_persona(dataset, tmp_path):
    from likeness.core.usecases.graph_corrections import merge_entities, rename_entity, split_entity

    rename_entity(dataset, "Ada", "Captain Marsh")
    merge_entities(dataset, "[PHONE_3]", "Kai Lund")
    cards = [
        ("Captain Marsh", "TEL:07700900123"),
        ("Shop", "TEL:07700900555"),
        ("Shop", "TEL:07700900555", "TEL:02079460000"),
    ]
    take(book(tmp_path / "contacts.vcf", cards))
    speakers = {name: person["speakers"] for name, person in people().items()}
    assert (speakers["Captain Marsh"], speakers["Captain Marsh (2)"]) == (["Ada"], ["[PHONE_1]"])
    assert (speakers["Kai Lund"], speakers["Shop"]) == (["Kai Lund", "[PHONE_3]"], ["Shop", "[PHONE_2]"])
    split_entity(dataset, "Shop", "[PHONE_2]")
    assert people()["Shop"]["speakers"] == ["Shop"]


def test_a_contact_gets_a_pseudonym(named):
    from likeness.core.export.pseudonyms import load_pseudonyms
    from likeness.core.privacy.catalog import Catalog

    with Catalog(named) as catalog:
        pseudonyms = load_pseudonyms(catalog)
        records = {own.content[:6]: pseudonyms.record(own) for own in catalog.messages()}
    assert "quill" not in str(records).lower()
    assert records["Then I"]["content"].endswith(f" {records['I do, ']['speaker'].split()[0]}.")


def test_a_forgotten_person_leaves_no_card_and_does_not_come_back(named, tmp_path):
    report = likeness("forget", "--person", "Quillon Roy", "--yes", "--json").json
    assert (report["messages"], report["contacts"], files_holding(named.path, "Quill")) == (3, 1, [])
    assert take(tmp_path / "contacts.vcf")["forgotten"] == 1
    assert files_holding(named.path, "Quill") == []
    assert "[PHONE_2]" in people()  # The landline was his too, so it is not Ann's now.


def test_a_number_that_only_a_card_holds_can_be_forgotten(named, tmp_path):
    likeness("forget", "--text", "+44 7700 900777", "--yes")
    take(tmp_path / "contacts.vcf")
    assert files_holding(named.path, "Odile") == []


def test_an_address_book_and_a_sources_addresses_can_be_removed(named, tmp_path):
    from likeness.core.privacy.address_books import load_contacts

    (listed,) = likeness("source", "list", "--json").json["address_books"]
    assert (listed["contacts"], listed["speakers"]) == (6, 3)
    (named.wiki / "boats.md").write_text("Quillon Roy rows. It is Quillon’s boat.\n", encoding="utf-8")
    likeness("source", "remove", listed["label"], "--yes")
    assert files_holding(named.path, "Quillon") == files_holding(named.path, "Odile") == []
    assert take(tmp_path / "contacts.vcf")["named_speakers"] == 3
    assert load_contacts(named).senders
    likeness("source", "remove", "mail", "--yes")
    assert load_contacts(named).senders == []
