"""The words for dates in languages other than English."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Calendar:
    """`months` has the twelve in order, with a slash between spellings. The others are words that lead to a date."""

    months: str
    since: str
    before_month: str
    before_year: str


CALENDARS = {
    "de": Calendar(
        "januar/jänner februar märz/maerz april mai juni juli august september oktober november dezember",
        since="seit",
        before_month="im am anfang mitte ende",
        before_year="jahr jahre anfang mitte ende",
    ),
    "es": Calendar(
        "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
        since="desde",
        before_month="en el",
        before_year="en año",
    ),
    "fr": Calendar(
        "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre novembre décembre/decembre",
        since="depuis",
        before_month="en le début fin",
        before_year="en début fin",
    ),
    "it": Calendar(
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        since="da dal",
        before_month="a ad in il",
        before_year="nel",
    ),
    "pt": Calendar(
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        since="desde",
        before_month="em dia",
        before_year="em",
    ),
}
GERMAN_DAYS = {"heute": 0, "heut": 0, "gestern": -1, "vorgestern": -2, "übermorgen": 2}
GERMAN_STEPS = {"vorletzt": -2, "letzt": -1, "vorig": -1, "vergangen": -1, "dies": 0, "nächst": 1, "kommend": 1}
GERMAN_UNITS = {"tag": "day", "woche": "week", "monat": "month", "jahr": "year"}
GERMAN_AMOUNTS = {
    word: number
    for number, spellings in enumerate(
        ["einem/einer/nem/ner", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn"], 1
    )
    for word in spellings.split("/")
}
HAN_MONTHS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
HAN_YEARS = {"一昨年": -2, "去年": -1, "昨年": -1, "今年": 0, "明年": 1, "来年": 1, "再来年": 2}
"""Chinese and Japanese, in years from this one."""
