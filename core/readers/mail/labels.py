"""Gmail's labels, which Takeout writes in the account's language."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Literal

Box = Literal["inbox", "sent", "draft", "spam", "bin"]
BOXES: tuple[Box, ...] = ("inbox", "sent", "draft", "spam", "bin")
ENGLISH = "Inbox | Sent, Sent Mail | Draft, Drafts | Spam | Trash, Bin"
TRANSLATED = """\
Posteingang | Gesendet | Entwürfe, Entwurf | | Papierkorb
Boîte de réception | Envoyé, Envoyés, Messages envoyés | Brouillon, Brouillons | Pourriel, Pourriels | Corbeille
Recibidos | Enviados, Enviado | Borradores, Borrador | | Papelera
Safata d'entrada | Enviats, Enviat | Esborranys, Esborrany | Correu brossa | Paperera
Caixa de entrada | Enviados, Enviado, Enviadas, Correio enviado | Rascunhos, Rascunho | | Lixeira, Lixo, Caixote do lixo
Posta in arrivo | Inviati, Inviata, Inviato, Posta inviata | Bozze, Bozza | | Cestino
Postvak IN | Verzonden, Verzonden berichten | Concepten, Concept | | Prullenbak
Inkorgen, Inkorg | Skickat, Skickade | Utkast | Skräppost | Papperskorgen, Papperskorg
Innboks | Sendt, Sendt e-post | Utkast | Søppelpost | Papirkurv
Indbakke | Sendt, Sendte mails | Kladder, Kladde | | Papirkurv
Postilaatikko | Lähetetyt, Lähetetty, Lähetetyt viestit | Luonnokset, Luonnos | Roskaposti | Roskakori
Odebrane | Wysłane | Wersje robocze, Wersja robocza | | Kosz
Doručená pošta, Doručené | Odesláno, Odeslané, Odeslaná pošta | Koncepty, Koncept | | Koš
Doručená pošta, Doručené | Odoslané, Odoslaná pošta | Koncepty, Koncept | | Kôš
Beérkező levelek | Elküldött levelek, Elküldött, Elküldve | Piszkozatok, Piszkozat | | Kuka
Mesaje primite | Trimise, Mesaje trimise | Mesaje nefinalizate, Ciorne | | Coș de gunoi
Pristigla pošta | Poslano, Poslana pošta | Skice, Skica | Neželjena pošta | Otpad
Gelen Kutusu | Gönderilmiş Postalar, Gönderilenler, Gönderildi | Taslaklar, Taslak | | Çöp Kutusu
Εισερχόμενα | Απεσταλμένα | Πρόχειρα, Πρόχειρο | Ανεπιθύμητα | Κάδος απορριμμάτων
Входящие | Отправленные | Черновики, Черновик | Спам | Корзина
Вхідні | Надіслані, Надіслано | Чернетки, Чернетка | Спам | Кошик
Входяща поща | Изпратени, Изпратена поща | Чернови, Чернова | Спам | Кошче
דואר נכנס | נשלח, דואר יוצא | טיוטות, טיוטה | ספאם | אשפה
البريد الوارد | البريد المرسل, المرسلة, تم الإرسال | المسودات, مسودات | الرسائل غير المرغوب فيها | المهملات
Kotak Masuk | Terkirim, Email Terkirim | Draf | | Sampah
Hộp thư đến | Đã gửi, Thư đã gửi | Thư nháp | Thư rác | Thùng rác
กล่องจดหมาย | ส่งแล้ว | ร่างจดหมาย | จดหมายขยะ, สแปม | ถังขยะ
收件箱 | 已发送, 已发邮件 | 草稿 | 垃圾邮件 | 已删除邮件, 回收站
收件匣 | 寄件備份, 已傳送 | 草稿 | 垃圾郵件 | 垃圾桶
受信トレイ | 送信済み, 送信済みメール | 下書き | 迷惑メール | ゴミ箱
받은편지함 | 보낸편지함 | 임시보관함 | 스팸함, 스팸 | 휴지통
"""
"""A row for each language, in the order of `BOXES`. The English names hold in all of them."""


def labels_in(field: str) -> set[str]:
    """A label with a comma is in quotes, and IMAP tools put backslashes before Gmail's own."""
    listed = next(csv.reader([field[:10_000].replace("\0", "")], skipinitialspace=True), [])
    return {_key(label.strip(' "\\')) for label in listed} - {""}


def boxes_of(counts: Counter[str]) -> dict[str, Box]:
    """The meaning of an account's labels, given how many mails have each.

    Only the language that fits best counts, since one person's own label is another's "Drafts". A language
    needs its inbox or its sent mail, unless the file has neither in any, as when one label was exported.
    """
    english, languages = _boxes(ENGLISH), [_boxes(row) for row in TRANSLATED.splitlines()]

    def fit(names: dict[str, Box], boxes: Iterable[Box]) -> int:
        return sum(counts[name] for name, box in names.items() if box in boxes)

    best = max(languages, key=lambda names: (fit(names, BOXES[:2]), fit(names, BOXES)))
    is_english = fit(english, BOXES[:2]) and not fit(best, BOXES[:2])
    return english if is_english else english | best


def _boxes(row: str) -> dict[str, Box]:
    columns = zip(BOXES, row.split("|"), strict=True)
    return {_key(name): box for box, names in columns for name in names.split(",") if name.strip()}


def _key(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold().replace("’", "'")
