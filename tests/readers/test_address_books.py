import pytest

from likeness.core.base.progress import finish
from likeness.core.readers.errors import SkippedData
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Card
from likeness.core.readers.reading import read_export
from support.command import likeness
from support.reading import preview, save, zipped

BOOK = """\
BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4D=C3=BC=6C=6C=65=72;=4A=C3=
=B6=72=67;;;
X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;Jo;1;;;
TEL;CELL;PREF:0171 1234567
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
SkZJRg

AGENT:
BEGIN:VCARD
FN:His Assistant
TEL:0171 7654321
END:VCARD
END:VCARD
BEGIN:VCARD
VERSION:3.0
FN:Zoë Roy\\, J
 r.
NICKNAME:Zo,Zuzu
item1.EMAIL;type=INTERNET;type=pref:zoe@example.net
item1.X-ABLabel:_$!<Other>!$_
NOTE:a stray
line of a note
END:VCARD
begin:vcard
version:4.0
fn:+351 912 345 678
org:Harbour Maps;Sales
tel;value=uri;label="a:b":tel:+351-912-345-678
end:vcard
BEGIN:VCARD
N;CHARSET=SHIFT_JIS;QUOTED-PRINTABLE:=8E=52=93=63;=89=D4
TEL:090-1234-5678
END:VCARD
"""
CARDS = [
    Card("Jörg Müller", ("Jo",), ("0171 1234567",)),
    Card("Zoë Roy, Jr.", ("Zo", "Zuzu"), ("zoe@example.net",)),
    Card("Harbour Maps", (), ("+351-912-345-678",)),
    Card("山田花", (), ("090-1234-5678",)),
]


def cards(path):
    with finish(read_export(path, ReadOptions())) as reading:
        return list(reading.cards)


@pytest.mark.parametrize(
    ("name", "newline", "encoding"),
    [("a.vcf", "\r\n", "utf-8"), ("a.VCF", "\n", "utf-16"), ("a.txt", "\r", "cp1252"), ("a", "\r\n", "utf-8-sig")],
)
def test_cards_of_android_apple_and_version_4_however_they_are_saved(tmp_path, name, newline, encoding):
    assert cards(save(tmp_path, {name: BOOK.replace("\n", newline).encode(encoding)})) == CARDS


def test_spaces_after_a_soft_line_break_change_no_name(tmp_path):
    assert cards(save(tmp_path, {"a.vcf": BOOK.replace("=\n", "=  \n")})) == CARDS


def test_a_cut_or_useless_card_is_counted_and_gives_its_number_to_nobody(tmp_path):
    path = save(tmp_path, {"a.vcf": f"BEGIN:VCARD\nTEL:0171 555\n{BOOK}BEGIN:VCARD\nFN:Nobody\nEND:VCARD\n"})
    assert cards(path) == CARDS
    assert sorted(preview(path).skipped.values()) == [1, 1]


def test_parse_says_what_it_is_and_prints_no_message(tmp_path):
    outcome = likeness("parse", save(tmp_path, {"a.vcf": BOOK}), "--persona-name", "Ida")
    assert (outcome.out, outcome.err.partition(".")[0]) == ("", "An address book of 4 contacts")


def test_a_takeout_of_contacts_has_each_once(tmp_path):
    files = {f"Takeout/Contacts/{group}/{group}.vcf": BOOK for group in ("All Contacts", "My Contacts")}
    files["Takeout/archive_browser.html"] = "<html>" + "<p>Your files</p>" * 500
    assert cards(save(tmp_path, {"takeout.zip": zipped(files)})) == CARDS


def test_contacts_do_not_hide_that_an_archives_data_was_skipped(tmp_path):
    with pytest.raises(SkippedData, match=r"chats\.dat"):
        cards(save(tmp_path, {"backup.zip": zipped({"a.vcf": BOOK, "chats.dat": b"\0\1\2" * 50})}))


def test_a_card_that_was_sent_in_a_chat_is_not_the_address_book(tmp_path):
    chat = "[14/03/2024, 09:00:00] Ida: hello\n[14/03/2024, 09:01:00] Ben: \u200e<attached: 00000002-Zoe.vcf>\n"
    assert cards(save(tmp_path, {"chat.zip": zipped({"_chat.txt": chat, "00000002-Zoe.vcf": BOOK})})) == []
