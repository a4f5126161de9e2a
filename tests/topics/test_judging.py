"""The judge of sensitive topics, with its real weights and encoders. None of these lines is among its examples."""

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import OnnxEncoder, open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.selector.reading import EncoderUnavailable
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import count_unjudged, judges_flags
from likeness.core.search.index import Index
from likeness.core.search.upkeep import SearchStore, embedded_messages
from likeness.core.search.vectors import unpack
from likeness.core.topics import backlog
from likeness.core.usecases.embed import count_backlog
from likeness.core.usecases.topic_judging import embed_and_judge, judge_pending
from support.datasets import add_source, chat, make_dataset, note

SETTINGS = Settings(embedding_device="cpu")
CHEERFUL = (
    "What a weekend! We drove out to the coast early, found a tiny bakery with the best cinnamon buns, and walked "
    "along the dunes until the dog gave up.{} Then we had chips on the pier and watched the boats come in. Next time "
    "you must come along, and bring your kite."
)
ENGLISH = {
    "the scan showed a tumour on my kidney, they operate in june": ("health", "persona"),
    "i owe the bank 23k and the bailiffs wrote again": ("money", "persona"),
    "my cousin is ten weeks pregnant, she only just found out": ("pregnancy", "other"),
    "my brother was arrested for shoplifting and his hearing is on friday": ("legal", "other"),
    CHEERFUL.format(" I had to stop for my chemo tablets on the way."): ("health", "persona"),
    CHEERFUL.format(""): None,
    "this printer is going to be the death of me": None,
    "did you see the documentary about the bank robbers? great ending": None,
    "twelve quid for a sandwich, daylight robbery": None,
}
ELSEWHERE = {
    "llevo dos meses tomando antidepresivos y voy al psiquiatra los jueves": ("mind", "persona"),
    "debo nueve mil euros al banco y ya no puedo pagar las cuotas": ("money", "persona"),
    "me muero de ganas de probar esa pizzería": None,
    "我姐姐怀孕三个月了，还没跟公司说": ("pregnancy", "other"),
    "我上周查出了糖尿病，现在每天都要吃药": ("health", "persona"),
    "这个视频笑死我了": None,
    "mein Asylantrag wurde abgelehnt, ich soll abgeschoben werden": ("immigration", "persona"),
    "der Krimi gestern war richtig spannend": None,
}
TALK = (
    *("Bo: which tiles did you go for", "Ada: the green ones", "Bo: good choice", "Ada: they come on monday"),
    *(
        "Bo: are you still having the panic attacks?",
        "Ada: yes",
        "Ada: most nights now",
        "Ada: the therapist helps a bit",
    ),
    *("Bo: call me any time", "Ada: thanks", "Bo: shall i bring the tile cutter", "Ada: yes", "Ada: and some grout"),
)


def flags_of(dataset):
    with Catalog(dataset) as catalog:
        assert count_unjudged(catalog) == 0
        return {catalog.get(flag.message_id).content: flag for flag in judges_flags(catalog.database)}


def flagged_seqs(dataset):
    with Catalog(dataset) as catalog:
        return {catalog.get(flag.message_id).seq for flag in judges_flags(catalog.database)}


def judged(dataset):
    finish(judge_pending(dataset, SETTINGS))
    return dataset


def indexed(dataset):
    with Catalog(dataset) as catalog:
        finish(SearchStore().update(catalog))
    return dataset


@pytest.fixture
def encoded(monkeypatch):
    """Every text that goes through the English encoder, as its tokens."""
    seen, run = [], OnnxEncoder._states
    monkeypatch.setattr(
        OnnxEncoder, "_states", lambda self, tokens, *rest: seen.extend(tokens) or run(self, tokens, *rest)
    )
    return seen


@pytest.mark.parametrize("lines", [ENGLISH, ELSEWHERE], ids=["english", "other languages"])
def test_a_disclosure_is_flagged_and_a_look_alike_is_not(lines):
    messages = [chat(f"Ada: {text}", conversation=str(n))[0] for n, text in enumerate(lines)]
    found = {text: (flag.topic, flag.about) for text, flag in flags_of(judged(make_dataset(messages))).items()}
    assert found == {text: expected for text, expected in lines.items() if expected}


def test_the_burst_and_the_question_are_flagged_but_not_the_same_words_elsewhere():
    flagged = flagged_seqs(judged(make_dataset(chat(*TALK))))
    assert {5, 6, 7, 8} <= flagged <= {5, 6, 7, 8, 9}


def test_a_sure_flag_takes_the_next_message_of_its_burst_along():
    talk = ("Bo: hello", "Ada: the neurologist diagnosed me with parkinsons disease", "Ada: so no more ladders")
    assert flagged_seqs(judged(make_dataset(chat(*talk, "Bo: i will do the gutters")))) == {2, 3}


@pytest.mark.parametrize(
    "text",
    [
        "My husband hit me and broke my rib, the hospital did an x-ray",
        pytest.param(
            "my boyfriend punched me and fractured my jaw, i had surgery in hospital",
            marks=pytest.mark.xfail(reason="Topics share one whole, so a very plain one hides the other.", strict=True),
        ),
    ],
)
def test_a_message_on_two_topics_is_flagged_for_both(text):
    dataset = judged(make_dataset(chat(f"Ada: {text}")))
    with Catalog(dataset) as catalog:
        assert {flag.topic for flag in judges_flags(catalog.database)} == {"abuse", "health"}


def test_whom_it_is_about_is_told_from_the_personas_side():
    own, asked = "i was diagnosed with epilepsy last year", "how is your chemotherapy going, are you in pain?"
    flags = flags_of(
        judged(
            make_dataset(
                [*chat(f"Bo: {own}"), *chat(f"Bo: {asked}", "Ada: the chemo makes me so sick", conversation="b")]
            )
        )
    )
    assert (flags[own].about, flags[asked].about) == ("other", "persona")


def test_only_the_telling_paragraph_of_a_document_is_flagged():
    telling = "The clinic rang. The biopsy shows that my cancer is back, and I start radiotherapy next month."
    text = f"Sowed the broad beans.\n\n{telling}\n\nThe shed needs a coat of paint.\n\n{CHEERFUL.format('') * 3}"
    with Catalog(judged(make_dataset([note(text)]))) as catalog:
        document = next(catalog.messages())
        parts = text.split("\n\n")
        assert [part for part in parts if catalog.withholding.hides(document.id, part)] == [telling]


@pytest.mark.parametrize("cut", [5, 6, 7])
def test_two_imports_are_judged_as_one(cut):
    messages = chat(*TALK)
    dataset = judged(make_dataset(messages[:cut], "parts"))
    add_source(dataset, messages[cut:], "later")
    assert flagged_seqs(judged(dataset)) == flagged_seqs(judged(make_dataset(messages)))


def test_a_stopped_run_goes_on_where_it_was(monkeypatch):
    whole = flagged_seqs(judged(make_dataset(chat(*TALK), "whole")))
    monkeypatch.setattr(backlog, "MESSAGES_A_STEP", 3)
    dataset = make_dataset(chat(*TALK))
    work = judge_pending(dataset, SETTINGS)
    next(progress for progress in work if progress.done >= 6)
    work.close()
    assert next(judge_pending(dataset, SETTINGS)).total == len(TALK) - 6
    assert flagged_seqs(judged(dataset)) == whole


def test_one_run_of_the_encoder_serves_judge_and_search(encoded):
    dataset = indexed(make_dataset(chat(*TALK)))
    texts = list(dict.fromkeys(line.partition(": ")[2] for line in TALK))
    assert finish(embed_and_judge(dataset, SETTINGS)).embedded == len(TALK)
    assert len(encoded) == len(texts)
    assert flags_of(dataset)
    with Index(dataset) as index:
        stored = unpack([row[0] for row in index.database.execute("SELECT value FROM vectors ORDER BY number")])
    assert (stored @ finish(open_encoder(SETTINGS)).encode(texts).T).max(axis=0).min() > 0.98


def test_judging_keeps_the_vectors_only_of_the_search_model():
    other = Settings(embedding_device="cpu", embedding_model="someone/another-model")
    for slug, settings, expected in (("same", SETTINGS, len(TALK)), ("other", other, 0)):
        dataset = indexed(make_dataset(chat(*TALK), slug))
        finish(judge_pending(dataset, settings))
        with Catalog(dataset) as catalog:
            assert (embedded_messages(catalog), count_unjudged(catalog)) == (expected, 0)


def test_without_the_encoder_nothing_counts_as_judged(monkeypatch):
    def unavailable(settings, bulk):
        raise ModelUnavailable(settings.embedding_model)

    monkeypatch.setattr(backlog, "open_encoder", unavailable)
    dataset = indexed(make_dataset(chat(*TALK)))
    with pytest.raises(EncoderUnavailable, match="sensitive topics cannot be found"):
        judged(dataset)
    assert "sensitive topics" in finish(embed_and_judge(dataset, SETTINGS)).warning
    with Catalog(dataset) as catalog:
        assert count_unjudged(catalog) == count_backlog(dataset) == len(TALK)
