import pytest

from likeness.cli.model_use import confirm_sending, using_model
from likeness.core.base.errors import NeedsConsent
from likeness.core.base.settings import config_path, load_settings
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent
from support.command import likeness
from support.model_server import CLOUD, OLLAMA, PRICED, Fail
from support.prompts import PRIVATE, prompt


def test_there_is_no_model_at_first():
    assert likeness("model", "show", "--json").json["model"] == "none"
    assert "none (quotes and statistics only)" in likeness("model", "show").out
    assert "likeness model set" in likeness("model", "test", code=1).err


def test_set_then_show(server):
    likeness("model", "set", OLLAMA, "--api-base", server.url, "--size", "large", "--context-tokens", 9000)
    assert likeness("model", "show", "--json").json == {
        "model": OLLAMA,
        "host": f"127.0.0.1:{server.port}",
        "is_local": True,
        "size": "large",
        "context_tokens": 9000,
        "input_price": 0,
        "output_price": 0,
        "parallel_calls": 1,
        "config_file": str(config_path()),
    }


def test_a_new_model_does_not_inherit_the_old_server(server):
    likeness("model", "set", OLLAMA, "--api-base", server.url)
    likeness("model", "set", PRICED)
    assert load_settings().api_base is None
    assert "api.openai.com (Likeness asks first)" in likeness("model", "show").out


@pytest.mark.parametrize("arguments", [["nonsense"], [OLLAMA, "--api-base", "nowhere"], ["none", "--api-base", "x"]])
def test_a_choice_that_cannot_work_is_not_saved(arguments):
    likeness("model", "set", *arguments, code=1)
    assert not config_path().exists()


def test_set_says_when_the_environment_overrides_it(monkeypatch):
    monkeypatch.setenv("LIKENESS_MODEL", "agent")
    assert "LIKENESS_MODEL" in likeness("model", "set", "none").err


def test_list_marks_cloud_models(server, monkeypatch):
    server.models.append({"name": "copy", "remote_host": "https://ollama.com"})
    listed = likeness("model", "list", "--api-base", server.url, "--json").json["models"]
    assert [(each["name"], each["is_cloud"]) for each in listed] == [("ollama_chat/copy", True), (OLLAMA, False)]

    server.use(monkeypatch, OLLAMA)
    assert "1.7B  1.8 GB" in likeness("model", "list").out
    assert "No Ollama answers" in likeness("model", "list", "--api-base", f"{server.url}/other", code=1).err


def test_test_tells_a_good_answer_from_a_bad_one_and_from_none(server, name, monkeypatch):
    server.use(monkeypatch, name)
    server.script({"colour": "Green"}, {"colour": "red"}, "words", Fail(401))
    assert likeness("model", "test", "--json").json["problem"] is None
    for sentence in ("question wrong", "malformed", "missing or was refused"):
        assert sentence in likeness("model", "test", code=1).err


def test_test_asks_before_it_leaves_the_machine(server, monkeypatch):
    server.use(monkeypatch, CLOUD)
    server.script({"colour": "green"})
    refused = likeness("model", "test", code=1).err
    assert all(part in refused for part in ("ollama.com", "cost unknown", "The kettle is green.", "--yes"))
    assert not server.requests
    assert "answered correctly" in likeness("model", "test", "--yes").out


def test_consent_is_asked_only_for_what_would_be_sent(server, dataset, capsys):
    with using_model(dataset, CLOUD, server.url) as model:
        with pytest.raises(NeedsConsent, match="--yes"):
            confirm_sending(model, [prompt()], yes=False)
        assert PRIVATE in capsys.readouterr().err
        confirm_sending(model, [prompt()], yes=True)
        model.say(prompt())

    with using_model(dataset, CLOUD, server.url) as model:
        confirm_sending(model, [prompt()], yes=False)
        assert model.needs_consent
        with pytest.raises(NeedsConsent, match=r"ollama\.com"):
            confirm_sending(model, yes=False)


def test_the_bill_is_shown_even_when_the_budget_ends_the_work(server, dataset, capsys):
    def work():
        with using_model(dataset, OLLAMA, server.url, max_calls=1) as model:
            confirm_sending(model, [prompt("one"), prompt("two")], yes=False)
            model.say(prompt("one"))
            model.say(prompt("two"))

    with pytest.raises(BudgetSpent):
        work()
    out, err = capsys.readouterr()
    assert not out
    assert "allows 1 of the 2 calls" in err
    assert "1 call to ollama_chat/scripted" in err
    assert "1 model call, " in err


def test_the_user_is_told_where_the_agents_prompts_are(dataset, capsys):
    with using_model(dataset, "agent") as model, pytest.raises(AwaitingAnswer):
        model.say(prompt())
    assert f"1 prompt for your agent to answer: {dataset.cache / 'agent'}" in capsys.readouterr().err
