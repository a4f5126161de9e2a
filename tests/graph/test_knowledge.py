"""The graph's own logic, on facts that are handed to it."""

import pytest

from likeness.core.base.errors import NotFound
from likeness.core.facts.fact import ALIAS
from likeness.core.graph import knowledge_graph
from likeness.core.graph.aliases import speaker_aliases
from likeness.core.privacy.catalog import Catalog
from support.graphs import ME, graph_from, says, stored_graph, tie, told, told_dataset, told_graph


def home(place, **details):
    return tie(ME, "lives_in", place, **details)


def job(employer, **details):
    return tie(ME, "works_at", employer, **details)


def test_an_empty_graph_is_a_value():
    graph = graph_from([])
    assert graph.is_empty
    assert (graph.relations(), graph.events(), graph.stats().entities) == ([], [], 0)


def test_relations_point_the_right_way():
    roles = (tie("Helen", "boss"), tie("Kyle", "son"), tie("Arthur", "dad"))
    graph = told_graph(says("Ada: My boss Helen met my son Kyle and my dad Arthur", *roles))
    triples = {(r.subject, r.type, r.object) for r in graph.relations()}
    assert triples == {("Ada", "reports_to", "Helen"), ("Ada", "parent_of", "Kyle"), ("Arthur", "parent_of", "Ada")}


def test_a_move_ends_the_home_before_and_one_can_move_back():
    graph = told_graph(
        says("Ada: I live in Leeds. I live in England.", home("Leeds"), home("England"), day="2020-01-10"),
        says("Ada: I moved to Bristol yesterday", home("Bristol", phase="begins", date="2021-06-09"), day="2021-06-10"),
        says("Ada: I moved back to Leeds last month", home("Leeds", phase="begins", date="2023-08"), day="2023-09-10"),
    )
    assert told(graph, as_of="2020-05") == {"Ada lives in Leeds", "Ada lives in England"}
    assert told(graph, as_of="2022") == {"Ada lived in Bristol", "Ada lives in England"}
    assert told(graph, as_of="2024-01-01") == {"Ada lives in Leeds", "Ada lives in England"}
    [bristol] = graph.relations("Bristol")
    assert (bristol.start, bristol.end) == ("2021-06-09", "2023-08")


def test_a_job_runs_from_its_start_to_its_end():
    start, end = (
        job("Harbour Maps", phase="begins", date="2024-04"),
        job("Harbour Maps", phase="ends", date="2025-02-10"),
    )
    graph = told_graph(
        says("Ada: I start at Harbour Maps in April", start),
        says("Ada: I quit my job at Harbour Maps today", end, day="2025-02-10"),
    )
    [worked] = graph.relations()
    assert (worked.sentence, worked.dates) == ("Ada worked at Harbour Maps", "from 2024-04, until 2025-02-10")
    assert not worked.holds_on("2024-03-20")
    assert worked.holds_on("2025")


def test_a_boss_ends_with_the_job_and_the_new_boss_and_a_friend_do_not():
    graph = told_graph(
        says("Ada: my boss gwen and my mate kai both came", tie("gwen", "boss"), tie("kai", "mate")),
        says(
            "Ada: first day at ferrow!!", job("ferrow", phase="begins"), day="2024-10-07", kind="work", is_change=True
        ),
        says("Ada: new boss is called ravi", tie("ravi", "boss"), day="2024-10-08"),
    )
    assert told(graph) == {"Gwen was Ada's boss", "Ravi is Ada's boss", "Kai is Ada's friend", "Ada works at Ferrow"}
    assert graph.relations("Gwen")[0].end == "2024-10-07"


def test_an_old_move_told_late_does_not_end_the_present_home():
    graph = told_graph(
        says("Ada: I live in Leeds", home("Leeds"), day="2023-01-10"),
        says("Ada: I moved to Derby in 2005", home("Derby", phase="begins", date="2005"), day="2024-01-10"),
    )
    assert told(graph, as_of="2024") == {"Ada lives in Leeds"}


def test_more_messages_give_more_confidence():
    lines = ("my friend Tom came", "my friend Tom left", "my friend Kai came")
    graph = told_graph(*(says(f"Ada: {line}", tie(line.split()[2], "friend", confidence=0.7)) for line in lines))
    [tom], [kai] = graph.relations("Tom"), graph.relations("Kai")
    assert kai.confidence < tom.confidence < 1
    assert {citation.quote for citation in tom.citations} == set(lines[:2])


def test_a_nickname_and_a_first_name_are_the_speaker():
    dataset = told_dataset(
        says("Melanie Klein: hello"),
        says("Ada: Hey Mel!", tie("Melanie Klein", ALIAS, "Mel")),
        says("Ada: my cousin Mel and my friend Melanie", tie("Mel", "cousin"), tie("Melanie", "friend")),
        name="Ada Quill",
    )
    graph = stored_graph(dataset)
    assert [entity.name for entity in graph.entities()] == ["Ada Quill", "Melanie Klein"]
    with Catalog(dataset) as catalog:
        assert speaker_aliases(catalog) == {"Melanie Klein": {"Mel", "Melanie"}, "Ada": {"Ada Quill"}}


def test_a_contact_saved_as_mum_is_the_mother_who_is_named():
    graph = told_graph(
        says("Mum: are you well"),
        says("Ada: yes", tie("Mum", "mum")),
        says("Ada: My mum Judith taught infants", tie("Judith", "mum")),
        says("Ada: my mum rang", tie(None, "mum")),
    )
    [mother] = graph.relations()
    assert (mother.sentence, len(mother.citations)) == ("Judith is Ada's mother", 3)
    assert graph.find("mum").name == "Judith"


def test_namesakes_stay_apart():
    roles = (tie("Ada", "aunt"), tie("John", "brother"), tie("John", "uncle"), tie("John Ralph", "friend"))
    graph = told_graph(
        says("Ada: My aunt Ada, my brother John and my uncle John came with my friend John Ralph", *roles)
    )
    assert told(graph) == {
        "Ada (aunt) is Ada's aunt",
        "John is Ada's brother",
        "John (uncle) is Ada's uncle",
        "John Ralph is Ada's friend",
    }


def test_names_match_exactly_before_they_match_in_part():
    graph = told_graph(says("Ada: my sister Joanna and my boss Ann", tie("Joanna", "sister"), tie("Ann", "boss")))
    assert (graph.find("ANN").name, graph.find("oann").name) == ("Ann", "Joanna")
    assert (graph.find("Zed"), graph.find(" ")) == (None, None)
    with pytest.raises(NotFound, match="Did you mean Joanna"):
        graph.entity("Johanna")


def test_a_path_ignores_direction_and_minds_the_date():
    ties = (tie("Mia", "sister"), tie("Mia", "lives_in", "Leeds", phase="begins"), tie("Helen", "boss"))
    graph = told_graph(says("Ada: My sister Mia moved to Leeds today. My boss Helen knows.", *ties))
    assert [entity.name for entity in graph.path("Leeds", "Helen")] == ["Leeds", "Mia", "Ada", "Helen"]
    assert graph.path("Leeds", "Ada", as_of="2020") == []
    assert {entity.name for entity in graph.neighbours("Mia")} == {"Ada", "Leeds"}


def test_the_timeline_keeps_the_personas_weightiest_events(monkeypatch):
    graph = told_graph(
        says("Ada: I bought a new kettle", kind="event", importance=0.2),
        says("Ada: I ran my first 10k", kind="event", importance=0.6),
        says("Ada: I got married yesterday", kind="event", importance=0.9, since="2024-03-13"),
        says("Ben: I graduated from university", kind="event", importance=0.9),
    )
    assert (len(graph.events()), [event.who for event in graph.events("Ada")]) == (4, ["Ada"] * 3)
    assert [(str(event.when), event.quote) for event in graph.timeline()] == [
        ("2024-03-13", "I got married yesterday"),
        ("told 2024-03-14", "I ran my first 10k"),
    ]
    monkeypatch.setattr(knowledge_graph, "MOST_ON_THE_TIMELINE", 1)
    assert [event.quote for event in graph.timeline()] == ["I got married yesterday"]


def test_the_timeline_tells_nothing_twice():
    lines = ("Ada: I got married yesterday in Leeds", "Ada: So I got married in Leeds yesterday!")
    graph = told_graph(*(says(line, kind="event", since="2024-03-13") for line in lines))
    assert (len(graph.events()), len(graph.timeline())) == (2, 1)
