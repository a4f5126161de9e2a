"""The public Python interface. Every other module is internal, and may change in any release.

from likeness.core import api

ada = api.create("ada", "Ada Quill")
ada.ingest("WhatsApp Chat with Ben.txt")
ada.build_wiki()
print(ada.export()["path"])
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from likeness.core.base import library
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, NeedsConsent
from likeness.core.base.plain import as_json
from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.export.formats import TRAINING
from likeness.core.export.options import ExportOptions
from likeness.core.llm.model import Model
from likeness.core.readers.options import ReadOptions
from likeness.core.usecases.datasets import list_library, start_dataset
from likeness.core.usecases.embed import embed_messages
from likeness.core.usecases.exporting import apply_export
from likeness.core.usecases.flag_decisions import apply_decision, plan_decision
from likeness.core.usecases.flag_review import State
from likeness.core.usecases.importing import apply_import, plan_import
from likeness.core.usecases.leaving import judge_if_possible
from likeness.core.usecases.model_setup import use_model
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.overview import overview
from likeness.core.usecases.search import search
from likeness.core.usecases.topic_listing import (
    TopicFilter,
    on_named_topics,
    state_named,
    topic_records,
    topics_named,
    waiting_record,
)
from likeness.core.usecases.topic_marks import load_marks
from likeness.core.usecases.topic_review import Topic
from likeness.core.usecases.wiki_build import build_wiki
from likeness.core.usecases.wiki_claims import list_claims

__all__ = ["KnowledgeBase", "LikenessError", "NeedsConsent", "create", "load", "slugs"]

Record = dict[str, Any]


def slugs() -> list[str]:
    """The datasets in the library."""
    return [listed.dataset.slug for listed in list_library()]


def create(slug: str, name: str) -> "KnowledgeBase":
    return KnowledgeBase(start_dataset(slug, name))


def load(slug: str | None = None) -> "KnowledgeBase":
    """Without a slug, the only dataset there is."""
    return KnowledgeBase(library.open_dataset(slug))


@dataclass(frozen=True)
class KnowledgeBase:
    """One dataset. Results are plain data, shaped like the `--json` of the command of the same name.

    Methods that may call a model use the one in the settings. `yes` agrees to sending text to another machine.
    """

    _dataset: Dataset

    @property
    def path(self) -> Path:
        return self._dataset.path

    def stats(self) -> Record:
        return _record(overview(self._prepared()))

    def ingest(
        self,
        source: str | Path,
        *,
        persona_names: Sequence[str] = (),
        since: str | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        as_document: bool = False,
        speaker_column: str | None = None,
        partial: bool = False,
        embed: bool = True,
    ) -> Record:
        dataset, names = self._dataset, [persona_names] if isinstance(persona_names, str) else persona_names
        settings, options = load_settings(), ReadOptions(since=since, date_order=date_order)
        options = replace(options, as_document=as_document, speaker_column=speaker_column, partial=partial)
        with finish(plan_import(dataset, Path(source), options, names)) as plan:
            report = finish(apply_import(dataset, plan, settings, read=embed))
        if embed and (warning := finish(embed_messages(dataset, settings)).warning):
            report.warnings.append(warning)
        return _record(report) | waiting_record(dataset)

    def topics(self, *, topic: Topic | None = None, person: str | None = None, state: State | None = None) -> Record:
        """The messages on sensitive topics, unmasked. Any that wait for it are checked first."""
        finish(judge_if_possible(self._dataset))
        return _record(topic_records(self._dataset, TopicFilter(topic, person, state)))

    def decide_topics(
        self,
        decision: State | Literal["withhold"],
        *,
        topics: Sequence[str] = (),
        person: str | None = None,
        messages: Sequence[str] = (),
        bursts: Sequence[str] = (),
        yes: bool = False,
    ) -> Record:
        """As `likeness pii decide`. `yes` agrees to losing what holds them, such as a stored export."""
        dataset = self._dataset
        finish(judge_if_possible(dataset))
        named, ids, whole = ([own] if isinstance(own, str) else own for own in (topics, messages, bursts))
        choice = on_named_topics(
            dataset, state_named(decision), topics=topics_named(named), person=person, messages=ids, bursts=whole
        )
        with dataset.writing():
            consequences = finish(plan_decision(dataset, choice))
            if consequences.needs_consent and not yes:
                raise NeedsConsent("\n".join(consequences.describe()), hint="Pass yes=True to agree.")
            pending = finish(apply_decision(dataset, choice))
        return _record(consequences) | {"pending_flags": pending} | waiting_record(dataset)

    def search(self, query: str, *, limit: int = 10) -> list[Record]:
        found = finish(search(self._dataset, load_settings(), query, limit=limit))
        marks = load_marks(self._dataset)
        return [_record(marks.record_of(hit)) for hit in found.hits]

    def build_wiki(self, *, yes: bool = False, hold_back: bool = False) -> Record:
        """`hold_back` keeps the sensitive messages that are still pending from a model on another machine."""
        if model := self._model(yes):
            model.holds_back = hold_back
        report = finish(build_wiki(self._dataset, load_settings(), model, yes=yes))
        if report.failure:
            raise report.failure
        return _record(report.as_record())

    def claims(self) -> list[Record]:
        return [_record(claim.as_record()) for claim in list_claims(self._prepared(), candidates=False)]

    def export(
        self,
        *,
        format: str = TRAINING,
        output: str | Path | None = None,
        pseudonyms: bool = False,
        prompts_only: bool = False,
        without: Sequence[str] = (),
        yes: bool = False,
    ) -> Record:
        options = ExportOptions(
            format=format,
            output=Path(output) if output else None,
            pseudonyms=pseudonyms,
            prompts_only=prompts_only,
            without=(without,) if isinstance(without, str) else tuple(without),
        )
        return _record(finish(apply_export(self._dataset, options, self._model(yes))))

    def _prepared(self) -> Dataset:
        finish(prepare(self._dataset))
        return self._dataset

    def _model(self, yes: bool) -> Model | None:
        return use_model(load_settings(), self._dataset, agreed=yes)


def _record(value: object) -> Record:
    record: Record = json.loads(as_json(value))
    return record
