"""What mail programs write, in their users' languages. The rules go by layout first, and these settle the doubts."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words.casefold().split(","))


FROM = _set(
    "From, Von, De, Da, Van, Från, Fra, Od, Nadawca, Mittente, De la, Expeditorul, Lähettäjä, Feladó, Kimden, Gönderen,"
    "Šalje, От, От кого, Отправитель, Від, Від кого, Από, Dari, Từ, מאת, من,"
    "发件人, 寄件者, 寄件人, 差出人, 送信元, 보낸 사람"
)
SENT = _set(
    "Sent, Gesendet, Envoyé, Enviado, Enviado el, Enviada em, Enviada, Inviato, Verzonden, Skickat, Sendt, Wysłano,"
    "Wysłane, Odesláno, Lähetetty, Elküldve, Küldve, Gönderildi, Gönderilme, Отправлено, 发送时间, 寄件日期, 送信日時"
)
DATE = SENT | _set(
    "Date, Datum, Dato, Data, Fecha, Päivämäärä, Päiväys, Dátum, Tarih, Дата, Ημερομηνία, Tanggal,"
    "日期, 时间, 日付, 날짜"
)
SUBJECT = _set(
    "Subject, Betreff, Objet, Sujet, Asunto, Assunto, Oggetto, Onderwerp, Ämne, Emne, Temat, Předmět, Predmet, Aihe,"
    "Tárgy, Konu, Subiect, Subiectul, Тема, Θέμα, Subjek, Chủ đề, נושא, الموضوع, 主题, 主旨, 件名, 제목"
)
REPLY_PREFIXES = _set(
    "Re, Aw, Sv, Vs, Odp, Antw, Res, R, Rif, Vá, Ynt, Отв, Ответ, Απ, 回复, 答复, 回覆, 返信, 답장, 회신"
)
FORWARD_PREFIXES = _set(
    "Fw, Fwd, Wg, Tr, Rv, I, Enc, Pd, Vb, Vl, Doorst, Videresend, İlt, Ilt, Πρθ, 转发, 轉寄, 転送, 전달"
)
FORWARD_OPENINGS = _set(
    "Begin forwarded message, Forwarded message, Anfang der weitergeleiteten Nachricht, Début du message réexpédié,"
    "Début du message transféré, Inicio del mensaje reenviado, Início da mensagem encaminhada,"
    "Início da mensagem reencaminhada, Inizio messaggio inoltrato, Begin doorgestuurd bericht, Vidarebefordrat mejl,"
    "Videresendt melding, Start på videresendt besked, Välitetty viesti alkaa, Początek przekazywanej wiadomości,"
    "Začátek přeposílané zprávy, Začiatok preposlanej správy, Továbbított levél kezdete, İleti başlangıcı,"
    "Начало переадресованного сообщения, 下面是被转发的邮件, 転送されたメッセージ"
)
"""Apple Mail's, before a colon."""
FORWARD_BANNERS = _set(
    "Forwarded message, Weitergeleitete Nachricht, Message transféré, Mensaje reenviado, Mensagem encaminhada,"
    "Messaggio inoltrato, Doorgestuurd bericht"
)
REPLY_BANNERS = _set(
    "Original Message, Ursprüngliche Nachricht, Message d'origine, Mensaje original, Mensagem original,"
    "Messaggio originale, Oorspronkelijk bericht, Oryginalna wiadomość, Wiadomość oryginalna, Исходное сообщение,"
    "原始邮件"
)
"""Between dashes. Any other words there count too, if a header follows."""

WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|geschreven|skrev|kirjoitti|napisała?|pisze"
    r"|napsala?|írta|yazdı|пишет|написала?)\b|写道|寫道"
)
I_WROTE = re.compile(r"\b(?:(?:I|we) wrote|schrieb ich|schreef ik|skrev j[ea]g)\b")

_DEVICE = r"(?:iPhone|iPad|Android|Galaxy|Samsung|Huawei|Xiaomi|BlackBerry|Outlook|Yahoo|Proton)"
SENT_FROM = re.compile(
    r"Sent from my \w+|Get Outlook for \w+|.{0,40}Outlook.{0,30}<https://aka\.ms/\w+>.{0,20}"
    r"|(?:Sent (?:from|with)|Envoyé (?:de|depuis)|Enviado d(?:esde|o|e)|Inviato da|Ver(?:stuurd|zonden) vanaf"
    r"|Skickat från|Sendt fra|Wysłane z|Odesláno z|Lähetetty|Отправлено (?:с|из)|Надіслано з|发自我的|從我的)"
    rf" ?(?:\w+ ){{0,2}}{_DEVICE}[\w'’]*(?: [\w.]+){{0,2}}"
    rf"|(?:Von \S+ |Az |나의 )?{_DEVICE}\S*? ?(?:gesendet|küldve|gönderildi|から送信|에서 보냄)"
)
