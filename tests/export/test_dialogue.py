from dataclasses import replace

import pytest

from likeness.core.export.dialogue import Dialogue
from likeness.core.export.pairs import Pair
from likeness.core.export.writings import Questions
from likeness.core.privacy.outgoing import OutgoingCatalog
from support.datasets import chat, make_dataset, note
from support.exports import with_metadata
from support.topics import judge

LONG = "the tide tables for the whole of next spring are pinned beside the back door"


def threads(messages, **flags):
    with OutgoingCatalog(judge(make_dataset(messages), **flags)) as catalog:
        return [[(pair.question, pair.answer) for pair in thread] for thread in Dialogue(catalog).threads()]


def test_bursts_are_merged_and_an_unprompted_opening_is_left_out():
    messages = chat("Ada: morning", "Ben: hi", "Ben: lunch?", "Ada: yes", "Ada: the usual place", "Ben: great")
    assert threads(messages) == [[("hi\nlunch?", "yes\nthe usual place")]]


def test_a_withheld_message_is_not_taught_and_takes_its_reply_along():
    messages = chat(
        *("Ben: lunch?", "Ada: at noon", "Ada: after my insulin", "Ada: it stings"),
        *("Ben: my insulin ran out", "Ada: oh no, call them"),
        *("Ben: and you?", "Ada: insulin again", "Ben: tea later?", "Ada: gladly"),
    )
    assert threads(messages, health="insulin") == [[("lunch?", "at noon")], [("tea later?", "gladly")]]


def test_a_silence_and_a_border_each_cut():
    messages = [
        *chat("Ben: first?", "Ada: one", "Ben: good night"),
        *chat("Ada: new day", "Ben: second?", "Ada: two", "Ben: left hanging", start="2024-03-15T08:00:00"),
        *chat("Ada: elsewhere", "Cleo: third?", "Ada: three", start="2024-03-15T08:04:00", conversation="other"),
    ]
    assert threads(messages) == [[("first?", "one")], [("second?", "two")], [("third?", "three")]]


@pytest.mark.parametrize(
    ("reply", "start", "is_paired"),
    [
        ("yes, since June", "2024-03-14T19:00:00", True),
        ("the allotment is all weeds", "2024-03-14T19:00:00", True),
        ("evening! my boiler broke", "2024-03-14T19:00:00", False),
        ("yes, since June", "2024-03-16T19:00:00", False),
        ("my allotment by the railway has plum trees", "2024-03-16T19:00:00", True),
        ("my allotment by the railway has plum trees", "2024-03-19T19:00:00", False),
    ],
)
def test_a_late_reply_counts_if_it_takes_up_the_question_soon_enough(reply, start, is_paired):
    asked = "do you have an allotment with plum trees, by the railway?"
    assert threads([*chat(f"Ben: {asked}"), *chat(f"Ada: {reply}", start=start)]) == [[(asked, reply)]] * is_paired


def test_only_the_part_of_a_reply_that_needs_a_picture_goes():
    lines = ["Ben: good day?", "Ada: your kitchen looks so good", "Ada: we walked", "Ada: here's a pic", "Ada: so wet"]
    assert threads(chat(*lines)) == [[("good day?", "we walked")]]


def test_what_a_message_says_before_it_shows_a_picture_stays():
    told = "We walked the whole ridge and were home by six."
    assert threads(chat("Ben: good day?", f"Ada: {told} Here's a pic. So wet!", "Ada: see?")) == [[("good day?", told)]]


def test_an_afterthought_is_not_part_of_the_reply():
    messages = [*chat("Ben: lunch?", "Ada: yes"), *chat("Ada: my boiler broke", start="2024-03-14T10:00:00")]
    assert threads(messages) == [[("lunch?", "yes")]]


def test_mail_may_be_answered_days_later():
    letters = [*chat("Ben: Will you come?"), *chat("Ada: I will.", start="2024-03-17T08:00:00")]
    assert threads([replace(letter, source_type="mbox") for letter in letters]) == [[("Will you come?", "I will.")]]


@pytest.mark.parametrize(
    ("lines", "prompt"),
    [
        (["Ben: who has the tent?", "Cleo: nice weather", "Ada: Ben, I have it"], "who has the tent?"),
        (["Ben: Ada, got the tent?", "Cleo: nice weather", "Ada: in my car"], "Ada, got the tent?"),
        (["Ben: pub?", "Cleo: or cinema?", "Ada: cinema"], "Ben: pub?\nCleo: or cinema?"),
    ],
)
def test_in_a_group_a_reply_goes_with_what_it_answers(lines, prompt):
    assert threads(chat(*lines))[0][0][0] == prompt


@pytest.mark.parametrize(
    "text",
    [
        "```\nprint(1)\n```",
        "Fwd: your parcel is on its way",
        '{"error": "not found"}',
        "[1/2/24, 10:00] Al: hi\n[1/2/24, 10:01] Bo: yo\n[1/2/24, 10:02] Al: bye",
        "https://example.org/article",
        "word " * 700,
        LONG,
    ],
)
def test_what_the_persona_pasted_is_dropped(text):
    messages = chat(f"Ben: {LONG}", "Ada: noted", "Ben: show me", f"Ada: {text}")
    assert threads(messages) == [[(LONG, "noted")]]


def test_a_forward_is_neither_a_reply_nor_a_prompt():
    asked, forward, remark = chat("Ben: any news?", "Ada: Council votes to close library", "Ada: shocking")
    assert threads([asked, replace(with_metadata(forward, forwarded=True), role="user"), remark]) == []


@pytest.mark.parametrize(
    ("prompt", "reply", "is_kept"),
    [
        ("any luck?", "this pic is from the summit", False),
        ("Here's a photo of my kitchen", "it looks so bright", False),
        ("Here's a photo of my kitchen. Dinner on Friday?", "yes, I'll bring wine", True),
        ("finally done!", "your kitchen looks so good", False),
        ("we had a day out", "great pic!", False),
        ("Here it is.", "that bowl is lovely", False),
        ("Here's a pic from my run", "what a lovely spot", False),
        ("That looks great! Where is this from?", "a market in Leeds", False),
        ("I need boots", "These are warm", False),
        ("been busy?", "I painted this on Sunday", False),
        ("why not?", "here's the thing, I hate boats", True),
        ("read Middlemarch and Emma", "I might have to check them out", True),
        ("salt it, then rest it", "These are good tips", True),
        ("will it rain?", "it looks like it", True),
        ("what did you do all day?", "sorted old photos", True),
    ],
)
def test_a_reply_that_needs_an_unseen_picture_is_dropped(prompt, reply, is_kept):
    assert threads(chat(f"Ben: {prompt}", f"Ada: {reply}")) == [[(prompt, reply)]] * is_kept


@pytest.mark.parametrize(("paragraphs", "asked"), [(1, ["Write something with the title “Estuaries”."]), (8, [])])
def test_a_title_is_no_question_for_the_first_paragraph_of_many(paragraphs, asked):
    paragraph = "Mud is what an estuary is made of, and it moves with every tide that comes in over the flats. " * 2
    found = threads([note("\n\n".join([paragraph] * paragraphs), title="Estuaries")])
    assert [question for ((question, _),) in found] == asked


def test_near_duplicates_go_and_short_habits_stay():
    replies = [LONG, LONG.replace("whole", "entire") + "!", "ok then", "ok then"]
    lines = [line for n, reply in enumerate(replies) for line in (f"Ben: question {n}", f"Ada: {reply}")]
    assert [answer for _, answer in threads(chat(*lines))[0]] == [LONG, "ok then", "ok then"]


@pytest.mark.parametrize(
    ("title", "asked"),
    [("How I decide", ["How do you decide?"]), ("Why sleep?", ["Why sleep?"]), ("2024-05-19", []), ("Chapter IV", [])],
)
def test_a_note_is_asked_by_its_title_and_loses_its_markup(title, asked):
    text = (
        "I keep **two lists** and [[sleep]] on anything that is on both.\n\n> Someone else's wise words, at length.\n"
    )
    answer = "I keep two lists and sleep on anything that is on both."
    assert threads([note(text, title=title)]) == [[(question, answer)] for question in asked]


STORY = "I sold my boat in Whitby to a dentist. Gulls followed the trailer for miles, and nobody spoke."


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (f"This settled the matter for him. {STORY}", [STORY]),
        (f"He told me, “Well. {STORY}”", []),
        (f'He told me, "Well. {STORY}"', []),
    ],
)
def test_a_passage_starts_at_its_fact_but_never_inside_what_someone_else_said(text, answers):
    told = Pair(id="1", kind="fact", question="What became of your boat?", answer="I sold it.")
    with OutgoingCatalog(judge(make_dataset([note(text, title="2024-05-19")]))) as catalog:
        found = {next(catalog.messages()).id: [("I sold my boat in Whitby", told)]}
        made = [(pair.question, pair.answer) for (pair,) in Dialogue(catalog, None, Questions(found)).threads()]
    assert made == [(told.question, answer) for answer in answers]
