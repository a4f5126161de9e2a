"""Chats that name no app, interviews and subtitles."""

import pytest

from likeness.core.readers.errors import UnknownPersona, UnreadableExport
from likeness.core.readers.export import Export
from likeness.core.readers.textchats import unnamed
from support.reading import preview, read, said, save

TURNS = [("Bo Lund", "Are you there?"), ("Ida", "Just in.\nThe bus: late again"), ("Bo Lund", "Good"), ("Ida", "Yes.")]
EXPECTED = ["Are you there?", "*Just in.\nThe bus: late again", "Good", "*Yes."]
DATED = [
    "[14 May 2024 10:0{n}] {name}: {text}",
    "2024-05-14T10:0{n}:00 {name}: {text}",
    "May 14, 2024 at 10:0{n} AM | {name}: {text}",
    "(14.05.2024 10:0{n}:00) {name}: {text}",
    "{name} (5/14/24, 10:0{n} AM): {text}",
    "{name}, [14.05.2024 10:0{n}]\n{text}\n",
    "{name} — 05/14/2024 10:0{n} AM\n{text}",
    "[14 mai 2024 10:0{n}] {name}\n{text}\n",
    "2024-05-14 10:0{n}:00 From {name} to Everyone:\n\t{text}",
    "2024-05-14 10:0{n}:00\t{name}\t{text}",
    "**{name}** (2024-05-14 10:0{n}): {text}\n",
    "2024年5月14日 上午10:0{n} {name}：{text}",
]
UNDATED = [
    "{name}: {text}",
    "**{name}:** {text}\n",
    "**{name}**: {text}\n",
    "{name}:\n{text}\n",
    "[00:0{n}:10] {name}: {text}",
    "{name}  {n}:03\n{text}\n",
    "{name}\n  10:0{n} AM\n{text}",
    "{name} — Today at 10:0{n} AM\n{text}",
    "[{name}] 10:0{n}:00\n{text}\n",
    "10:0{n}:00\t From  {name} : {text}",
    "0:0:{n}.0 --> 0:0:{n}.9\n{name}\n{text}",
]


def written(template, turns=TURNS):
    return "".join(template.format(n=n, name=name, text=text) + "\n" for n, (name, text) in enumerate(turns))


def chat(tmp_path, text, name="talk.txt"):
    return save(tmp_path, {name: text})


@pytest.mark.parametrize("template", DATED + UNDATED)
def test_common_layouts(tmp_path, template):
    path = chat(tmp_path, written(template))
    assert said(path, "Ida") == EXPECTED
    times = [f"2024-05-14T10:0{n}:00" if template in DATED else None for n in range(4)]
    assert [message.timestamp for message in read(path, "Ida")] == times


def test_an_irc_log_takes_its_days_from_their_lines_and_its_notices_are_nobodys(tmp_path):
    text = (
        "--- Log opened Tue May 14 23:50:00 2024\n23:58 <@ida> bo: still up?\n23:59 -!- cy has joined #loom\n"
        "23:59  * bo yawns\n--- Day changed Wed May 15 2024\n00:01 < bo> barely\n"
    )
    messages = read(chat(tmp_path, text, "#loom.log"), "ida")
    assert [(message.timestamp, message.speaker, message.content) for message in messages] == [
        ("2024-05-14T23:58:00", "ida", "bo: still up?"),
        ("2024-05-15T00:01:00", "bo", "barely"),
    ]


def test_a_zone_becomes_utc_and_offsets_date_nothing(tmp_path):
    zoned = read(chat(tmp_path, written("2024-05-14T10:0{n}:00+02:00 {name}: {text}")), "Ida")
    assert zoned[0].timestamp == "2024-05-14T08:00:00+00:00"
    recorded = read(chat(tmp_path, "May 14, 2024\n\n" + written("[00:0{n}:10] {name}: {text}")), "Ida")
    assert [message.timestamp for message in recorded] == [None] * 4


def test_forwards_quotes_and_notices_are_not_the_personas(tmp_path):
    turns = [
        *TURNS,
        ("Ida", "[In reply to Bo Lund]\n> Good\nIt is"),
        ("Ida", "[Forwarded from The Gazette]\nBuses are late"),
        ("Ida", "[ Photo ]"),
        ("Ida", "you said\nBo Lund: I never take buses"),
    ]
    path = chat(tmp_path, written("{name}, [14.05.2024 10:0{n}]\n{text}\n", turns))
    assert said(path, "Ida")[4:] == ["*It is", "Buses are late", "*you said"]
    assert preview(path).skipped["text whose speaker is unclear"] == 1


def test_an_interview_keeps_paragraphs_and_gives_nobody_what_surrounds_it(tmp_path):
    text = (
        "---\ntitle: Looms\n---\n# On looms\n\nDate: last spring\n\n**Host:** Why looms?\n\n"
        "**Ida:** My aunt had one.\n\nIt filled the room.\n\n[laughter]\n\n**Will:** Mine too!\n\n"
        "**Host:** And now?\n\n**Ida:** I have three.\n\n## Afterword\n\nShe sold them.\n"
    )
    path = chat(tmp_path, text, "looms.md")
    expected = ["Why looms?", "*My aunt had one.\n\nIt filled the room.", "Mine too!", "And now?", "*I have three."]
    assert said(path, "Ida") == expected
    assert preview(path).skipped == {"text outside any message": 4}


def test_a_speaker_of_one_line_is_not_part_of_the_turn_before(tmp_path):
    turns = [*TURNS, ("cy_92", "hello all"), ("Ida", "Hi"), ("the old man", "evening")]
    assert said(chat(tmp_path, written("{name}: {text}", turns[2:] + turns[2:4] * 4)), "Ida")[1:5] == [
        *("*Yes.", "hello all", "*Hi", "evening")
    ]


def test_a_chat_in_another_layout_is_not_part_of_the_last_message(tmp_path):
    pasted = "<Anna> are you in?\n<Tom> yes, you?\n<Anna> no\n<Tom> why not?\n"
    path = chat(tmp_path, written("{name} (2024-05-14 10:0{n}): {text}") + pasted)
    assert said(path, "Ida") == EXPECTED
    assert preview(path).skipped == {"text whose speaker is unclear": 1}


def test_the_line_that_announces_a_copied_message_is_not_part_of_the_one_before(tmp_path):
    turns = [(name, text.split("\n")[0]) for name, text in TURNS]
    path = chat(tmp_path, written("{text} by {name}\n{name}\n10:0{n} AM\n\n{text}\n\n1 Like reaction.\n", turns))
    assert said(path, "Ida") == ["Are you there?", "*Just in.", "Good", "*Yes."]


def test_a_message_that_skype_marks_as_edited_keeps_its_sender(tmp_path):
    text = "[3/14/2012 9:15:02 AM] Ida: mine\n[3/14/2012 9:16:00 AM | Edited 9:16:10 AM] Bo: theirs\n"
    assert said(chat(tmp_path, text), "Ida") == ["*mine", "theirs"]


def test_a_text_that_is_read_as_a_chat_says_how_to_take_it_as_a_note(tmp_path):
    folder = save(tmp_path, {"talk.md": written("{name}: {text}"), "own.md": "Mine."})
    assert any("talk.md" in warning and "--as-document" in warning for warning in preview(folder).warnings)
    with pytest.raises(UnknownPersona, match="--as-document"):
        read(folder / "talk.md", "Cy")


def test_names_below_their_messages_are_refused(tmp_path):
    with pytest.raises(UnreadableExport, match="below its message"):
        preview(chat(tmp_path, written("{text}\n{name}, 14.05.2024 10:0{n}\n")))


@pytest.mark.parametrize(
    "text",
    [
        "Mood: fine\nWeather: rain, did you see?\nMood: low\nWeather: sun!\n",
        "# Mon\nSquat: felt heavy!\nBench: easy?\n# Tue\nSquat: better!\nBench: the same\n",
        "2025.12.10 Wednesday\n08:00 Woke up early\n09:00 Walked the dog\n2025.12.11 Thursday\n08:10 Woke up late\n",
        "08:00 Breakfast: oats\n12:30 Lunch: soup\n08:05 Breakfast: eggs\n12:40 Lunch: rice\n",
        "14 May 2024 08:00 Long walk\nI saw a heron.\n15 May 2024 08:30 Long walk\nNo heron.\n",
        "May 14 10:00:01 kernel: usb attached\nMay 14 10:00:02 systemd: started\nMay 14 10:00:03 kernel: usb gone\n",
        "1. Bo (14.05.2024 10:00): Well?\n2. Ida (14.05.2024 10:01): No.\n3. Bo (14.05.2024 10:02): Why?\n",
        "Spanish: hola\nEnglish: hello\nSpanish: gracias\nEnglish: thanks\n",
        "I walked home and thought it over. " * 20 + "\n\nBo: Well?\nIda: No.\nBo: Why?\nIda: Because.\n",
        "Bo: Well?\nIda: No.\nBo: Why?\nIda: Because.\n\nThat was how I remember her telling it.\n",
        "[10:00] Bo: Well?\n[10:01] Cy: Yes?\nIda > No.\n[10:02] Bo: Why?\nCy > so\nBo > there\n[10:03] Cy: Oh\n",
    ],
)
def test_what_is_not_surely_a_chat_is_not_taken(tmp_path, text):
    path = chat(tmp_path, text)
    assert not unnamed.recognises(Export(path).files[path.name])
    try:
        assert preview(path).adapter == "plaintext"
    except UnreadableExport as refusal:
        assert "--as-document" in refusal.hint  # noqa: PT017


def test_a_clipped_interview_stays_out_of_a_vault(tmp_path):
    vault = save(tmp_path, {"Clippings/talk.md": written("**{name}:** {text}\n"), "own.md": "Mine."})
    assert said(vault, "Cy") == ["*Mine."]


def test_the_user_can_insist(tmp_path):
    assert said(chat(tmp_path, "A: Why?\nB: So.\nA: You?\nB: No.\n"), as_document=True)[0].startswith("*A: Why?\nB:")
    assert said(chat(tmp_path, "Bo: Well\nIda: No\n"), "Ida", adapter="text-chat") == ["Well", "*No"]


def subtitles(*cues, opening=""):
    stamp = "00:00:{:02}" + (".000" if opening else ",000")
    timed = (f"{n}\n{stamp.format(n)} --> {stamp.format(n + 1)}\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    return opening + "".join(timed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            subtitles("Bo: Ready?", "Ida: Yes.", "Ida: The plan is: go.", "who is that", opening="WEBVTT\n\n"),
            ["Ready?", "*Yes. The plan is: go."],
        ),
        (
            subtitles("BO: Ready?", "IDA: <i>Yes,</i>", "quite\nready.", "[music]", "- I am not.", "BO: Ha.\nIDA: 42"),
            ["Ready?", "*Yes, quite ready.", "Ha.", "*42"],
        ),
        (
            subtitles("<v.loud Ida>Bo: listen.</v> <v Bo>No.</v>", "<v Ida>Yes.", "stray", opening="WEBVTT\n\n"),
            ["*Bo: listen.", "No.", "*Yes."],
        ),
    ],
    ids=["named in every cue", "named at each change", "voice tags"],
)
def test_cues_are_joined_into_undated_turns(tmp_path, text, expected):
    path = chat(tmp_path, text, "meeting.srt")
    assert said(path, "Ida") == expected
    assert preview(path).first is None
    assert preview(path).skipped["text whose speaker is unclear"] == 1


def test_subtitles_without_speakers_are_refused_unless_they_are_a_monologue(tmp_path):
    path = chat(tmp_path, subtitles("Are you there?", "Yes.", "Note: this is a film."), "film.srt")
    with pytest.raises(UnreadableExport, match="cannot be told apart") as refusal:
        preview(path)
    assert "--as-document" in refusal.value.hint
    assert said(path, as_document=True) == ["*Are you there? Yes. Note: this is a film."]
