"""Pairs, profile, probes and wake-up as views of the facts."""

from dataclasses import asdict, replace

import pytest

from likeness.core.export.history import read_pairs
from likeness.core.export.knowledge import Answer, Knowledge
from likeness.core.export.questions import Asker, real_question
from likeness.core.export.typing_style import style_of
from likeness.core.facts.fact import PERSONA_MARK, Cited, Fact, Name
from likeness.core.facts.questions import questions_of
from likeness.core.language.de import first_person as german
from likeness.core.language.en.first_person import in_first_person, note_in_first_person
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.graph_additions import NewRelation, add_relation
from likeness.core.wiki.claims import Claim
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.exports import LIFE, export, records
from support.model_server import ModelServer
from support.strong_model import StrongModel, build_with, fact, named, written
from support.topics import judge

READER = StrongModel(
    [
        fact(
            "Hull",
            "Ada lives in Hull.",
            "home",
            named("Hull", "place"),
            until="2024-06",
            questions=["Where do you live?"],
            answer="I live in Hull.",
        ),
        fact(
            "Bristol",
            "Ada lives in Bristol.",
            "home",
            named("Bristol", "place", "lives_in", time="started"),
            change=True,
            since="2024-06",
            questions=["Which city is home?"],
            answer="Bristol is home now.",
        ),
        fact("asthma", "Ada has asthma.", "health", questions=["Any ailments?"], answer="I have asthma."),
        fact(
            "cello", "Ada plays the cello.", "interest", questions=["Do you play anything?"], answer="The cello, yes."
        ),
    ],
    overview=[written("Ada is a cellist in Bristol.", "Bristol", "cello", answer="I am a cellist in Bristol.")],
)


@pytest.fixture
def read():
    """A dataset that a strong model has read, and that model."""
    first = chat("Ben: hi", "Ada: i live in Hull", "Ada: my asthma is bad", "Ada: i play the cello")
    dataset = make_dataset([*first, *chat("Ben: news?", "Ada: moved to Bristol", start="2024-06-02T08:00:00")])
    with ModelServer() as server:
        server.respond = READER
        build_with(dataset, server)
        server.requests.clear()
        yield dataset, server


def pairs(dataset):
    return {pair.question: pair.answer for pair in read_pairs(dataset) if pair.kind == "fact"}


def test_what_a_strong_model_has_read_needs_no_model_again_and_tells_the_past_as_past(read):
    dataset, _ = read
    report = export(dataset)
    assert "I live in Hull." not in pairs(dataset).values()
    assert pairs(dataset).items() >= {
        ("Which city is home?", "Bristol is home now."),
        ("Where did you use to live?", "I used to live in Hull."),
        ("How would you introduce yourself?", "I am a cellist in Bristol."),
    }
    profile, summary = (report.path / "profile.md").read_text(encoding="utf-8"), likeness("wake-up").out
    assert "I am Ada Quill. I am a cellist in Bristol." in profile
    assert summary.startswith("Ada Quill\nWho: Ada is a cellist in Bristol")
    assert "Hull" not in profile + summary
    probes = {probe["question"]: probe["keywords"] for probe in records(report.path / "probes.json")["probes"]}
    assert (probes["Which city is home?"], probes["Do you play anything?"]) == (["Bristol"], ["cello"])


def test_no_tuning_example_tells_a_former_home_as_current(read):
    dataset, _ = read
    folder = export(dataset, format="tuning", eval_share=0).path
    examples = (folder / "train.jsonl").read_text(encoding="utf-8")
    assert ("live in Hull" in examples.replace("used to live in Hull", ""), "moved to Bristol" in examples) == (
        False,
        True,
    )


def test_a_fact_on_health_that_the_user_types_stays_out_of_the_profile_and_the_wake_up(read):
    dataset, _ = read
    assert "filed under health" in likeness("fact", "add", "Ada takes sertraline for her depression.").err
    likeness("fact", "add", "Ada can juggle.")
    told = (export(dataset).path / "profile.md").read_text(encoding="utf-8") + likeness("wake-up").out
    assert ("sertraline" in told, "juggle" in told) == (False, True)


def test_the_profile_leaves_out_a_relation_that_may_have_ended():
    lines = ["Ada: My girlfriend Mirabel teaches the cello", "Ada: My brother Ziggy is a luthier"]
    dataset = make_dataset([*chat(*lines), *chat("Ada: we broke up", start="2024-06-02T08:00:00")])
    profile = (export(dataset).path / "profile.md").read_text(encoding="utf-8")
    assert ("Mirabel is my girlfriend" in profile, "Ziggy is my brother" in profile) == (False, True)


def test_a_private_fact_gives_a_pair_only_once_accepted_and_nothing_else(read):
    dataset, _ = read
    assert export(dataset).left_out["private matter"] == 1
    assert "Any ailments?" not in pairs(dataset)
    (claim,) = likeness("wiki", "claims", "--page", "private", "--json").json["claims"]
    likeness("wiki", "accept", claim["id"])
    folder = export(dataset).path
    assert pairs(dataset)["Any ailments?"] == "I have asthma."
    rest = [(folder / name).read_text(encoding="utf-8") for name in ("profile.md", "probes.json")]
    assert "asthma" not in "".join([*rest, likeness("wake-up").out])


def test_a_reworded_claim_rewords_its_pair(read):
    dataset, _ = read
    page = dataset.wiki / "interests.md"
    page.write_text(page.read_text(encoding="utf-8").replace("plays the cello", "saws away at the cello"), "utf-8")
    export(dataset)
    assert pairs(dataset)["Do you play anything?"] == "I saw away at the cello."
    assert "The cello, yes." not in pairs(dataset).values()


def test_a_reworded_quote_keeps_the_question_that_still_fits():
    answer = quoted("I love rhubarb and olive oil", "taste", author="user")
    assert first_exchange(replace(answer, reply="Rhubarb is my weakness"))[0] == "Do you like rhubarb?"
    assert "rhubarb" not in first_exchange(replace(answer, reply="Figs are my weakness"))[0]


def test_a_job_gives_no_pair_once_a_later_message_may_have_ended_it_even_a_withheld_one():
    dataset = make_dataset(chat(*LIFE[:2]))
    export(dataset)
    assert "Harbour Maps" in pairs(dataset)["Where do you work?"]
    add_source(dataset, chat("Ben: all ok?", "Ada: well I got sacked", start="2024-05-19T08:00:00"), "later")
    export(judge(dataset, money="sacked"))
    assert "Harbour Maps" not in str(pairs(dataset))


def test_what_the_user_adds_reaches_the_export_even_from_the_latest_reply(read):
    dataset, _ = read
    with Catalog(dataset) as catalog:
        latest = [*catalog.messages()][-1].id
    likeness("fact", "add", "Ada juggles and collects kites.", "--kind", "interest")
    likeness("fact", "add", "Ada loves harbours.", "--kind", "taste", "--message", latest)
    likeness("kg", "add", "Mia", "sister")
    export(dataset, format="tuning", eval_share=0.5)
    taught = {(pair.question, pair.answer) for pair in read_pairs(dataset) if pair.split == "train"}
    assert taught >= {
        ("Tell me about one of your interests.", "I juggle and collect kites."),
        ("Do you like harbours?", "I love harbours."),
        ("Who is Mia?", "Mia is my sister."),
        ("Do you have any siblings?", "Yes, I have a sister, Mia."),
    }


def test_a_strike_takes_the_whole_fact_and_an_edited_answer_all_its_questions(read):
    dataset, _ = read
    likeness("fact", "add", "Ada loves harbours.", "--kind", "taste")
    likeness("kg", "add", "Mia", "sister")
    export(dataset)
    ids = {pair.question: pair.id for pair in read_pairs(dataset)}
    likeness("export", "strike", ids["Who is Mia?"])
    likeness("export", "edit", ids["Do you like harbours?"], "--answer", "Small ones.")
    foreseen = likeness("export", "--dry-run", "--json").json["mix"]
    assert asdict(export(dataset).mix) == foreseen
    assert (foreseen["struck"], foreseen["edited"], foreseen["verdict"]) == (3, 2, "too few")
    assert "Mia" not in str(pairs(dataset))
    assert pairs(dataset)["How do you feel about harbours?"] == "Small ones."


@pytest.mark.parametrize(
    ("lines", "system", "exchange"),
    [
        (
            ["Ben: und, wie ist es bei dir so?", "Ada: ich wohne jetzt in Bonn und das ist auch gut so"],
            "Du bist Ada Quill.",
            ("Wer ist Mia?", "Mia ist meine Schwester."),
        ),
        (
            ["Ben: y tú, ¿qué tal por allí?", "Ada: ahora vivo en Soria con mi hermana y estoy muy bien"],
            "Ada Quill",
            None,
        ),
    ],
)
def test_a_chat_in_another_language_gets_no_english(lines, system, exchange):
    dataset = make_dataset(chat(*lines))
    add_relation(dataset, NewRelation("Mia", "sister"))
    # With a line of the user's the wiki counts as built, which spares the test the large multilingual encoder.
    (dataset.wiki / "notes.md").write_text("# Notes\n\n## Content\n\n- Ada, 1994 [L2]\n", "utf-8")
    folders = [export(dataset, format=name, eval_share=0).path for name in ("tuning", "openai")]
    assert records(folders[0] / "train.jsonl")[0]["messages"][0]["content"] == system
    assert exchange in pairs(dataset).items() if exchange else pairs(dataset) == {}
    said = [turn["content"] for own in folders for row in records(own / "train.jsonl") for turn in row["messages"]]
    said += [(folders[0] / "profile.md").read_text("utf-8")]
    said += [probe["question"] for probe in records(folders[0] / "probes.json")["probes"]]
    assert not {"i", "you", "your", "my", "is", "the", "what", "well", "identity"} & set(words(" ".join(said)))


def quoted(text, kind="pet", asked="", **fields):
    cited = Cited(message_id="1", speaker=PERSONA_MARK, quote=text, timestamp="2024-05-19T08:00:00")
    context = (Cited(message_id="0", speaker="Ben", quote=asked),) * bool(asked)
    own = Fact(id="1", kind=kind, citations=(cited,), context=context, **{"importance": 0.9} | fields)
    claim = Claim("1", "identity", "", text, "", text, "L1", "rule", "pending", (), 1, 1)
    return Answer(own, claim, None, False, (), own.names, text, text, reply=text)


def first_exchange(answer, language="en"):
    found = Asker(Knowledge([answer], [], 0, [], language, listeners=("Ben Hale",)), "Ada").exchanges(answer)
    return next(((own.questions[0], own.answer) for own in found), None)


TRURO, ROASTER = (Name(text="Truro", type="place"),), (Name(text="coffee roaster", type="job"),)


@pytest.mark.parametrize(
    ("answer", "exchange"),
    [
        (quoted("Ooh nice! I love rhubarb too lol how about you?"), ("Do you like rhubarb?", "I love rhubarb lol")),
        (quoted("no, i cant stand jazz so dont ask"), ("Do you like jazz?", "i cant stand jazz")),
        (quoted("I like staying at home"), ("Do you like staying at home?", "I like staying at home")),
        (quoted("my sister Mia lives in Leeds"), ("Where does your sister live?", "my sister Mia lives in Leeds")),
        (quoted("yes, I live in Truro", "home", names=TRURO), ("Where do you live?", "I live in Truro")),
        (
            quoted("I still live in Truro", "home", names=TRURO, is_over=True),
            ("Where did you use to live?", "I used to live in Truro"),
        ),
        (quoted("I'm a coffee roaster", "work", names=ROASTER), ("What do you do for work?", "I'm a coffee roaster")),
        (quoted("I'm a coffee roaster", "taste", names=ROASTER), None),
        (quoted("I live in hope", "home"), None),
        (
            quoted("I love the Pho soup in Hanoi"),
            ("Do you like the Pho soup in Hanoi?", "I love the Pho soup in Hanoi"),
        ),
        (quoted("I love the Bond films"), ("Do you like the Bond films?", "I love the Bond films")),
        (quoted("I love the Thai place"), None),
        (quoted("I love those ones"), None),
        (quoted("I like ferries better"), None),
        (quoted("I hate people who whistle"), None),
        (quoted("I love rhubarb Ben!"), None),
        (quoted("I work at the depot today", "work"), None),
        (quoted("she said hi, I love rhubarb"), None),
        (quoted("I keep two ferrets"), None),
        (quoted("I'm a tea drinker", "work", names=(Name(text="tea", type="job"),)), None),
        (quoted("I love bothhh"), None),
        (quoted("I love radishes", "taste", confidence=0.4), None),
        (quoted("I love radishes", "taste", confidence=0.8), ("Do you like radishes?", "I love radishes")),
        (quoted("I like rowing but not the early bus"), ("Do you like rowing?", "I like rowing")),
        (quoted("I like rowing but I am slow"), ("Do you like rowing?", "I like rowing but I am slow")),
        (quoted("I love using as little as I can"), None),
    ],
)
def test_a_quote_is_asked_only_by_a_question_that_a_clause_of_it_answers(answer, exchange):
    assert first_exchange(answer) == exchange


@pytest.mark.parametrize(
    ("answer", "exchange"),
    [
        (quoted("nee, ich mag keine oliven"), ("Magst du oliven?", "ich mag keine oliven")),
        (quoted("meine schwester heißt ida"), ("Wie heißt deine schwester?", "meine schwester heißt ida")),
        (
            quoted("ich arbeite als bäckerin", "work", is_over=True),
            ("Was hast du früher beruflich gemacht?", "ich hab früher als bäckerin gearbeitet"),
        ),
        (quoted("ich mag das"), None),
    ],
)
def test_a_german_quote_is_asked_in_german(answer, exchange):
    assert first_exchange(answer, "de") == exchange


@pytest.mark.parametrize(
    ("asked", "is_used"),
    [
        ("What kind of flooring do you want?", True),
        ("What do you want for it?", False),
        ("and you?", False),
        ("Mine is pine flooring, what about you?", False),
        ("What flooring are you laying today?", False),
        ("How do you like my flooring?", False),
        ("Which band do you follow?", False),
        ("Lovely flooring you have.", False),
    ],
)
def test_a_real_question_is_used_if_it_stands_alone_and_is_answered(asked, is_used):
    assert bool(real_question(quoted("oak flooring, with some bounce", asked=asked))) is is_used


def test_the_questions_of_a_fact_are_its_own_or_pointed_or_general_and_in_its_language():
    assert questions_of(quoted("I love rhubarb", questions=("Any fruit?",)).fact) == ("Any fruit?",)
    assert questions_of(quoted("I love rhubarb").fact)[0] == "Do you like rhubarb?"
    assert questions_of(quoted("I keep two ferrets").fact) == ("Tell me about the animals in your life.",)
    assert questions_of(quoted("bei uns wohnen jetzt auch noch zwei Frettchen").fact)[0].startswith("Wie ist das")
    assert questions_of(quoted("en mi casa hay dos hurones y una tortuga muy vieja").fact) == ()


def test_an_answer_is_typed_as_the_persona_types_and_a_name_keeps_its_capital():
    casual, careful = style_of(["on my way"] * 30), style_of(["On my way."] * 30)
    assert casual.typed("Yes, I know Rose. Rose is my sister.", ["Rose"]) == "yes, i know Rose. Rose is my sister"
    assert careful.typed("on the ferry") == style_of(["on my way"]).typed("on the ferry") == "On the ferry."


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Plays the viola and teaches chess", "I play the viola and teach chess"),
        ("She lives in Otley with her dog", "I live in Otley with my dog"),
        ("Rhubarb is her weakness", "Rhubarb is my weakness"),
        ("Ines is her weakness", "Ines is her weakness"),
        ("Sam met Ines and her dog", None),
        ("Ben told Sam: “I love rhubarb”", "Ben told me: “I love rhubarb”"),
    ],
)
def test_a_line_of_the_users_may_leave_out_the_name(note, expected):
    assert note_in_first_person(note, "Sam Okafor", ["Ines", "dog"]) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Sam arbeitet in Bonn", "Ich arbeite in Bonn"),
        ("Sam isst gern", "Ich esse gern"),
        ("Sam mag seinen Hund", None),
    ],
)
def test_a_german_line_is_put_in_the_first_person_only_where_that_is_certain(statement, expected):
    assert german.in_first_person(statement, "Sam Okafor") == expected


@pytest.mark.parametrize(
    ("text", "is_whole"),
    [("It was an enormous pond.", False), ("I told him about the pond.", False), ("I dug a pond by hand.", True)],
)
def test_an_unexplained_pronoun_is_noticed(text, is_whole):
    assert quoted(text).stands_alone is is_whole


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Sam Okafor often teaches the cello", "I often teach the cello"),
        ("Ines is Sam's sister", "Ines is my sister"),
        ("Sam lived in Leeds", "I lived in Leeds"),
        ("Family comes first", "Family comes first"),
        ("Sam is a cartographer and lives in Bristol.", None),
        ("Sam thinks that he is late", None),
        ("Sam wohnt in Bonn", None),
    ],
)
def test_a_line_is_put_in_the_first_person_only_where_that_is_certain(statement, expected):
    assert in_first_person(statement, "Sam Okafor") == expected
