"""Gmail's Takeout: replies with quotes, and an address book beside them."""

import random
from collections.abc import Callable
from email.utils import formatdate
from pathlib import Path

PEOPLE = 500
PHOTO = "\n ".join(["A" * 72] * 20)
PROSE = "the tide turns at six so we walk the harbour wall and talk about maps bread weather work and café plans"


def write_takeout(folder: Path, messages: int) -> Path:
    """With a card, and its photo, for every ten mails."""
    rng, vocabulary = random.Random(0), PROSE.split()
    with (folder / "All mail.mbox").open("w", encoding="utf-8", newline="\r\n") as file:
        for number in range(messages):
            other = f"Friend {number % PEOPLE} <friend{number % PEOPLE}@example.net>"
            sender, label = ("Ida <ida@example.org>", "Gesendet") if number % 3 else (other, "Posteingang")
            own, quoted = (" ".join(rng.choices(vocabulary, k=rng.randrange(2, 30))) for _ in range(2))
            file.write(
                f"From {number}@xxx Thu Mar 14 12:00:00 +0000 2024\nX-GM-THRID: {number // 20}\n"
                f"X-Gmail-Labels: {label}\n"
                f"From: {sender}\nTo: {other}\nDate: {formatdate(1_400_000_000 + 60 * number)}\nSubject: Re: Plans\n"
                f"Message-ID: <{number}@example.org>\n\n{own}\n\n"
                f"{other} schrieb am 14. März 2024, 09:00:\n> {quoted}\n\n"
            )
    with (folder / "All contacts.vcf").open("w", encoding="utf-8", newline="\r\n") as file:
        for number in range(messages // 10):
            file.write(
                f"BEGIN:VCARD\nVERSION:3.0\nFN:Friend {number}\nEMAIL:friend{number}@example.net\n"
                f"TEL:+44 7{number:09}\nPHOTO;ENCODING=b:{PHOTO}\nEND:VCARD\n"
            )
    return folder


WRITERS: dict[str, Callable[[Path, int], Path]] = {"mbox+vcard": write_takeout}
