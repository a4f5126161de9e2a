"""Make the next version. It appears whole or not at all."""

import hashlib
import secrets
import shutil
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.files import naming_on_failure, now, write_json
from likeness.core.base.progress import Work
from likeness.core.export import tuning
from likeness.core.export.card import Tally, data_card
from likeness.core.export.copies import check_output, copy_folder
from likeness.core.export.exposure import PARAGRAPHS, paragraphs_of
from likeness.core.export.folder import ExportFolder
from likeness.core.export.formats import TRAINING, TUNING, format_named
from likeness.core.export.gathering import gather, planned_prompts
from likeness.core.export.history import dataset_state, manifest_hash
from likeness.core.export.knowledge import build_missing_wiki
from likeness.core.export.manifest import (
    CARD,
    DRAFT_PREFIX,
    MANIFEST,
    METADATA,
    PROBES,
    PROFILE,
    PROVENANCE,
    ExportManifest,
    files_in,
    new_version,
)
from likeness.core.export.material import Material, Written
from likeness.core.export.mix import Mix
from likeness.core.export.options import ExportOptions
from likeness.core.export.others import Held, is_exact, with_people
from likeness.core.export.pairs import Thread
from likeness.core.export.spool import Spool
from likeness.core.export.training import RAW, trainer_command
from likeness.core.export.upkeep import recover
from likeness.core.export.values import Identifier, Record
from likeness.core.llm.model import Estimate, Model
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.privacy.outgoing import OutgoingCatalog

WIKI_BUILT = "The wiki had never been built, so it was built first, from quotes and with no model."


@dataclass
class ExportReport:
    """`pairs` includes `held_out`. `next_step` introduces `trainer_command`; a format may have neither.

    `withheld` counts the dataset's messages that may not leave, in whole or in part, for a sensitive topic.
    `others` and the two after it are as an `Outlook` has them.
    """

    version: str
    format: str
    path: Path
    export_hash: str
    content_hash: str
    turns: int
    pairs: int
    held_out: int
    raw_turns: int
    sources: int
    profile_words: int
    pending_flags_masked: int
    left_out: dict[str, int]
    withheld: int = 0
    output: Path | None = None
    trainer_command: str = ""
    next_step: str = ""
    notes: list[str] = field(default_factory=list)
    mix: Mix = field(default_factory=Mix)
    others: list[Held] = field(default_factory=list)
    others_exact: bool = True
    messages_left_out: int = 0


def check_export(dataset: Dataset, options: ExportOptions) -> None:
    """Refuse at once whatever would make `make_export` fail at its end. It is for the caller to run this first."""
    format_named(options.format)
    if options.since and options.until and options.since > options.until:
        raise BadInput("--since is later than --until.", hint="Swap the two dates.")
    new_version(dataset, options.version)
    if options.output:
        check_output(dataset, options.output)
    with Catalog(dataset) as catalog:
        options.check_sources(catalog)
        if options.version and catalog.gate.clear(options.version) != options.version:
            raise BadInput("That version tag holds something private.", hint="Choose another tag.")


def estimate_export(dataset: Dataset, options: ExportOptions, model: Model) -> Estimate:
    """Sends nothing. It goes by the wiki as it stands, so run `build_missing_wiki` first."""
    with OutgoingCatalog(dataset) as catalog:
        return model.estimate(planned_prompts(catalog, with_people(catalog, options), model))


def make_export(dataset: Dataset, options: ExportOptions, model: Model | None = None) -> Work[ExportReport]:
    with dataset.writing():
        recover(dataset)
        notes = [WIKI_BUILT] if (yield from build_missing_wiki(dataset)) else []
        draft = dataset.exports / f"{DRAFT_PREFIX}{secrets.token_hex(6)}"
        with OutgoingCatalog(dataset) as catalog, naming_on_failure(dataset.exports):
            try:
                report = yield from _write(catalog, with_people(catalog, options), model, draft)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            if options.output:
                report.output = copy_folder(catalog, report.version, report.path, options.output)
    if options.format == TRAINING:
        report.trainer_command = trainer_command(dataset.slug, report.output or report.path)
        report.next_step = "To train, put a base model in the place of MODEL:"
    elif options.format == TUNING:
        report.next_step, report.trainer_command = tuning.next_step(dataset.slug, report.version, report.output)
    report.notes[:0] = notes
    return report


def _write(catalog: OutgoingCatalog, options: ExportOptions, model: Model | None, draft: Path) -> Work[ExportReport]:
    version, folder = new_version(catalog.dataset, options.version), ExportFolder(draft, catalog.gate)
    with TemporaryFile(dir=draft) as scratch:
        material, gathering = yield from gather(catalog, options, model, Spool(scratch))
        mix, others = yield from gathering.mix(material.split)
        written = yield from format_named(options.format).load_writer()(material, folder)
        tally = yield from _write_provenance(material, folder)
    if not (written.raw_turns or any(kind != "limit" for kind, _ in tally.kinds)):
        hint = " ".join(catalog.notes()) if catalog.screen.hidden else "Import some messages, or choose more widely."
        raise BadInput("There is nothing to export.", hint=hint)
    dropped = gathering.dropped
    dropped["would give away a held-out reply"] = len(material.spool) - tally.pairs
    slug = material.pseudonyms.label(catalog.gate.clear(catalog.dataset.slug))
    folder.text(PROFILE, material.profile.text)
    folder.json(
        PROBES, {"version": Identifier("1"), "slug": slug, "probes": [probe.as_record() for probe in material.probes]}
    )
    manifest = _manifest(material, folder, written, version)
    folder.json(METADATA, _metadata(material, folder, written, tally, manifest, slug))
    folder.text(CARD, catalog.gate.clear(data_card(material, written, tally, dropped, version)))
    manifest.files |= folder.entries(METADATA, CARD)
    if options.format == TUNING:  # It names the version, so it is outside `content_hash` as well.
        folder.text(tuning.README, catalog.gate.clear(tuning.readme(slug, version, tally.pairs - tally.held_out)))
        manifest.files |= folder.entries(tuning.README)
    write_json(draft / MANIFEST, manifest)
    return ExportReport(
        version=version,
        format=options.format,
        path=_publish(material, draft, manifest),
        export_hash=manifest.export_hash,
        content_hash=manifest.content_hash,
        turns=written.turns,
        pairs=tally.pairs,
        held_out=tally.held_out,
        raw_turns=written.raw_turns,
        sources=len(manifest.source_snapshot),
        profile_words=len(material.profile.text.split()),
        pending_flags_masked=catalog.pending_flags(),
        left_out=dict(sorted((+dropped).items())),
        withheld=len(catalog.screen.hidden),
        notes=[*catalog.notes(), *gathering.notes, *written.warnings],
        mix=mix,
        others=others,
        others_exact=is_exact(options),
        messages_left_out=len(options.left_out_ids),
    )


def _write_provenance(material: Material, folder: ExportFolder) -> Work[Tally]:
    tally = Tally()
    with folder.open_lines(PROVENANCE) as lines:

        def write(thread: Thread) -> None:
            for pair in thread:
                tally.add(pair)
                lines.add(pair.as_record())

        yield from material.each(chain(material.train(), material.held_out()), write, "Writing provenance")
    return tally


def _manifest(material: Material, folder: ExportFolder, written: Written, version: str) -> ExportManifest:
    files, digest = folder.entries(*files_in(folder.path)), hashlib.sha256()
    for name in written.hashed:
        with (folder.path / name).open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    listing = "".join(f"{entry.sha256}  {name}\n" for name, entry in files.items())
    return ExportManifest(
        likeness_export=1,
        version=version,
        exported_at=now(),
        export_hash=f"sha256:{digest.hexdigest()[:16]}",
        content_hash=f"sha256:{hashlib.sha256(listing.encode()).hexdigest()[:16]}",
        turns=written.turns,
        params=material.options.as_params(),
        source_snapshot=_exported_snapshot(material),
        files=files,
        evidence={
            PROFILE: sorted(material.profile.message_ids),
            PROBES: sorted({message_id for probe in material.probes for message_id in probe.message_ids}),
        },
    )


def _snapshot(material: Material) -> dict[str, str]:
    chosen = material.options.sources
    sources = (source for source in material.catalog.sources() if not chosen or source.label in chosen)
    names = {name for source in sources for name in source.file_names}
    hashes = sorted(material.catalog.source_hashes().items())
    return {name: f"sha256:{digest[:16]}" for name, digest in hashes if name in names}


def _exported_snapshot(material: Material) -> dict[str, str]:
    """With `raw/` in hand, a plain hash of a source would confirm a guess at a masked PIN, so it is keyed."""
    catalog = material.catalog
    renames = material.options.pseudonyms or material.options.without
    hides = renames or catalog.screen.hidden or any(state != "keep" for _, state in catalog.flag_counts())
    return {
        material.pseudonyms.label(catalog.gate.clear(name)): (
            f"hmac:{catalog.dataset.keyed_hash('source', digest)[:16]}" if hides else digest
        )
        for name, digest in _snapshot(material).items()
    }


def _metadata(
    material: Material, folder: ExportFolder, written: Written, tally: Tally, manifest: ExportManifest, slug: Cleared
) -> Record:
    catalog, about = material.catalog, material.catalog.dataset.manifest()
    raw_files = files_in(folder.path / RAW)
    counts = {"sources": len(catalog.sources()), "total_messages": catalog.count()}
    return {
        "slug": slug,
        "name": material.name,
        "subject_type": catalog.gate.clear(about.subject_type),
        "created_at": catalog.gate.clear(about.created_at),
        "exported_at": Identifier(manifest.exported_at),
        "export_version": Identifier(manifest.version),
        "export_hash": Identifier(manifest.export_hash),
        "source_snapshot": {name: Identifier(digest) for name, digest in manifest.source_snapshot.items()},
        "source": compose("likeness ({slug})", slug=slug),
        "source_count": len(raw_files),
        "total_words": written.raw_words,
        "raw_files": [Identifier(name) for name in raw_files],
        "distilled_turns": written.turns,
        "total_estimated_turns": written.raw_turns + written.turns,
        "dataset_stats": {name: getattr(about.stats, name) for name in type(about.stats).model_fields}
        | counts
        | {"assistant_turns": catalog.count("assistant")},
        "quality": tally.quality(),
        "content_hash": Identifier(manifest.content_hash),
        "export_params": material.options.as_params(),
    }


def _publish(material: Material, draft: Path, manifest: ExportManifest) -> Path:
    """The rename makes the version. If the process dies before the row is written, `recover` writes it."""
    dataset = material.catalog.dataset
    extra: dict[str, object] = {"dataset_state": dataset_state(material.catalog), "manifest_hash": manifest_hash(draft)}
    if paragraphs := sorted(set(paragraphs_of(material.catalog.screen.hidden.values()))):
        extra[PARAGRAPHS] = paragraphs
    row = manifest.as_history_row().model_copy(update={"source_snapshot": _snapshot(material), **extra})
    with dataset.editing_manifest() as about:
        about.export_history.append(row)
        return draft.rename(dataset.exports / manifest.version)
