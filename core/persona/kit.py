"""The `persona` format of an export: a folder that lets any model speak in the person's voice."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain

from likeness.core.base.batches import batched
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import load_settings
from likeness.core.export.chat_formats import openai_example, pieces
from likeness.core.export.folder import ExportFolder
from likeness.core.export.knowledge import read_knowledge
from likeness.core.export.material import Material, Written
from likeness.core.export.pairs import PERSON, Thread
from likeness.core.export.values import Identifier, Record
from likeness.core.persona import layout, readmes
from likeness.core.persona.analysis import measure
from likeness.core.persona.character import describe
from likeness.core.persona.chunks import Chunker
from likeness.core.persona.samples import Sample, as_samples, showing_voice
from likeness.core.privacy.cleared import compose, iso_day
from likeness.core.privacy.gate import Gate

CHUNKS_PER_STEP = 64
MESSAGES_FOR_A_GPU = 20_000
DECIMALS = 6


def write_kit(material: Material, folder: ExportFolder) -> Work[Written]:
    """A `Writer`. The embedding model is the one in the settings."""
    catalog, pseudonyms = material.catalog, material.pseudonyms
    yield Progress("Measuring the voice")
    knowledge = read_knowledge(catalog, material.options)
    analysis = measure(catalog, knowledge, material.options, pseudonyms)
    character = describe(catalog.gate, knowledge, material.profile, analysis, pseudonyms)
    folder.json(layout.ANALYSIS, analysis.model_dump())
    folder.text(layout.SYSTEM_PROMPT, character.text())
    cited = (said for said in character.statements() if said.message_ids)
    folder.lines(layout.PROMPT_SOURCES, ({"text": said.text, "message_ids": _ids(said.message_ids)} for said in cited))

    samples = as_samples(catalog, showing_voice(material.train()), pseudonyms)
    folder.lines(layout.SAMPLES, (_sample_record(catalog.gate, sample) for sample in samples))
    counts = {
        "sample": len(samples),
        "test": _write_test_set(material, folder),
        "pair": (yield from _write_tuning(material, folder)),
        "chunk": (yield from _write_rag(material, folder)),
    }
    sources = yield from _count_sources(material)
    # The date is that of the data, so that the same dataset gives the same kit on any day.
    day = max((source.imported_at[:10] for source in catalog.sources()), default="")
    folder.text(layout.README, catalog.gate.clear(readmes.kit_readme(analysis, day, sources, counts)))
    hashed = (layout.SYSTEM_PROMPT, layout.SAMPLES, layout.OPENAI, layout.CHUNKS)
    return Written(hashed, 2 * (counts["pair"] + counts["test"]))


def _ids(ids: Iterable[str]) -> list[Identifier]:
    return [Identifier(id_) for id_ in ids]


def _sample_record(gate: Gate, sample: Sample) -> Record:
    texts = {"question": sample.question, "answer": sample.answer, "source": sample.source or ""}
    return {**{name: gate.clear(text) for name, text in texts.items()}, "message_ids": _ids(sample.message_ids)}


def _write_test_set(material: Material, folder: ExportFolder) -> int:
    real = (pair for pair in chain.from_iterable(material.held_out()) if pair.answer_by == PERSON)
    with folder.open_lines(layout.TEST_SET) as lines:
        for pairs in batched(real, 500):
            samples = as_samples(material.catalog, pairs, material.pseudonyms)
            lines.extend(_sample_record(material.catalog.gate, sample) for sample in samples)
    return lines.count


def _write_tuning(material: Material, folder: ExportFolder) -> Work[int]:
    with folder.open_lines(layout.OPENAI) as openai, folder.open_lines(layout.ALPACA, as_array=True) as alpaca:

        def write(thread: Thread) -> None:
            openai.extend(openai_example(material.profile.system_prompt, piece) for piece in pieces(thread))
            alpaca.extend(
                {"instruction": pair.question, "input": compose(""), "output": pair.answer} for pair in thread
            )

        yield from material.each(material.train(), write, "Writing pairs")
    folder.text(layout.TUNING_README, material.catalog.gate.clear(readmes.tuning_readme(alpaca.count)))
    return alpaca.count


def _write_rag(material: Material, folder: ExportFolder) -> Work[int]:
    from likeness.core.embedding.encoder import open_encoder
    from likeness.core.persona.flat_index import FlatIndexWriter

    chunker, total = Chunker(material), material.catalog.count()
    encoder = yield from open_encoder(load_settings(), bulk=total > MESSAGES_FOR_A_GPU)
    clear, listed = material.catalog.gate.clear, list[Record]()
    label = cache(clear)
    with folder.open_lines(layout.CHUNKS) as lines, folder.binary(layout.INDEX) as file:
        index = FlatIndexWriter(file, encoder.dimensions)
        for chunks in batched(chunker.chunks(), CHUNKS_PER_STEP):
            texts = [clear(chunk.text) for chunk in chunks]
            vectors = encoder.encode(texts).astype(float).round(DECIMALS)
            index.add(vectors.astype("float32"))
            for chunk, text, vector in zip(chunks, texts, vectors, strict=True):
                id_ = Identifier(f"chunk-{lines.count}")
                place: Record = {"source": label(chunk.source or ""), "date": iso_day(chunk.date) or None}
                about: Record = {"title": label(chunk.title), "own": chunk.own, "message_ids": _ids(chunk.message_ids)}
                lines.add({"id": id_, "text": text, **place, **about, "embedding": vector.tolist()})
                listed.append({"id": id_, **place})
            yield Progress("Embedding passages", chunker.read, total)
    if not lines.count:
        raise BadInput("There is nothing to put in a kit.", hint="Import some messages, or choose more widely.")
    model: Record = {"embedding_model": Identifier(encoder.name), "dimension": encoder.dimensions}
    metric = Identifier("inner_product")
    folder.json(layout.RAG_METADATA, {**model, "metric": metric, "chunk_count": lines.count, "chunks": listed})
    folder.text(layout.RAG_README, clear(readmes.rag_readme(encoder.name, encoder.dimensions)))
    return lines.count


def _count_sources(material: Material) -> Work[dict[str, int]]:
    counts: Counter[str] = Counter()
    chats: set[str] = set()
    for messages in batched(material.options.messages(material.catalog), 5_000):
        yield Progress("Counting the sources", counts.total())
        counts.update("writing" if message.is_document else "message" for message in messages)
        chats.update(message.conversation_id for message in messages if not message.is_document)
    return +Counter(conversation=len(chats), **counts)
