"""Phone numbers and mail addresses as keyed hashes, which can be compared and cannot be read."""

import re
import unicodedata
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.decisions import value_key

MAIL_ADDRESS = re.compile(r"[^\s@<>]+@[^\s@<>]+\.[^\s@<>]+")
NUMBER = re.compile(r"(\(?\+?[\d ()./\-‐-―]{3,30}?) ?(?:(?:[,;pw]|x|ext\.?) ?[\w=,;#*+ -]*)?", re.IGNORECASE)
"""What follows a pause or an extension is not part of the number."""
MOBILE_MARKS = {"521": "52", "549": "54"}
"""WhatsApp writes Mexican and Argentinian mobiles with one more digit than address books do."""
FEWEST_DIGITS = 3


class Handle(BaseModel, frozen=True):
    """`key` is the hash that a flag on it has. `forms` are those of the other ways to dial an international number."""

    kind: Literal["phone", "email"]
    key: str
    forms: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        return self.key, *self.forms

    def is_same(self, other: "Handle") -> bool:
        """Two countries may have one national number."""
        if self.forms and other.forms:
            return self.key == other.key
        return self.key in other.keys or other.key in self.keys


def handle_of(dataset: Dataset, text: str) -> Handle | None:
    """None unless all of the text is a number or an address."""
    text = "".join(c for c in unicodedata.normalize("NFKC", text[:300]) if unicodedata.category(c) != "Cf").strip()
    if MAIL_ADDRESS.fullmatch(text):
        return Handle(kind="email", key=value_key(dataset, "email", text))
    number = found[1] if (found := NUMBER.fullmatch(text)) else ""
    digits = "".join(str(unicodedata.digit(digit)) for digit in re.findall(r"\d", number))
    if len(digits) < FEWEST_DIGITS:
        return None
    forms = _forms(digits.removeprefix("00")) if "+" in number or digits.startswith("00") else []
    key, *others = (value_key(dataset, "phone", form) for form in forms or [digits])
    return Handle(kind="phone", key=key, forms=tuple(others))


def _forms(digits: str) -> list[str]:
    """The digits of an international number, and then those that are dialled for it at home and from America."""
    import phonenumbers

    with suppress(phonenumbers.NumberParseException):
        plain = MOBILE_MARKS.get(digits[:3], digits[:3]) + digits[3:] if len(digits) == 13 else digits
        number = phonenumbers.parse(f"+{plain}")
        local = phonenumbers.national_significant_number(number)
        region = phonenumbers.region_code_for_country_code(number.country_code or 0)
        trunk = phonenumbers.ndd_prefix_for_region(region, True) or ""
        whole = f"{number.country_code}{local}"
        return list(dict.fromkeys([whole, local, trunk + local, digits, f"011{whole}"]))
    return []
