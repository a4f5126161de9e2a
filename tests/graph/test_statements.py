"""What the selector makes of single sentences. Format 2 got all of these right, with rules written for them."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likeness.core.base.progress import Progress, finish
from likeness.core.base.settings import Settings
from likeness.core.facts.selector.agreeing import agreed
from likeness.core.facts.selector.lines import lines_of
from likeness.core.facts.selector.selecting import facts_of, judged
from likeness.core.graph.corrected import corrected
from likeness.core.graph.knowledge_graph import graph_of
from likeness.core.privacy.catalog import Catalog
from support.datasets import chat, make_dataset, note
from support.graphs import graph_from, told

STATED = {
    "My brother Tom is driving the van.": {"Tom is Ada's brother"},
    "my little sis priya is 12 today": {"Priya is Ada's sister"},
    "Did my friend Élodie call?": {"Élodie is Ada's friend"},
    "Hosea, my father, married young.": {"Hosea is Ada's father"},
    "My mother, the second wife, was Keziah Marsh, of that town.": {"Keziah Marsh is Ada's mother"},
    "Oksana is my manager now": {"Oksana is Ada's manager"},
    "my dog's name is biscuit": {"Biscuit is Ada's dog"},
    "I adopted a greyhound! Her name is Contour and she is mostly legs.": {"Contour is Ada's greyhound"},
    "My sister April is here": {"April is Ada's sister"},
    "My sons, Ivo and Piet, are asleep": {"Ivo is Ada's son", "Piet is Ada's son"},
    "My ex-wife Dana sold the boat": {"Dana was Ada's wife"},
    "Tom's wife Ilse made the cake": {"Ilse is Tom's wife"},
    "Anna, daughter of Peter Moss, came": {"Anna is Peter Moss's daughter"},
    "My niece is so funny, her name is Pip": {"Pip is Ada's niece"},
    "My two-year-old son Ivo is up": {"Ivo is Ada's son"},
    "I was elected a member of the Linnean Society.": {"Ada is a member of Linnean Society"},
    "just moved to new york lol": {"Ada lives in New York"},
    "im working at google now": {"Ada works at Google"},
    "I used to live in Ulverston.": {"Ada lived in Ulverston"},
    "I've lived in Porto for years": {"Ada lives in Porto"},
    "I just signed with Leeds Rhinos": {"Ada is a member of Leeds Rhinos"},
    "We went to the UK": {"Ada has been to the UK"},
    "I'm from Lagos": {"Ada comes from Lagos"},
    "I was born in Derry and grew up in Sligo.": {"Ada was born in Derry", "Ada comes from Sligo"},
    "I'm a nurse at Whiston Hospital": {"Ada works at Whiston Hospital"},
    "I studied law at the University of Otago.": {"Ada studied at University of Otago"},
    "I work for Helen": {"Ada works for Helen"},
    "We went to Roskilde Festival": {"Ada took part in Roskilde Festival"},
    "I removed to Burlington in the year 1731.": {"Ada lives in Burlington"},
    "That spring Mr. Thrale hired me.": {"Mr. Thrale is Ada's employer"},
    "My sister lives in Leeds": {"Ada has a sister", "Ada's sister lives in Leeds"},
    "My sister Mia lives in Leeds": {"Mia is Ada's sister", "Mia lives in Leeds"},
}
NOT_STATED = [
    "I don't live in Leeds",
    "I never worked at Acme",
    "I might move to Berlin",
    "I want to work at Acme",
    "If I moved to Berlin I'd be broke",
    "I wish I lived in Paris",
    "Have I been to Rome",
    "You moved to Berlin?",
    "She works at Acme",
    "Your brother Tom is funny",
    "His brother Tom is funny",
    'She said "my brother Tom lives in Leeds" and left',
    "He wrote: “I am well. I live in Boston. My wife Anne is too.”",
    "> I live in Leeds",
    "I moved to Mars jk",
    "I went to Tom's party",
    "I went to Pride events",
    "I moved to Python",
    "I moved to Linux",
    "I joined Zoom late",
    "I'm working for Christmas",
    "Thanks Tom, my mum agrees",
    "Tom, my car broke down",
    "I miss my mum, Tom!",
    "My mum, Tom and I went out",
    "I told my brother I would come",
    "I saw my friend Monday",
    "I bought my son Lego",
    "my brother called yesterday",
    "my sister will come",
    "Coffee is my best friend",
    "Work with Tom on it",
    "The friend of my sister lives in Leeds",
    "My brother [NAME] lives at [ADDRESS]",
    "I work with Excel",
    "I live with ADHD",
    "My mother tongue is Welsh",
    "my friend LOVES it",
    "My sister is dating a vet, his name is Kai",
    "Tom thinks I live in Leeds",
    "I'd have moved to Leeds",
]
DATED = {
    "I ran a marathon last Sunday": "2024-03-10",
    "Got married two years ago in a barn": "2022",
    "I start at Harbour Maps in April": "April 2024",
    "my car broke down yesterday": "2024-03-13",
    "I passed my driving test!": "told 2024-03-14",
}
NO_EVENT = [
    "I won't quit my job",
    "I didn't pass the exam yesterday",
    "You won the race last week!",
    "Did I get the job yesterday?",
    "I hope I passed the exam",
    "I'm so excited today",
    "I got it.",
]
MISSED = {
    "A question gives no relation, even one that it takes for granted": ["Did my friend Élodie call?"],
    "A tool is taken for an employer": ["I work with Excel"],
    "Whoever is named counts as known": ["Tom thinks I live in Leeds"],
    "A word for a role names one person": ["My sons, Ivo and Piet, are asleep"],
    "Only the writer's own relations are read": [
        "Tom's wife Ilse made the cake",
        "Anna, daughter of Peter Moss, came",
        "My sister lives in Leeds",
        "My sister Mia lives in Leeds",
    ],
    "The selector has no label for this relation": [
        "My ex-wife Dana sold the boat",
        "I was born in Derry and grew up in Sligo.",
        "We went to Roskilde Festival",
    ],
    "The selector is not sure enough of the relation": [
        "I was elected a member of the Linnean Society.",
        "im working at google now",
        "I just signed with Leeds Rhinos",
        "We went to the UK",
        "I work for Helen",
        "My niece is so funny, her name is Pip",
        "I removed to Burlington in the year 1731.",
        "That spring Mr. Thrale hired me.",
    ],
    "The past and the present are mixed up": [
        "I've lived in Porto for years",
        "I studied law at the University of Otago.",
    ],
    "A role goes to the nearest name, whoever that is": [
        "Thanks Tom, my mum agrees",
        "I miss my mum, Tom!",
        "My mum, Tom and I went out",
    ],
    "It is filed under its subject or dropped, and is no event": [
        "I start at Harbour Maps in April",
        "my car broke down yesterday",
    ],
}
"""What the selector gets wrong, by the reason. Other weights may get some of them right."""


def cases(texts):
    reasons = {text: reason for reason, missed in MISSED.items() for text in missed}
    return [
        pytest.param(text, marks=[pytest.mark.xfail(reason=reasons[text], strict=False)] if text in reasons else [])
        for text in texts
    ]


@pytest.fixture(scope="module")
def catalog():
    with Catalog(make_dataset(chat("Ada: hello"), slug="sentences", name="Ada")) as catalog:
        yield catalog


def facts_in(catalog, text):
    """As if it were Ada's one message in an English chat. Nothing is stored."""
    said = list(lines_of([], [replace(next(catalog.messages()), content=text)]))
    judgements = finish(judged(said, Settings(), Progress("Reading"), "english"))
    return agreed(list(facts_of(catalog.dataset, said, judgements)))


def read(catalog, text):
    return graph_of(corrected(catalog, facts_in(catalog, text)))


@pytest.mark.parametrize("text", cases(STATED))
def test_what_is_stated_is_found(catalog, text):
    assert told(read(catalog, text)) == STATED[text]


@pytest.mark.parametrize("text", cases(NOT_STATED))
def test_what_is_not_stated_is_not_found(catalog, text):
    assert told(read(catalog, text)) == set()


@settings(max_examples=30)
@given(st.lists(st.sampled_from(" ".join([*STATED, *NOT_STATED, "İ ß \n . ,"]).split(" ")), max_size=40))
def test_every_quote_is_verbatim(catalog, words):
    text = " ".join(words)
    assert all(cited.quote in text for fact in facts_in(catalog, text) for cited in fact.evidence())


@pytest.mark.parametrize("text", cases(DATED))
def test_an_event_has_its_date(catalog, text):
    events = [(str(event.when), event.who, event.quote, event.planned) for event in read(catalog, text).events()]
    assert events == [(DATED[text], "Ada", text, "April" in text)]


@pytest.mark.parametrize("text", cases(NO_EVENT))
def test_what_did_not_happen_is_no_event(catalog, text):
    assert read(catalog, text).events() == []


def test_my_sister_belongs_to_whoever_said_it():
    graph = graph_from(chat("Ben: My sister Ilse moved to Ghent", "Ada: my sister Mia would love that"))
    assert {relation.sentence for relation in graph.relations() if relation.role} == {
        "Ilse is Ben's sister",
        "Mia is Ada's sister",
    }


def test_a_contact_saved_as_mum_or_dad_is_a_parent():
    talk = ("Ada: Is everyone sitting down?", "Dad: Oh no.", "Mum: Yes dear.", "Ada: So.", "Mum: Well?")
    graph = graph_from(chat(*talk, "Ada: My dad Arthur mends clocks"))
    parents = {relation.role: relation for relation in graph.relations() if relation.role}
    assert (parents["mother"].subject, parents["father"].subject) == ("Mum", "Arthur")
    assert [citation.quote for citation in parents["father"].citations] == ["My dad Arthur mends clocks"]


@pytest.mark.xfail(reason="An event belongs to whoever tells it", strict=True)
def test_an_event_of_a_relative_is_theirs(catalog):
    [event] = read(catalog, "My brother Otto graduated yesterday").events()
    assert (event.who, event.is_persona, event.citation.by_persona) == ("Otto", False, True)


def test_a_document_dates_only_what_it_dates_itself():
    graph = graph_from([note("I married young. In 1998 I opened a bakery. Al died in 1950, before I was born.")])
    assert [(event.date, event.quote) for event in graph.events()] == [("1998", "In 1998 I opened a bakery.")]


def test_forwarded_words_and_a_chatbots_are_nobodys_facts():
    forwarded, reply = chat("Ada: My wife Anna and I live in Oslo", "ChatGPT: I was born in Paris")
    forwarded.metadata["forwarded"] = True
    reply.source_type = "chatgpt"
    assert graph_from([forwarded, reply]).is_empty
