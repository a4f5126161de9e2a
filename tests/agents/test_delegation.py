"""A build for which the user's own agent is the model, done as the skill says."""

import json
import re
from itertools import groupby
from pathlib import Path

from likeness.core.facts.check import Fault
from support.command import likeness
from support.journeys import dataset_with
from support.portrait import AUTUMN, PENCILS, SPRING, reader
from support.strong_model import STEPS
from support.wikis import LIGHTHOUSE, research_wiki

EMAIL = "ada.quill@marlowpress.org"


def delegate(command, reply):
    """Run it and answer its prompts until it names no folder. Returns the prompts, and each run's report."""
    prompts, reports = [], []
    for _ in range(10):
        outcome = likeness(*command, "--model", "agent", "--json")
        reports.append(outcome.json)
        if not (named := re.search(r"to answer: (.+)", outcome.err)):
            return prompts, reports
        for path in Path(named[1]).glob("*.prompt.json"):
            prompts.append(prompt := json.loads(path.read_text(encoding="utf-8")))
            path.with_name(prompt["answer_file"]).write_text(reply(prompt), encoding="utf-8")
    raise AssertionError("The prompts never ended.")


def number_of(prompt, words):
    return int(re.search(rf"(?m)^\W*(\d+).*{words}", prompt["messages"][-1]["content"])[1])


def by_the_agent(*options):
    return [c["text"] for c in likeness("wiki", "claims", "--json", *options).json["claims"] if c["author"] == "agent"]


def test_a_delegated_build_takes_a_round_for_each_step_and_asks_nothing_twice(tmp_path, monkeypatch):
    monkeypatch.setenv("LIKENESS_CONTEXT_TOKENS", "5000")
    filler = [f"Ada: see you at {n} " + "and then we can have a look at it " * 7 for n in range(24)]
    dataset = dataset_with(tmp_path, [*SPRING, f"Ada: I read my post at {EMAIL} every morning.", *filler, *AUTUMN])
    model, stalled = reader(refuses=["pencils"]), []

    def reply(prompt):
        if not stalled:
            stalled.append(prompt)
            return "Sure, I will get to it."
        return json.dumps(model.reply(prompt["answer_schema"]["title"], prompt["messages"][-1]["content"]))

    prompts, reports = delegate(["wiki", "build"], reply)
    assert prompts[1]["problem"]
    asked = [json.dumps(prompt["messages"]) for prompt in prompts[1:]]
    assert len(set(asked)) == len(asked)
    titles = [prompt["answer_schema"]["title"] for prompt in prompts[1:]]
    assert [STEPS[title] for title, _ in groupby(titles)] == ["read", "check"] * 2 + ["consolidate", "write", "check"]
    assert (
        sum("Ines has moved" in text for text, title in zip(asked, titles, strict=True) if STEPS[title] == "read") == 1
    )
    assert titles.count("WrittenFacts") > 2
    assert {"Ada is a lake swimmer.", "Ada lived in Leeds.", "Ada now lives in Hexham."} <= set(by_the_agent())
    assert PENCILS not in by_the_agent()
    assert sum(report["rejected"].get(Fault.UNSUPPORTED.value, 0) for report in reports) == 1
    assert "[EMAIL]" in json.dumps(prompts)
    assert EMAIL not in json.dumps(prompts)
    assert [path.name for path in (dataset.cache / "agent").iterdir()] == ["README.md"]
    assert delegate(["wiki", "build"], reply)[0] == []
    likeness("lint")


def test_a_source_is_added_to_a_research_wiki_the_same_way(tmp_path):
    base, text = research_wiki(tmp_path).base, "The lamp burned whale oil until 1871."

    def reply(prompt):
        if prompt["answer_schema"]["title"] == "Checked":
            return json.dumps({"supported": [1]})
        claim = {"text": text, "paragraph": number_of(prompt, "whale oil"), "quote": "whale oil", "takeaway": True}
        return json.dumps({"claims": [claim]})

    delegate(["wiki", "add", "--text", LIGHTHOUSE, "--wiki", base], reply)
    assert by_the_agent("--wiki", base) == [text]
