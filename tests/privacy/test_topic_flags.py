from dataclasses import replace
from types import SimpleNamespace

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import finish
from likeness.core.llm.audience import catalog_for
from likeness.core.privacy import topic_records
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog, Unjudged
from likeness.core.privacy.topic_records import count_unjudged, record_judged, record_reading
from likeness.core.privacy.topics import TopicFlag
from likeness.core.usecases import flag_decisions
from likeness.core.usecases import topic_review as review
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.stores import rebuild_stores
from support.datasets import add_source, chat, make_dataset
from support.journeys import files_holding, message_id, visible
from support.topics import decide, judge

LINES = (
    "Ada: hello",
    "Ada: I am on insulin from this week onwards",
    "Bo: my aunt took insulin too",
    "Ada: bye",
    "Ada: the loan is overdue",
)
FLAGS = {"health": "insulin", "money": "loan"}


@pytest.fixture
def dataset():
    return judge(make_dataset(chat(*LINES)), **FLAGS)


def states(dataset):
    return [own.state for own in review.flagged_messages(dataset)]


def shown(catalog):
    with catalog:
        return [message.content for message in catalog.messages()]


def test_the_narrowest_decision_wins_and_each_can_be_undone(dataset):
    assert (shown(OutgoingCatalog(dataset)), len(visible(dataset))) == (["hello", "bye"], 5)
    (bo,), own = review.keys_of(dataset, "bo"), message_id(dataset, "I am on")
    steps = [
        (review.on_topic(dataset, "keep", topic="health"), ["keep", "keep", "pending"]),
        (review.on_topic(dataset, "redact", person=bo), ["keep", "redact", "pending"]),
        (review.on_topic(dataset, "keep", topic="health", person=bo), ["keep", "keep", "pending"]),
        (review.on_messages(dataset, [own[:8]], "pending"), ["pending", "keep", "pending"]),
        (review.on_topic(dataset, "pending", topic="health", person=bo), ["pending", "pending", "pending"]),
    ]
    for choice, expected in steps:
        decide(dataset, choice)
        assert states(dataset) == expected
        assert len(shown(OutgoingCatalog(dataset))) == 2 + expected.count("keep")


@pytest.mark.parametrize("state", ["pending", "redact", "drop"])
def test_a_wider_and_stricter_decision_takes_back_every_keep_that_it_covers(dataset, state):
    (bo,), ids = review.keys_of(dataset, "Bo"), [own.id for own in review.flagged_messages(dataset)]
    decide(dataset, review.on_topic(dataset, "keep", topic="health"))
    decide(dataset, review.on_topic(dataset, "keep", topic="health", person=bo))
    decide(dataset, review.on_messages(dataset, ids, "keep"))
    decide(dataset, review.on_topic(dataset, state, person=bo))
    assert states(dataset) == ["keep", state, "keep"]
    decide(dataset, review.on_topic(dataset, "keep", person=bo))
    assert states(dataset) == ["keep"] * 3
    decide(dataset, review.on_topic(dataset, state, topic="health"))
    assert states(dataset) == [state, state, "keep"]


def test_a_person_is_named_as_for_an_export():
    dataset = make_dataset(chat("Ada: hello", "Ben Okafor: hello", "Ben Ray: hello", "Dayo Cole: hello"))
    assert review.keys_of(dataset, "dayo") == review.keys_of(dataset, "Dayo Cole") != review.keys_of(dataset, "Ray")
    assert review.keys_of(dataset, "ada") == ["persona"]
    with pytest.raises(BadInput, match="could be"):
        review.keys_of(dataset, "Ben")


def test_a_subject_goes_with_the_mail_that_it_heads():
    thread = [replace(own, metadata={"title": "Insulin"}) for own in chat("Ada: I need insulin", "Bo: call me")]
    with OutgoingCatalog(judge(make_dataset(thread), **FLAGS)) as catalog:
        assert "insulin" not in repr(list(catalog.with_gaps())).lower()


def test_a_burst_is_listed_together_under_its_most_certain_message(dataset):
    groups = [(g.topic, g.speaker, [len(b.messages) for b in g.bursts]) for g in review.list_topics(dataset)]
    assert groups == [("health", "Ada", [2]), ("money", "Ada", [1])]


def test_a_drop_reaches_later_imports_outlasts_a_reindex_and_can_be_undone(dataset):
    decide(dataset, review.on_topic(dataset, "drop", topic="health"))
    add_source(dataset, chat("Ada: more insulin", start="2024-05-01T08:00:00"), "later")
    finish(prepare(judge(dataset, **FLAGS)))
    assert files_holding(dataset.path, "insulin", but="sources/") == []
    finish(rebuild_stores(dataset))
    assert visible(dataset) == ["hello", "bye", "the loan is overdue"]
    decide(dataset, review.on_topic(dataset, "pending", topic="health"))
    assert (len(visible(dataset)), states(dataset)) == (6, ["pending"] * 3)


def test_nothing_leaves_while_a_message_is_new_changed_or_seen_by_an_older_judge(dataset, monkeypatch):
    def waiting():
        with Catalog(dataset) as catalog:
            return count_unjudged(catalog)

    with OutgoingCatalog(dataset) as opened_before:
        add_source(dataset, chat("Ada: write to ada@example.org", start="2024-05-01T08:00:00"), "later")
        assert [message.content for message in opened_before.messages()] == ["hello", "bye"]
    with pytest.raises(Unjudged, match="1 message must be checked"):
        OutgoingCatalog(dataset)
    with Catalog(dataset) as catalog:
        stale = list(catalog.messages(after=5))
        judge(dataset)
        decide(dataset, flag_decisions.on_kind("email", "keep"))
        record_judged(catalog, stale, [])
    assert waiting() == 1
    judge(dataset)
    monkeypatch.setattr(topic_records, "JUDGE_VERSION", topic_records.JUDGE_VERSION + 1)
    assert waiting() == 6


def test_a_models_verdict_replaces_only_a_pending_flag_on_what_it_read(dataset):
    decide(dataset, review.on_topic(dataset, "redact", topic="money"))
    bye = message_id(dataset, "bye")
    with Catalog(dataset) as catalog:
        read = [message for message in catalog.messages() if message.is_persona]
        record_reading(catalog, read, [TopicFlag(bye, "secret", "persona", 0.8, "some-model")])
    for _ in ("as recorded", "after a reindex"):
        flagged = [(own.topic, own.speaker, own.state) for own in review.flagged_messages(dataset)]
        assert flagged == [("health", "Bo", "pending"), ("secret", "Ada", "pending"), ("money", "Ada", "redact")]
        finish(rebuild_stores(dataset))
        judge(dataset, **FLAGS)
    decide(dataset, review.on_messages(dataset, [bye], "redact"))
    finish(carry_out(dataset, finish(prepare_to_forget(dataset, Target("message", bye)))))
    assert files_holding(dataset.path, '"secret"') == []


def test_a_hosted_model_or_an_agent_sees_nothing_redacted_and_nothing_held_back(dataset):
    decide(dataset, review.by_hand(dataset, message_id(dataset, "bye")))
    seen = {}
    for name in ("local", "agent", "hosted"):
        for holds_back in (False, True):
            model = SimpleNamespace(is_local=name != "hosted", is_delegated=name == "agent", holds_back=holds_back)
            seen.setdefault(name, []).append(len(shown(catalog_for(dataset, model))))
    assert seen == {"local": [5, 5], "agent": [4, 1], "hosted": [4, 1]}
