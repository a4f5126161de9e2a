import base64
from pathlib import Path

import pytest

from support.reading import preview, read, said, save

CASES = (Path(__file__).parents[2] / "benchmarks/data/mail-tuning.txt").read_text(encoding="utf-8")
IDA, BEN = "Ida Marsh <ida@example.org>", "Ben Roy <ben@example.net>"


def mail(body, sender=IDA, minute=0, **headers):
    fields = {"From": sender, "To": BEN, "Date": f"Fri, 15 Mar 2024 12:{minute:02}:00 +0000", **headers}
    head = "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in fields.items())
    return f"From x Fri Mar 15 12:00:00 2024\n{head}\n{body}\n\n"


def labelled(labels, body, sender=IDA, **headers):
    encoded = base64.b64encode(labels.encode()).decode()
    return mail(body, sender, X_Gmail_Labels=f"=?UTF-8?B?{encoded}?=", **headers)


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_the_persona_gets_their_own_lines_and_no_others_in_every_language(tmp_path, newline, encoding):
    mails, expected = [], []
    for minute, case in enumerate(CASES.replace("~", "\u00a0").split("\n= ")[1:]):
        head, *lines = case.split("\n")
        mails.append(mail("\n".join(line[1:] for line in lines), minute=minute, Subject=head.split(" | ")[1]))
        expected += filter(None, [[line[1:] for line in lines if line.startswith("+")]])
    got = read(save(tmp_path, {"mail.mbox": "".join(mails).replace("\n", newline).encode(encoding)}), "Ida")
    assert [list(filter(None, own.content.split("\n"))) for own in got if own.role == "assistant"] == expected
    assert [own.content for own in got if own.role == "user"] == ["Allego la fattura di marzo."]


def test_a_forward_in_an_unknown_language_is_someone_elses_words(tmp_path):
    header = "Saatja: Kai Lund <kai@example.com>\nKuupäev: 14. märts 2024 09:00\nTeema: Saar"
    bodies = [
        f"-------- Edastatud kiri --------\n{header}\n\nPraam läheb.",
        "Edastatud sõnumi algus:\n\n> " + f"{header}\n\nPraam ei lähe.".replace("\n", "\n> "),
    ]
    path = save(tmp_path, {"mail.mbox": "".join(mail(body, Subject="Fwd: Saar") for body in bodies)})
    assert said(path, "Ida") == ["Praam läheb.", "Praam ei lähe."]


@pytest.mark.parametrize(
    ("sender", "subject", "is_own"), [("Kraków", "urlop", True), ("Kai", "Plan", False), ("Ben Roy", "urlop", False)]
)
def test_lines_with_a_headers_labels_and_nothing_of_this_mail_are_the_senders(tmp_path, sender, subject, is_own):
    body = f"Tak.\n\nOd: {sender}\nData: 12.03.2024\nTemat: {subject}\n\nDo jutra."
    path = save(tmp_path, {"mail.mbox": mail(body, Subject="Re: Plan")})
    assert said(path, "Ida") == [f"*{body}" if is_own else "*Tak."]


def test_a_thread_has_one_title_whatever_the_language_of_its_prefixes(tmp_path):
    path = save(tmp_path, {"mail.mbox": mail("Tak.", Subject="Odp: 回复：Plan: rower")})
    assert [chat.title for chat in preview(path).conversations] == ["Plan: rower"]


@pytest.mark.parametrize(
    ("inbox", "sent", "draft", "spam", "deleted"),
    [
        ("Inbox", '"Boats, old",Sent', "Drafts", "Spam", "Trash,Opened"),
        ("Boîte de réception", "Archivés,Envoye\u0301", "Brouillon", "Spam", "Corbeille"),
        ("Safata d'entrada", "Enviats", "Esborranys", "Correu brossa", "Paperera"),
        ("Входящие,Важные", "Отправленные", "Черновики", "Спам", "Корзина"),
        ("受信トレイ", "送信済み", "下書き", "迷惑メール", "ゴミ箱"),
    ],
)
def test_gmails_labels_are_read_in_the_accounts_language(tmp_path, inbox, sent, draft, spam, deleted):
    mails = [labelled(inbox, "theirs", BEN), labelled(sent, "mine"), labelled(draft, "unsent")]
    path = save(tmp_path, {"all.mbox": "".join([*mails, labelled(spam, "buy", BEN), labelled(deleted, "gone", BEN)])})
    assert said(path) == ["theirs", "*mine"]
    assert preview(path).skipped == {"spam or draft": 2, "mail in the bin": 1}


def test_an_own_label_is_not_another_languages_drafts(tmp_path):
    mails = [labelled("Inbox,Concept", "a sketch", BEN), labelled("Sent,Kosz", "mine")]
    assert said(save(tmp_path, {"all.mbox": "".join(mails)})) == ["a sketch", "*mine"]


def test_labels_in_an_unknown_language_give_the_owner_by_delivery_and_a_warning(tmp_path):
    mails = [
        labelled("Sarrera-ontzia", "theirs", BEN, Delivered_To="ida@example.org"),
        labelled("Bidalitakoak", "mine"),
    ]
    path = save(tmp_path, {"all.mbox": "".join(mails)})
    assert said(path) == ["theirs", "*mine"]
    assert "drafts, spam and the bin are read" in preview(path).warnings[0]


def test_a_draft_of_a_mail_program_is_left_out(tmp_path):
    mails = [mail("sent"), mail("unsent", X_Mozilla_Draft_Info="internal/draft"), mail("nor this", X_Unsent="1")]
    assert said(save(tmp_path, {"mail.mbox": "".join(mails)}), "Ida") == ["*sent"]
