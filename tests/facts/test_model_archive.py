"""A strong model reads everything, the most promising first, and a run says truly how far it came."""

import json
import zlib

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding import encoder, models
from likeness.core.facts.current import load_facts
from likeness.core.facts.kinds import MENTION
from likeness.core.facts.model import model_reader
from likeness.core.facts.model.coverage import Skipped
from likeness.core.llm.model import Budget, open_model
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.topic_records import record_judged
from likeness.core.privacy.topics import TopicFlag
from likeness.core.usecases.deciding import apply_decisions
from likeness.core.usecases.topic_review import on_messages
from likeness.core.wiki.build.builder import build_wiki, estimate, propose
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.journeys import whatsapp
from support.model_server import CLOUD, OPENAI, Fail, Say
from support.portrait import AUTUMN, INTRODUCTION, LAKES, PENCILS, SPRING, claims_of, reader, relations_of, texts
from support.strong_model import StrongModel, build_with, disclosure, fact, steps

NARROW = {"context_tokens": 5_000}
PRICE = {"model_options": {"input_cost_per_token": 1e-6, "output_cost_per_token": 5e-6}}
CONFIDED = (
    "Ada: the doctor rang",
    "Ada: it is my thyroid",
    "Ben: oh no, tablets then?",
    "Ben: my brother is in prison",
)
DAYS = 8


def archive(slug="ada"):
    """A stretch for each day. Only the fifth and the last tell anything."""
    messages = []
    for day in range(1, DAYS + 1):
        lines = [f"{'Ada' if n % 2 else 'Ben'}: ok {day}.{n} it is s" + "o" * 570 for n in range(4)]
        told = {5: SPRING, DAYS: AUTUMN}.get(day, ())
        messages += chat(*told, *lines[: 4 - bool(told)], start=f"2024-03-0{day}T08:00:00")
    return make_dataset(messages, slug=slug)


def readings(server):
    return [request.material for request, step in zip(server.requests, steps(server), strict=True) if step == "read"]


def flags_of(dataset):
    with Catalog(dataset) as catalog:
        flagged = catalog.topics.flagged.values()
        return {catalog.get(own.id).content: (own.topic, own.flags[0].about) for own in flagged}


def doubt(dataset, words, confidence=0.6):
    """The judge flags one message, and no other."""
    with Catalog(dataset) as catalog:
        [message] = [message for message in catalog.messages() if words in message.content]
        record_judged(catalog, catalog.messages(), [TopicFlag(message.id, "health", "persona", confidence)])
    return message.id


def cut_after(reply, words):
    text = json.dumps(reply)
    return Say(text[: text.index(words)], finish="length")


def test_the_result_depends_neither_on_the_order_of_replies_nor_on_the_calls_at_once(server):
    def outcome(slug, **settings):
        server.requests.clear()
        report = build_with(dataset := archive(slug), server, **NARROW, **settings)
        with Catalog(dataset) as catalog:
            assert all(message.content.strip() in server.sent for message in catalog.messages())
            assert (report.reading.read, report.reading.left, report.next_step) == (catalog.count(), 0, "")
        said = sorted(sorted(line.split(" ", 1)[-1] for line in r.material.split("\n")) for r in server.requests)
        return sorted(texts(dataset)), sorted(relations_of(dataset)), said

    serial = outcome("serial", parallel_calls=1)
    server.respond = lambda request: Say(reader()(request), delay=zlib.crc32(request.text.encode()) % 30 / 1000)
    assert outcome("together", parallel_calls=8) == serial
    assert len(readings(server)) >= DAYS - 1


@pytest.mark.parametrize("limit", [{"max_calls": 7}, {"max_cost": 0.05}])
def test_a_limited_run_gives_a_portrait_of_what_promises_most_and_the_next_goes_on(server, limit):
    dataset, settings = archive(), server.settings(model_size="large", **NARROW, **PRICE)
    expected = finish(estimate(dataset, settings, open_model(settings, dataset, Budget(**limit))))
    report = build_with(dataset, server, **limit, **NARROW, **PRICE)
    assert "bookbinder" in expected.sample
    assert "bookbinder" in readings(server)[0]
    assert texts(dataset, "overview")[0] in (INTRODUCTION, "Ada now lives in Hexham.")
    assert report.usage.calls < 2 * DAYS > expected.calls
    assert report.usage.cost <= limit.get("max_cost", 1)
    assert 0 < report.reading.left == report.reading.total - report.reading.read_now
    assert report.failure is None
    assert f"{report.reading.left} left" in report.as_text()
    assert "build again" in report.next_step
    later = build_with(dataset, server, yes=True, **NARROW, **PRICE)
    assert (later.reading.read_now, later.reading.left) == (report.reading.left, 0)
    assert all(sum(f"ok {day}.1 " in material for material in readings(server)) == 1 for day in range(1, DAYS + 1))


def test_without_the_selector_a_middling_model_reads_first_where_the_persona_says_most(server, monkeypatch):
    def unavailable(repository, _name):
        raise models.ModelUnavailable(repository)

    monkeypatch.setattr(encoder, "_encoders", {})
    monkeypatch.setattr(encoder, "model_file", unavailable)
    dataset = make_dataset(chat("Ada: hi", "Ben: " + "ha " * 330, start="2024-01-01T08:00:00") + chat(*SPRING))
    doubt(dataset, "saint")
    report = build_with(dataset, server, "auto", model="openai/plain-8b", max_calls=4)
    assert (report.reading.read_now, report.reading.left, report.failure) == (8, 2, None)
    assert texts(dataset, "overview", "openai/plain-8b")[0] == INTRODUCTION
    assert "cannot be downloaded" in report.warning
    assert list(flags_of(dataset)) == ["my boss Gwen is a saint"]


def test_a_run_that_is_cancelled_among_its_calls_pays_for_none_again(server, monkeypatch):
    monkeypatch.setattr(model_reader, "SECONDS_BETWEEN_SAVES", 0)
    dataset, settings = archive(), server.settings(model_size="large", parallel_calls=2, **NARROW)
    work = propose(dataset, settings, open_model(settings, dataset))
    next(step for step in work if step.unit == "stretches" and step.done >= 4)
    work.close()
    assert 4 <= len(readings(server)) <= DAYS
    assert build_with(dataset, server, parallel_calls=8, yes=True, **NARROW).reading.read_now
    assert all(sum(f"ok {day}.1 " in material for material in readings(server)) == 1 for day in range(1, DAYS + 1))


def test_a_refused_stretch_is_skipped_named_and_asked_again_later(server):
    dataset, model = archive(), reader()
    server.respond = lambda r: Fail(403, "Your input was flagged by moderation") if "ok 3.1 " in r.text else model(r)
    report = build_with(dataset, server, **NARROW)
    [skipped] = report.reading.skipped
    assert skipped == Skipped("chat", "2024-03-03", "2024-03-03", report.reading.left, skipped.reason)
    assert "Skipped chat, 2024-03-03: The provider's content filter" in report.as_text()
    assert (report.failure, "Ada now lives in Hexham." in texts(dataset, "overview")) == (None, True)
    server.respond = model
    assert build_with(dataset, server, **NARROW).reading.read_now == skipped.messages


def test_a_refused_phrase_costs_only_the_messages_round_it(server):
    model, talk = reader(), [f"Ada: ok {n}." for n in range(24)]
    server.respond = lambda r: Fail(403, "Your input was flagged by moderation") if "ok 7." in r.text else model(r)
    dataset = make_dataset(chat(*talk, *SPRING))
    report = build_with(dataset, server)
    assert ([one.messages for one in report.reading.skipped], report.reading.read) == ([4], 28)
    assert LAKES in texts(dataset)
    server.requests.clear()
    again = build_with(dataset, server)
    assert (len(server.requests), again.failure, again.reading.left) == (1, None, 4)
    assert "likely to refuse" in again.next_step


def test_a_refused_check_costs_one_claim(ada, server):
    model = reader()
    server.respond = lambda r: Fail(403, "Your input was flagged by moderation") if PENCILS in r.text else model(r)
    assert build_with(ada, server).reading.left == 0
    assert {LAKES, PENCILS} & set(texts(ada)) == {LAKES}


def test_a_model_that_refuses_everything_is_not_asked_about_every_line(server):
    server.respond = lambda _: Fail(403, "Your input was flagged by moderation")
    report = build_with(make_dataset(chat(*(f"Ada: ok {n}" for n in range(100)))), server)
    assert len(server.requests) <= 15
    assert ([one.messages for one in report.reading.skipped], "local" in report.failure.hint) == ([100], True)


def test_a_model_that_gives_nothing_usable_is_not_asked_about_the_whole_archive(server, monkeypatch):
    monkeypatch.setattr(model_reader, "MOST_USELESS", 2)
    server.respond = lambda request: {"facts": [{"text": "Ada is a pirate.", "lines": [999]}]}
    assert "failed the checks" in build_with(archive(), server, **NARROW).failure.message
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("command", "respond", "cause"),
    [
        ("wiki build", lambda _: "Purple monkey dishwasher.", "malformed"),
        ("kg extend", reader(refuses=["Ada"]), "failed the checks"),
        ("wiki build", StrongModel(), "found nothing"),
        ("ingest --build", lambda _: Fail(401), "key"),
    ],
)
def test_a_command_that_gets_nothing_usable_fails_and_has_read_nothing(
    server, monkeypatch, tmp_path, command, respond, cause
):
    dataset, importing = make_dataset(), ["--source", whatsapp(tmp_path / "chat.txt", SPRING), "--no-embed"]
    likeness("ingest", *importing, "--persona-name", "Ada", "--build")
    before, server.respond = relations_of(dataset).keys(), respond
    server.use(monkeypatch, model_size="large")
    words = [*command.split(), *importing * command.startswith("ingest")]
    failed = likeness(*words, code=1)
    assert cause in failed.err
    assert f"{OPENAI} read 0 of 8 messages: 8 left." in failed.out
    assert "up to date" not in failed.out
    assert relations_of(dataset).keys() == before
    server.respond = reader()
    report = likeness(*words, "--json", "--yes").json
    assert report.get("wiki", report)["reading"].items() >= {"by": OPENAI, "read_now": 8, "left": 0}.items()


def test_a_model_that_finds_nothing_in_much_talk_has_read_nothing_without_the_selector_too(server, monkeypatch):
    def unavailable(repository, _name):
        raise models.ModelUnavailable(repository)

    monkeypatch.setattr(encoder, "_encoders", {})
    monkeypatch.setattr(encoder, "model_file", unavailable)
    server.respond = StrongModel()
    report = build_with(make_dataset(chat(*SPRING * 6)), server)
    assert (report.reading.read, "found nothing" in report.failure.message) == (0, True)


def test_finding_no_facts_in_small_talk_is_reading_and_takes_no_relation_away(server):
    ada = make_dataset(
        chat("Ben: hi", "Ada: hey", SPRING[5], "Ben: nice", "Ada: yes", "Ben: ok", "Ada: ha", "Ben: bye")
    )
    finish(build_wiki(ada, Settings()))
    before, server.respond = (relations_of(ada).keys(), claims_of(ada)), StrongModel()
    report = build_with(ada, server)
    assert (report.reading.read_now, report.failure) == (8, None)
    assert (relations_of(ada).keys(), claims_of(ada)) == before
    again = build_with(ada, server)
    assert (again.usage.cached, "--reread" in again.as_text()) == (0, True)

    server.respond = reader()
    add_source(ada, chat(*AUTUMN, start="2024-10-05T08:00:00"), "autumn")
    build_with(ada, server, yes=True)
    add_source(ada, chat("Ada: My brother Tom is a nurse and lives in Oslo.", start="2024-11-01T08:00:00"), "more")
    build_with(ada, server, yes=True)
    assert "Tom is Ada Quill's brother" in relations_of(ada)
    assert {fact.kind for fact in load_facts(ada).facts if "nurse" in fact.said} == {MENTION}


def test_a_cut_reply_keeps_its_finished_facts_and_the_rest_is_read(ada, server):
    model = reader()
    server.respond = lambda r: cut_after(model(r), LAKES) if len(server.requests) == 1 else model(r)
    report = build_with(ada, server, max_calls=1)
    assert (report.reading.read, report.failure) == (0, None)
    model.facts = model.facts[3:]
    assert build_with(ada, server).reading.left == 0
    assert {"Ada's boss is Gwen.", "Ada lives in Leeds.", LAKES, PENCILS} <= set(texts(ada))
    assert texts(ada, "relationships").count("Ada's sister Ines teaches the cello.") == 1
    assert steps(server)[:3] == ["read", "read", "check"]
    assert "what do you do these days" not in readings(server)[1]


def test_a_model_that_is_always_cut_is_not_paid_for_every_line(server):
    server.respond = lambda request: Say('{"disclosures": [', finish="length")
    assert "cut off" in build_with(make_dataset(chat(*SPRING * 8)), server).failure.message
    assert len(server.requests) == 4


def test_what_overflows_is_cut_smaller_until_it_fits(ada, server):
    model, overflow = reader(), Fail(400, "The prompt is too long")
    server.respond = lambda request: (
        overflow if request.material.count("\n") > 11 - 5 * is_read(request) else model(request)
    )

    def is_read(request):
        return request.schema["title"] == "WrittenFacts"

    report = build_with(ada, server)
    assert (report.reading.left, report.failure, report.rejected) == (0, None, {})
    assert {"Ada's boss is Gwen.", LAKES, PENCILS, INTRODUCTION} <= set(texts(ada))
    assert steps(server).count("read") > 2 < steps(server).count("check")


def test_disclosures_are_flagged_at_no_extra_call_in_place_of_the_judges_doubts(server):
    dataset = make_dataset(chat(*SPRING, *CONFIDED, "Ada: I owe the bank a lot"))
    doubt(dataset, "saint")
    server.respond.facts.append(fact("owe the bank", "Ada is in debt.", "money", topic="money"))
    server.respond.disclosures = [
        disclosure("health", "Ada", "doctor rang", "thyroid", "tablets"),
        disclosure("jail", "Ben's brother", "prison"),
    ]
    assert build_with(dataset, server).usage.calls == 4
    told = [("health", "persona")] * 3 + [("secret", "other"), ("money", "persona")]
    assert list(flags_of(dataset).values()) == told


@pytest.mark.parametrize("order", [("disclosures", "others", "facts"), ("facts", "others", "disclosures")])
def test_a_reply_that_is_cut_before_all_disclosures_does_not_pass_for_them(server, order):
    dataset = make_dataset(chat(*CONFIDED, *SPRING))
    model = reader(disclosures=[disclosure("health", "persona", "thyroid"), disclosure("legal", "Ben", "prison")])
    last = "legal" if order[0] == "disclosures" else PENCILS

    def respond(request):
        reply = model(request)
        return cut_after({name: reply[name] for name in order}, last) if len(server.requests) == 1 else reply

    server.respond = respond
    assert build_with(dataset, server).reading.left == 0
    assert set(flags_of(dataset)) == {"it is my thyroid", "my brother is in prison"}


def test_a_reply_without_the_list_overrules_no_doubt(ada, server):
    doubt(ada, "saint")
    server.script({"facts": []})
    build_with(ada, server)
    assert list(flags_of(ada)) == ["my boss Gwen is a saint"]


@pytest.mark.parametrize(
    ("model", "confidence", "raised", "lifted"),
    [
        (StrongModel(), 0.6, 0, 0),
        (reader(), 0.6, 0, 1),
        (reader(), 0.9, 0, 0),
        (StrongModel(disclosures=[disclosure("secret", "persona", "saint")]), 0.9, 1, 1),
    ],
)
def test_silence_lifts_a_flag_only_as_far_as_the_model_has_shown_that_it_reads(
    server, model, confidence, raised, lifted
):
    dataset, server.respond = make_dataset(chat(*SPRING[2:5:2], "Ben: the doctor rang")), model
    doubt(dataset, "doctor", confidence)
    assert f"and lifted {lifted}." in (report := build_with(dataset, server)).as_text()
    assert (report.reading.flags_raised, "the doctor rang" in flags_of(dataset)) == (raised, not lifted)


def test_what_is_held_back_is_not_sent_nor_counted_as_read_until_it_is_kept(server):
    dataset = make_dataset(chat(*SPRING))
    held, settings = doubt(dataset, "cold lakes"), server.settings(CLOUD, model_size="large")
    server.respond.disclosures = [disclosure("secret", "persona", "pencils")]

    def build():
        model = open_model(settings, dataset)
        model.allow()
        model.holds_back = True
        return finish(build_wiki(dataset, settings, model, yes=True))

    report = build()
    assert "cold lakes" not in server.sent
    assert "pencils" not in server.requests[steps(server).index("write")].material
    assert (report.reading.read, report.reading.held_back, report.reading.left) == (7, 1, 0)
    assert "1 held back" in report.as_text()
    finish(apply_decisions(dataset, on_messages(dataset, [held], "keep")(load_decisions(dataset))))
    assert build().reading.read_now == 1
    assert LAKES in texts(dataset, author=CLOUD)
