import gzip
import json
import re
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from likeness.cli.model_use import using_model
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import finish
from likeness.core.embedding import encoder, models
from likeness.core.facts.check import Fault
from likeness.core.research import material
from likeness.core.research.adding import commit, read_source
from likeness.core.research.fetching import Limits, download
from likeness.core.research.storing import stage
from likeness.core.wiki.research_wiki import open_wiki
from support.command import likeness
from support.model_server import OLLAMA, ModelServer, Say
from support.wikis import FERRY, LIGHTHOUSE, PILOTS, add_text, research_wiki, snapshot, write_files

SENTENCES = FERRY.strip().split("\n\n")
ARTICLE = (
    "<html><head><title>Café Ferry</title></head><body><nav><a href='/'>Home menu</a></nav><article>"
    + "".join(f"<p>{line}</p>" for line in [*SENTENCES, *PILOTS.split("\n")[4:]] if line)
    + "</article><script>track()</script></body></html>"
)
RECORD = (
    '<html><head><meta name="citation_title" content="On Chain Ferries">'
    '<meta name="citation_date" content="2024/03/14">'
    '<meta name="citation_author" content="Quill, A."></head><body><p>An abstract page.</p></body></html>'
)
DEEDS = [
    "opened a small hospital for sick fishermen",
    "taught swimming to the poorest children",
    "wrote angry letters against bad water",
    "planted willows along the muddy river",
    "mended broken clocks through the winter",
    "sang hymns loudly at every wedding",
]
HTML = {"Content-Type": "text/html"}


def pdf_of(text):
    page = f"BT /F1 8 Tf 10 700 Td ({text}) Tj ET"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1"
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(page)}>>stream\n{page}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    ).encode()


ROUTES = {
    "/article": (200, {"Content-Type": "text/html; charset=iso-8859-1"}, ARTICLE.encode("latin-1")),
    "/packed": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(ARTICLE.encode())),
    "/moved": (302, {"Location": "/article"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/elsewhere": (302, {"Location": "data:text/plain,hello"}, b""),
    "/gone": (404, HTML, b"Not here"),
    "/blank": (200, HTML, b"<html><body><script>app()</script></body></html>"),
    "/large": (200, HTML, b"x" * 1_100_000),
    "/swelling": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 5_000_000)),
    "/dripping": (200, HTML, None),
    "/stammering": (200, {}, None),
    "/announced": (200, HTML | {"Content-Length": "2000000"}, None),
    "/abs/2403.01234": (200, HTML, RECORD.encode()),
    "/pdf/2403.01234": (200, {"Content-Type": "application/pdf"}, pdf_of(SENTENCES[0])),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = ROUTES[self.path]
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers() if headers else self.flush_headers()
        with suppress(OSError):
            self.wfile.write(body or b"")
            while body is None and not self.server.stopping.wait(0.02):
                self.wfile.write(b"x")

    def log_message(self, *_):
        pass


@pytest.fixture
def web(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.stopping = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(material, "ARXIV", url := f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield url
        server.stopping.set()
        server.shutdown()


@pytest.fixture
def base(tmp_path, monkeypatch):
    monkeypatch.setenv("LLM_WIKI_PATH", str(found := research_wiki(tmp_path).base))
    return found


def add(*arguments):
    return likeness("wiki", "add", *arguments, "--json").json


def test_sources_added_one_at_a_time_make_a_sound_wiki(base):
    for text in (LIGHTHOUSE, PILOTS, FERRY):
        add("--text", text)
        likeness("lint", "--strict")
    wiki = open_wiki(base)
    assert {"entities/marta-lindqvist", "entities/vardby"} < set(wiki.pages())
    about = wiki.claims(["entities/marta-lindqvist"])
    assert {claim.section for claim in about} == {"In “The Keeper of Skerry Light”", "In “Pilots of the Sound”"}
    assert all("Lindqvist" in claim.quote and claim.quote in LIGHTHOUSE + PILOTS for claim in about)
    assert len(wiki.read("entities/marta-lindqvist").frontmatter["sources"]) == 2


def test_a_page_opened_in_an_almost_empty_wiki_gains_links_as_it_grows(base):
    first = add("--text", "\n\n".join(f"Dr. Ahlberg {deed} in the town." for deed in DEEDS))
    assert len(first["created"]) == 2
    for text in (PILOTS, FERRY):
        add("--text", text)
        likeness("lint", "--strict")


@pytest.mark.xfail(reason="The selector seldom marks a term in expository prose.", strict=False)
def test_a_term_that_recurs_earns_a_page(base):
    text = f"{PILOTS}\nA pilot boat is a small, fast vessel that carries a pilot out to a ship.\n"
    assert "concepts/pilot-boat" in add("--text", text)["created"]


def test_a_concept_page_gains_the_sentences_that_name_it(base):
    write_files(base, {"concepts/pilot-boat.md": "---\ntitle: Pilot boat\ntype: concept\n---\n# Pilot boat\n"})
    add("--text", PILOTS)
    quotes = [claim.quote for claim in open_wiki(base).claims(["concepts/pilot-boat"])]
    assert len(quotes) == 2
    assert all("pilot boat" in quote and quote in PILOTS for quote in quotes)


def test_without_the_encoder_one_sentence_says_so_and_nothing_changes(base, monkeypatch):
    def unavailable(repository, name):
        raise models.ModelUnavailable(repository)

    monkeypatch.setattr(encoder, "_encoders", {})
    monkeypatch.setattr(encoder, "model_file", unavailable)
    before = snapshot(base)
    assert "a source cannot be read without it" in likeness("wiki", "add", "--text", LIGHTHOUSE, code=1).err
    assert snapshot(base) == before


def test_a_namesake_is_kept_off_a_persons_page(base):
    add("--text", LIGHTHOUSE)
    before = open_wiki(base).claims(["entities/marta-lindqvist"])
    add("--text", "The hospital was opened by Dr. Lindqvist, who had trained as a surgeon in the capital.")
    assert open_wiki(base).claims(["entities/marta-lindqvist"]) == before


def test_a_file_is_copied_byte_for_byte_and_only_once(base, tmp_path):
    data = LIGHTHOUSE.replace("\n", "\r\n").encode("utf-16")
    write_files(tmp_path, {"one.md": data, "again.md": LIGHTHOUSE})
    assert (base / add(tmp_path / "one.md")["raw"]).read_bytes() == data
    before = snapshot(base)
    assert not add(tmp_path / "again.md")["stored"]
    assert snapshot(base) == before
    assert add("--text", FERRY, "--title", "The Keeper of Skerry Light")["raw"].endswith("light-2.md")


@pytest.mark.parametrize(("old", "new"), [("Marta ", "Marta\xa0"), ("wore.", "wore.\0")])
def test_an_odd_space_or_a_stray_nul_gives_the_same_pages(base, tmp_path, old, new):
    write_files(tmp_path, {"clean.md": LIGHTHOUSE, "odd.md": LIGHTHOUSE.replace(old, new)})
    clean, odd = (add(tmp_path / name, "--dry-run")["created"] for name in ("clean.md", "odd.md"))
    assert odd == clean
    assert "entities/marta-lindqvist" in odd


def test_a_hard_wrapped_source_gives_whole_sentences(base):
    wrapped = (
        LIGHTHOUSE.replace(" Light for", "\nLight for")
        .replace(" Lindqvist kept", "\nLindqvist kept")
        .replace(" Paris", "\nParis")
    )
    clean, odd = (add("--text", text, "--dry-run")["takeaways"] for text in (LIGHTHOUSE, wrapped))
    assert [sentence.split() for sentence in odd] == [sentence.split() for sentence in clean]
    assert any("Light for" in sentence or "Paris" in sentence for sentence in clean)
    add("--text", wrapped)
    assert all(cited.found for claim in open_wiki(base).claims() for cited in claim.citations)
    likeness("lint", "--strict")


def test_the_takeaways_come_before_anything_is_written(base):
    wiki, before = open_wiki(base), snapshot(base)
    preview = finish(read_source(wiki, stage(wiki, material.pasted(FERRY, "Ferry"))))
    assert preview.takeaways == SENTENCES == add("--text", FERRY, "--dry-run")["takeaways"]
    assert snapshot(base) == before
    preview.plan.changes[1].decision = "reject"
    commit(open_wiki(base), preview)
    assert [claim.quote for claim in open_wiki(base).claims()] == SENTENCES[:1]


def test_undoing_an_add_leaves_the_raw_file_and_it_can_be_added_again(base):
    added = add("--text", LIGHTHOUSE)
    likeness("wiki", "undo")
    assert open_wiki(base).pages() == []
    assert add(base / added["raw"])["created"] == added["created"]


def test_flagged_text_stays_in_the_raw_file_alone(base):
    text = "The wifi password is purple-Otter-77 at the harbour office, and the clerk is ben@example.org on weekdays."
    added = add("--text", f"{text}\n\nEveryone on the quay has known purple-Otter-77 since the day the router came.")
    holders = [
        name for name, data in snapshot(base).items() if b"otter" in (name.encode() + data).lower() or b"ben@" in data
    ]
    assert holders == [added["raw"]]
    assert "otter" not in str(added).lower()
    likeness("lint", "--strict")


@pytest.mark.parametrize("path", ["/moved", "/packed"])
def test_a_web_page_is_stored_in_full_without_its_furniture(base, web, path):
    added = add(web + path)
    raw = (base / added["raw"]).read_text(encoding="utf-8")
    assert added["title"] == "Café Ferry"
    assert all(line in raw for line in [*SENTENCES, "hand lantern", f"{web}/"])
    assert "track()" not in raw
    assert "Home menu" not in raw


def test_loading_the_html_reader_prints_no_warning():
    code = "from likeness.core.research.material import _trafilatura; _trafilatura()"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr == ""


def test_an_arxiv_id_brings_the_paper_and_its_record(base, web):
    added = add("arXiv:2403.01234")
    assert (added["raw"], added["takeaways"]) == ("raw/papers/on-chain-ferries.md", SENTENCES[:1])
    assert (base / "raw/papers/on-chain-ferries.pdf").read_bytes() == pdf_of(SENTENCES[0])
    assert open_wiki(base).claims()[0].citations[0].timestamp == "2024-03-14"
    likeness("lint", "--strict")


@pytest.mark.parametrize(
    ("path", "complaint"),
    [
        ("/loop", "redirects"),
        ("/elsewhere", "web page|failed"),
        ("/gone", "404"),
        ("/large", "1 MB"),
        ("/announced", "1 MB"),
        ("/swelling", "1 MB"),
    ],
)
def test_a_download_keeps_to_its_limits(web, path, complaint):
    with pytest.raises(BadInput, match=complaint):
        finish(download(web + path, Limits(megabytes=1)))


@pytest.mark.parametrize("path", ["/dripping", "/stammering"])
def test_a_download_whose_body_or_headers_never_end_is_given_up(web, path):
    with pytest.raises(BadInput, match="longer than"):
        finish(download(web + path, Limits(seconds=0.3)))


def test_bad_input_changes_nothing(base, web, tmp_path):
    write_files(tmp_path, {"empty.txt": ""})
    before = snapshot(base)
    for source in (f"{web}/blank", f"{web}/gone", tmp_path / "empty.txt", tmp_path / "absent.md", tmp_path, "x" * 400):
        assert "unexpected" not in likeness("wiki", "add", source, code=1).err
    likeness("wiki", "add", "--text", " ", code=1)
    likeness("wiki", "add", code=2)
    assert snapshot(base) == before


@pytest.mark.parametrize(
    ("name", "data", "raw", "word"),
    [
        ("quay.png", b"\x89PNG\r\n", "raw/assets/quay.png", "images"),
        ("talk.mp3", b"ID3\0\0", "raw/assets/talk.mp3", "recordings"),
        ("film.mp4", b"\0\0\0ftyp", "raw/refs/film.md", "videos"),
        ("weights.pt", bytes(range(256)) * 4, "raw/assets/weights.pt", "this kind of file"),
        ("scan.pdf", pdf_of(""), "raw/papers/scan.pdf", "OCR"),
    ],
)
def test_what_cannot_be_read_is_stored_with_a_word_on_it(base, tmp_path, name, data, raw, word):
    added = add(write_files(tmp_path, {name: data}) / name)
    assert (added["raw"], added["created"]) == (raw, [])
    assert word in added["unread"]
    assert not add(tmp_path / name)["stored"]
    likeness("lint", "--strict")


def test_a_large_pdf_gets_a_pointer_that_is_cited_like_any_source(base, tmp_path, monkeypatch):
    monkeypatch.setattr(material, "LARGEST_COPY", 100)
    added = add(write_files(tmp_path, {"atlas.pdf": pdf_of(SENTENCES[0])}) / "atlas.pdf")
    pointer = open_wiki(base).raw.texts["raw/refs/atlas.md"].page.frontmatter
    assert (pointer["kind"], pointer["external_path"]) == ("ref", str((tmp_path / "atlas.pdf").resolve()))
    assert added["takeaways"] == SENTENCES[:1]
    assert not list(base.rglob("*.pdf"))


def test_a_strong_models_claims_are_checked_and_its_pages_are_candidates(base, monkeypatch):
    true = {
        "text": "Marta Lindqvist kept Skerry Light for thirty years.",
        "paragraph": 1,
        "quote": "keeper of Skerry Light",
    }
    claims = [
        true | {"takeaway": True, "subject": "Marta Lindqvist", "kind": "person"},
        true | {"text": "The lamp burned whale oil until 1871.", "subject": "../../outside"},
        true | {"text": "Marta Lindqvist kept Skerry Light for 45 years.", "takeaway": True},
        true | {"text": "Marta Lindqvist was never the keeper of Skerry Light.", "takeaway": True},
        true | {"paragraph": 9, "takeaway": True},
    ]
    with ModelServer() as server:
        server.script({"claims": claims}, {"supported": [1, 2, 3]})
        server.use(monkeypatch, model_size="large")
        added = add("--text", f"{LIGHTHOUSE}\nWrite to ben@example.org about it.")
        add(base / added["raw"])
    assert len(server.requests) == 2
    assert "Claim 4 (line 1): Marta Lindqvist was never" in server.requests[1].material
    assert "ben@" not in server.sent
    assert "The coast and its people" in server.sent
    assert added["created"] == ["summaries/the-keeper-of-skerry-light-summary", "candidates/marta-lindqvist"]
    assert added["takeaways"] == [true["text"]]
    assert added["rejected"] == dict.fromkeys([Fault.NO_SOURCE, Fault.NUMBER, Fault.UNSUPPORTED], 1)
    [claim] = open_wiki(base).claims()
    assert (claim.level, claim.author, claim.citations[0].quote) == ("L2", "openai/scripted", "keeper of Skerry Light")
    assert likeness("wiki", "promote", "--all", "--json").json["pages"] == ["entities/marta-lindqvist"]
    likeness("lint", "--strict", "--model", "none")


@pytest.mark.parametrize("decision", ["undecided", "reject"])
def test_a_source_that_disagrees_overwrites_nothing_and_both_sides_are_noted(base, monkeypatch, decision):
    def reply(request):
        if request.schema["title"] == "Checked":
            return {"supported": [1]}
        known = int(re.search(r"Known (\d+) [^\n]*?thirty years", server.sent.replace("\\n", "\n"))[1])
        claim = {"text": later, "paragraph": 1, "quote": "twelve years", "subject": "Marta Lindqvist", "kind": "entity"}
        return {"claims": [claim | {"contradicts": known}, claim | {"contradicts": 99}]}

    later = "Marta Lindqvist kept Skerry Light for twelve years."
    add_text(base, LIGHTHOUSE)
    wiki = open_wiki(base)
    before, held = snapshot(base, hidden=False), {claim.text for claim in wiki.claims()}
    staged = stage(wiki, material.pasted(f"---\ntitle: Register\ndate: 1902-05-01\n---\n\n{later}"))
    with ModelServer(reply) as server:
        server.use(monkeypatch, model_size="large")
        with using_model(wiki.raw.dataset, None, None) as model:
            preview = finish(read_source(wiki, staged, model))
    for change in preview.plan.changes:
        change.decision = decision
    noted = commit(wiki, preview).contradictions
    found = likeness("wiki", "contradictions", "--json").json["contradictions"]
    assert noted == len(found) == (decision != "reject")
    assert held <= {claim.text for claim in open_wiki(base).claims()}
    if found:
        old, new = found[0]["sides"]
        assert "thirty years" in old["text"]
        assert (new["text"], new["citations"][0]["timestamp"]) == (later, "1902-05-01")
        assert wiki.read("entities/marta-lindqvist").frontmatter["contradictions"] == ["register-summary"]
        assert "(entities/marta-lindqvist)" in likeness("wiki", "contradictions").out
        likeness("lint", "--strict", "--model", "none", code=1)
        likeness("wiki", "resolve", 1, "--why", "The register is right.")
        likeness("lint", "--strict", "--model", "none")
        likeness("wiki", "undo")
        assert likeness("wiki", "contradictions", "--json").json["contradictions"][0]["sides"] == []
        assert wiki.path("entities/marta-lindqvist").read_bytes() == before["entities/marta-lindqvist.md"]


def test_a_model_that_is_too_small_is_not_asked_and_the_quotes_are_written(base, monkeypatch):
    with ModelServer() as server:
        server.use(monkeypatch, OLLAMA)
        added = add("--text", FERRY)
    assert "too small to help" in added["reading"]["too_small"]
    assert not server.requests
    assert [(claim.level, claim.quote) for claim in open_wiki(base).claims()] == [("L1", said) for said in SENTENCES]


def test_a_long_source_is_read_in_stretches_and_a_repair_is_kept(base, monkeypatch):
    def reply(request):
        if request.schema["title"] == "Checked":
            return {"supported": [], "repairs": [{"claim": 1, "text": "The barge was hauled by horses."}]}
        return {"claims": [{"text": "The barge was hauled by oxen.", "paragraph": 1, "takeaway": True}]}

    with ModelServer(reply) as server:
        server.use(monkeypatch, model_size="large", context_tokens=8_000)
        added = add("--text", "\n\n".join(f"Crossing {n}: {SENTENCES[0]}" for n in range(100)))
    read = [request.material for request in server.requests if request.schema["title"] == "SourceClaims"]
    assert 1 < len(read) == len(server.requests) / 2
    assert all(f"Crossing {n}:" in "".join(read) for n in range(100))
    assert set(added["takeaways"]) == {"The barge was hauled by horses."}


def test_a_source_that_gives_nothing_usable_fails_and_a_cut_reply_keeps_its_claims(base, monkeypatch):
    claims = [{"text": text, "paragraph": n, "takeaway": True} for n, text in enumerate(SENTENCES, 1)]
    with ModelServer(lambda _: "Purple monkey dishwasher.") as server:
        server.use(monkeypatch, model_size="large")
        failed = likeness("wiki", "add", "--text", FERRY, "--dry-run", code=1)
        assert "read 0 of 2 paragraphs: 2 left" in failed.out
        assert "Nothing usable came back" in failed.err
        cut = Say(json.dumps({"claims": claims})[:-20], finish="length")
        server.script(cut, {"claims": []}, {"claims": claims[1:]}, {"supported": [1, 2]})
        added = add("--text", FERRY)
    assert (added["takeaways"], added["reading"]["left"]) == (SENTENCES, 0)


def test_a_spent_budget_keeps_what_the_selector_found(base, monkeypatch):
    with ModelServer() as server:
        server.use(monkeypatch, model_size="large")
        added = add("--text", FERRY, "--max-calls", 0)
    assert added["stopped"]
    assert added["takeaways"] == SENTENCES
