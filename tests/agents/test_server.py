import json
import subprocess

import pytest

from likeness.core.agents.commands import program
from likeness.core.agents.server import Server
from likeness.core.base.dataset import Dataset
from likeness.core.llm.model import Budget, open_model
from likeness.core.privacy.choices import with_pattern
from likeness.core.privacy.decisions import load_decisions, save_decisions
from support.agents import connected, in_process, over_stdio
from support.command import likeness
from support.journeys import LIFE, dataset_with, truth
from support.model_server import CLOUD, Fail, ModelServer
from support.wikis import LIGHTHOUSE, PILOTS, research_wiki, snapshot, write_files

EMAIL = "ada.quill@marlowpress.org"
QUESTION = "Where does Ada work as a bookbinder?"


@pytest.fixture
def ada(tmp_path):
    dataset = dataset_with(tmp_path, [*LIFE, f"Ada: I read my post at {EMAIL} every morning."])
    likeness("wiki", "build")
    return dataset


@pytest.fixture
def coast(tmp_path):
    return research_wiki(tmp_path, LIGHTHOUSE + f"\nThe archivist of Vardby answers at {EMAIL}.\n", PILOTS).base


def read_everything(agent, query):
    everything = {"include_candidates": True, "include_archived": True}
    for page in agent.call("list_pages", **everything)["pages"]:
        agent.call("read_page", page=page["page"], **everything)
    for source in agent.call("list_sources")["sources"]:
        passages = agent.call("read_source", source=source["source"])["passages"]
        agent.call("read_citation", id=passages[0]["id"], context=10)
    agent.call("search", query=query, **everything)
    agent.call("ask", question=query)
    agent.call("lint", include_candidates=True)
    for tool in {"wake_up", "query_graph", "list_events"} & agent.tools().keys():
        agent.call(tool)


def test_a_persona_over_stdio_follows_a_decision_made_while_it_runs(ada):
    with over_stdio() as agent:
        tools = agent.tools()
        assert all(tool.annotations.read_only_hint and not tool.annotations.open_world_hint for tool in tools.values())
        assert "no such tool" in agent.refusal("propose_claims", page="identity", claims=[])
        found = agent.call("search", query="bookbinder")
        claim, passage = found["claims"][0], found["passages"][0]
        assert (claim["author"], claim["status"], claim["state"]) == ("rule", "unreviewed", "draft")
        assert 0 < claim["confidence"] <= 1
        assert claim["citations"][0]["id"] == passage["id"]
        opened = agent.call("read_citation", id=passage["id"][:8], context=1)
        assert (opened["speaker"], opened["by_persona"]) == ("Ada", True)
        assert [other["text"] for other in opened["before"]] == ["So what do you do these days?"]
        assert "Marlow Press" in agent.heard

        write_files(ada.wiki, {"marlow-press.md": "# Marlow Press\n\nSee [[nowhere at Marlow Press]].\n"})
        likeness("pii", "rule", "--word", "Marlow Press", "--yes")
        agent.heard = ""
        read_everything(agent, "the bookbinder at Marlow Press")
        agent.refusal("query_graph", entity="Marlow Press")
        agent.refusal("search", query="x", limit="Marlow Press")
        agent.refusal("Marlow Press")
        assert "[PRIVATE]" in agent.heard
        assert "[EMAIL]" in agent.heard
        assert "marlow" not in agent.heard.lower()

        likeness("forget", "--text", "greyhound", "--yes")
        agent.heard = ""
        read_everything(agent, "the dog that Ada adopted")
        assert "greyhound" not in agent.heard


def test_stdout_holds_nothing_but_protocol(coast):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "whale oil"}}},
    ]
    command = [program(), "mcp", "--wiki", coast]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        replies = []
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            replies += [json.loads(server.stdout.readline())] if "id" in message else []
        rest, _ = server.communicate()
    assert (rest, server.returncode) == (b"", 0)
    assert "whale oil" in replies[1]["result"]["structuredContent"]["passages"][0]["text"]


def test_it_does_not_start_without_a_wiki(tmp_path):
    refused = likeness("mcp", "--wiki", tmp_path / "nothing", code=1)
    assert (refused.out, "There is no wiki" in refused.err) == ("", True)


def test_a_decision_that_is_still_being_applied_holds_reading_back(ada, monkeypatch):
    writing = Dataset.writing
    monkeypatch.setattr(Dataset, "writing", lambda self, patience=0: writing(self, 0))
    with in_process(ada) as agent:
        with ada.writing():
            save_decisions(ada, with_pattern(load_decisions(ada), "bakery"))
            assert "Try again" in agent.refusal("search", query="bakery")
        agent.call("search", query="Leeds")
        assert "above a [PRIVATE]" in agent.heard


@pytest.mark.xfail(reason="With no model, only the writer's own home is read, and not a sister's.", strict=True)
def test_a_path_leads_through_someone_elses_home(ada):
    with in_process(ada) as agent:
        assert agent.call("find_path", start="Porto", end="Leeds")["path"] == ["Porto", "Ines", "Ada", "Leeds"]


@pytest.mark.xfail(reason="A fact has one kind, so a dated one about a pet is no event.", strict=False)
def test_an_adoption_is_among_the_events(ada):
    with in_process(ada) as agent:
        assert any("greyhound" in event["citation"]["quote"] for event in agent.call("list_events")["events"])


def test_a_personas_graph_and_answers(ada):
    before = truth(ada.path)
    with in_process(ada) as agent:
        [sister] = [r for r in agent.call("query_graph", entity="ines")["relationships"] if r["role"] == "sister"]
        assert (sister["author"], sister["citations"][0]["speaker"]) == ("rule", "Ada")
        assert agent.call("find_path", start="Ines", end="Leeds")["path"] == ["Ines", "Ada", "Leeds"]
        assert any("moved to Leeds" in event["citation"]["quote"] for event in agent.call("list_events")["events"])
        assert agent.call("wake_up")["summary"].startswith("Ada")
        answer = agent.call("ask", question=QUESTION)
        assert answer["has_evidence"]
        fact = answer["evidence"][0]
        assert (fact["text"], fact["author"]) == ("Ada works at Marlow Press", "rule")
        assert (fact["citations"][0]["speaker"], "bookbinder" in fact["citations"][0]["quote"]) == ("Ada", True)
        assert {p["speaker"] for p in agent.call("search", query="what", speaker="Ben")["passages"]} <= {"Ben"}
        assert "date" in agent.refusal("query_graph", as_of="soon")
    assert truth(ada.path) == before


def test_a_research_wiki_is_read_whole_and_left_as_it_is(coast):
    before = snapshot(coast)
    with in_process(coast) as agent:
        read_everything(agent, "Who is the archivist?")
        assert "[EMAIL]" in agent.heard
        assert EMAIL not in agent.heard
        assert "list_events" not in agent.tools()
        page = agent.call("read_page", page="vardby")
        assert page["page"] == "entities/vardby"
        cited = page["claims"][0]["citations"][0]
        assert cited["quote"] in agent.call("read_citation", id=cited["id"])["text"]
        links = agent.call("query_graph", entity="vardby")["relationships"]
        assert {link["to"] for link in links if link["from"] == page["page"]} == set(page["links"])
        assert agent.call("find_path", start="vardby", end=page["links"][0])["path"] == [page["page"], page["links"][0]]
        assert agent.call("read_page", page="index")["state"] is None
        narrowed = agent.call("search", query="Lindqvist", source="pilots-of-the-sound")["passages"]
        assert {passage["source"] for passage in narrowed} == {"pilots-of-the-sound"}
        assert "no speakers" in agent.refusal("search", query="lamp", speaker="Marta")
    assert snapshot(coast) == before


def test_candidates_and_archived_pages_show_only_when_asked_for(coast):
    hidden = {"candidates/walrus": "include_candidates", "_archive/narwhal": "include_archived"}
    text = "# {0}\n\nThe {0} came to [[vardby]] and [[nowhere]].\n"
    write_files(coast, {f"{page}.md": text.format(page.rpartition("/")[2]) for page in hidden})
    with in_process(coast) as agent:
        for tool in ("list_pages", "wake_up", "query_graph", "lint"):
            agent.call(tool)
        agent.call("read_page", page="vardby")
        agent.call("search", query="walrus narwhal")
        assert "walrus" not in agent.heard
        assert "narwhal" not in agent.heard
        for page, flag in hidden.items():
            assert flag in agent.refusal("read_page", page=page)
            assert page in [found["page"] for found in agent.call("list_pages", **{flag: True})["pages"]]
            assert agent.call("read_page", page=page, **{flag: True})["links"] == ["entities/vardby"]
            assert agent.call("search", query=page.rpartition("/")[2], **{flag: True})["claims"][0]["page"] == page


def test_no_name_or_link_leads_outside_the_wiki(coast, tmp_path):
    outside = write_files(tmp_path / "outside", {"diary.md": "# Diary\n\nThe zebra is in the cellar.\n"})
    (coast / "concepts/diary.md").symlink_to(outside / "diary.md")
    (coast / "raw/articles/diary.md").symlink_to(outside / "diary.md")
    (coast / "elsewhere").symlink_to(outside, target_is_directory=True)
    names = ["diary", "concepts/diary", "elsewhere/diary", "../../outside/diary", str(outside / "diary"), "a\0b"]
    with in_process(coast) as agent:
        for name in [*names, ".likeness/ledger.json"]:
            assert "no such page" in agent.refusal("read_page", page=name)
            assert "no such source" in agent.refusal("read_source", source=name)
        agent.refusal("read_source", source="raw/articles/diary.md")
        read_everything(agent, "What is in the cellar?")
        assert "zebra" not in agent.heard


def test_pages_whose_names_are_masked_alike_can_both_be_read(coast):
    write_files(
        coast, {f"entities/{name}@marlowpress.org.md": f"# Desk\n\nThe {name} desk.\n" for name in ("no", "so")}
    )
    with in_process(coast) as agent:
        masked = [page["page"] for page in agent.call("list_pages")["pages"] if "[EMAIL]" in page["page"]]
        assert [agent.call("read_page", page=name)["claims"][0]["text"] for name in masked] == [
            "The no desk.",
            "The so desk.",
        ]
        assert "marlowpress" not in agent.heard


def test_long_results_come_in_pieces_that_add_up(coast):
    text = "# Tides\n\n" + "".join(f"- The tide on day {n} was {'very ' * 40}high.\n" for n in range(150))
    write_files(coast, {"concepts/tides.md": text, "raw/articles/tides.txt": text.replace("\n", "\n\n")})
    with in_process(coast) as agent:
        count = agent.call("read_page", page="concepts/tides")["parts"]
        parts = [agent.call("read_page", page="concepts/tides", part=n + 1) for n in range(count)]
        assert count > 1
        assert "".join(part["text"] for part in parts) == text
        assert sum(len(part["claims"]) for part in parts) == 150
        assert f"The last is {count}" in agent.refusal("read_page", page="concepts/tides", part=count + 1)
        offset, read = 0, []
        while offset is not None:
            piece = agent.call("read_source", source="tides", offset=offset, limit=200)
            offset, read = piece["next_offset"], [*read, *(passage["text"] for passage in piece["passages"])]
        assert read == list(filter(None, text.split("\n")))


def worded(request):
    return {"sentences": [{"text": "Ada works as a bookbinder at Marlow Press.", "evidence": [1]}]}


def test_a_hosted_model_is_asked_only_with_consent(ada, monkeypatch):
    def ask_once(started):
        with connected(started) as agent:
            asked.append((agent.tools()["ask"].annotations.open_world_hint, agent.call("ask", question=QUESTION)))

    asked = []
    monkeypatch.setattr(Server, "run", ask_once)
    with ModelServer(worded) as server:
        server.use(monkeypatch, CLOUD, model_size="large")
        likeness("mcp")
        assert not server.requests
        likeness("mcp", "--yes")
    (leaves, refused), (may_leave, answered) = asked
    assert (leaves, refused["author"], "--yes" in refused["notice"]) == (False, "rule", True)
    assert (may_leave, answered["author"], answered["evidence"]) == (True, CLOUD, refused["evidence"])


def test_a_model_that_fails_or_has_spent_its_budget_costs_only_the_wording(ada):
    with ModelServer(worded) as server:
        server.script(Fail(401))
        model = open_model(server.settings(model_size="large"), ada, Budget(max_calls=1))
        with in_process(ada, model) as agent:
            answers = [agent.call("ask", question=asked) for asked in (QUESTION, QUESTION, "Where does Ines live?")]
    assert [bool(answer["sentences"]) for answer in answers] == [False, True, False]
    assert all(answer["evidence"] for answer in answers)
    assert [bool(answer["notice"]) for answer in answers] == [True, False, True]
