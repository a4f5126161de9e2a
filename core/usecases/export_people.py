"""What an export would hold, whose messages among it, and what the user chose to do about them."""

from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.progress import Work
from likeness.core.base.settings import load_settings
from likeness.core.base.text import counted
from likeness.core.export.mix import Mix
from likeness.core.export.options import ExportOptions
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import ScreenedCatalog
from likeness.core.usecases.export_pairs import VersionContents
from likeness.core.usecases.opening import prepare

if TYPE_CHECKING:
    from likeness.core.export.exporter import ExportReport
    from likeness.core.export.others import Held

CHOICES = "export-choices.json"
MOST_NAMED = 5
REWORDED = "Your model will word the examples from facts anew."
NO_WIKI_YET = "The wiki will be built first, which adds examples from facts."


@dataclass(frozen=True)
class Outlook:
    """What the next export would train on, what it would hold of others, and what it would keep back.

    Without `is_exact`, each count is the most that there can be. `left_out` counts the messages that those who are
    left out wrote or are named in, and `unjudged` those that will be checked for sensitive topics first.
    `examples` are under the real names, and as the rules word them.
    """

    others: list["Held"]
    is_exact: bool
    left_out: int
    withheld: int
    unjudged: int
    pending_flags: int
    mix: Mix
    examples: VersionContents = field(default_factory=VersionContents)
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, made: "ExportReport") -> Self:
        """The same of an export that has been made."""
        return cls(
            made.others,
            made.others_exact,
            made.messages_left_out,
            made.withheld,
            0,
            made.pending_flags_masked,
            made.mix,
        )

    def as_record(self) -> dict[str, object]:
        others = {"others": self.others, "others_exact": self.is_exact, "messages_left_out": self.left_out}
        return others | {"mix": self.mix}

    def about_mix(self, options: ExportOptions) -> str:
        mix = self.mix
        return " ".join(
            filter(None, [mix.about_parts(), mix.about_changes(), mix.about_verdict(options, self.withheld)])
        )

    def about_others(self, options: ExportOptions) -> str:
        if not self.others:
            return "The export holds no message that anyone else wrote."
        total = ("" if self.is_exact else "up to ") + counted(sum(held.messages for held in self.others), "message")
        shown, rest = self.others[:MOST_NAMED], self.others[MOST_NAMED:]
        parts = [f"{held.name} ({held.messages:,})" for held in shown] if self.others[1:] else [shown[0].name]
        parts += [f"{len(rest):,} more ({sum(held.messages for held in rest):,})"] * bool(rest)
        who = f"{', '.join(parts[:-1])} and {parts[-1]}" if parts[1:] else parts[0]
        own = "their real name" + "s" * bool(self.others[1:])
        made_up = "made-up names" if self.others[1:] else "a made-up name"
        names = f"under {made_up if options.pseudonyms else own}"
        return f"The export holds {total} written by {who}, {names}."

    def about_left_out(self, options: ExportOptions) -> str:
        who = " or ".join(options.without)
        return f"It leaves out {counted(self.left_out, 'message')} by or about {who}." if who else ""

    def about_kept_back(self) -> list[str]:
        lines = [
            (self.withheld, "message is", "messages are", "withheld for a sensitive topic."),
            (self.unjudged, "message", "messages", "will be checked for sensitive topics first."),
            (self.pending_flags, "flag is", "flags are", "still pending, and will be masked."),
        ]
        return [f"{counted(count, one, many)} {rest}" for count, one, many, rest in lines if count]


class Choices(BaseModel):
    """`without` has keyed hashes of names, so that no name is here for `forget` to miss."""

    pseudonyms: bool = True
    prompts_only: bool = False
    without: list[str] = []


def prepare_export(dataset: Dataset, options: ExportOptions) -> Work[Outlook]:
    """Do what the export would do first, and refuse what it would refuse, so that the counts are final."""
    from likeness.core.export.exporter import WIKI_BUILT, check_export
    from likeness.core.export.knowledge import build_missing_wiki
    from likeness.core.usecases.leaving import prepare_to_leave

    yield from prepare(dataset)
    check_export(dataset, options)
    yield from prepare_to_leave(dataset)
    built = yield from build_missing_wiki(dataset)
    outlook = yield from foresee_export(dataset, options)
    return replace(outlook, notes=(WIKI_BUILT,) * built + outlook.notes)


def foresee_export(dataset: Dataset, options: ExportOptions) -> Work[Outlook]:
    """It judges nothing, calls no model and stores nothing."""
    from likeness.core.export.gathering import Gathering
    from likeness.core.export.knowledge import has_no_wiki
    from likeness.core.export.others import is_exact, with_people
    from likeness.core.export.pseudonyms import Pseudonyms
    from likeness.core.export.spool import Spool

    with ScreenedCatalog(dataset, hides_pending=True) as catalog, BytesIO() as scratch:
        options.check_sources(catalog)
        options = with_people(catalog, options)
        gathering = Gathering(catalog, options, Spool(scratch), Pseudonyms(catalog.gate))
        yield from gathering.pairs(None, is_final=False)
        mix, others = yield from gathering.mix((yield from gathering.split(gathering.profile())))
        unjudged = 0 if catalog.topics.decisions.lets_unjudged_leave else catalog.unjudged
        return Outlook(
            others,
            is_exact(options) and not unjudged,
            len(options.left_out_ids),
            len(catalog.screen.hidden),
            unjudged,
            catalog.pending_flags(),
            mix,
            VersionContents(gathering.examples.in_turn(), gathering.curation.struck, set(gathering.curation.edits)),
            (NO_WIKI_YET,) * has_no_wiki(catalog) + (REWORDED,) * load_settings().has_model,
        )


def people_to_leave_out(dataset: Dataset) -> dict[str, int]:
    """Each other person's name, with how many messages they wrote; the most first."""
    from likeness.core.export.people import other_people

    with Catalog(dataset) as catalog:
        written = {speaker.name: speaker.messages for speaker in catalog.speakers()}
        people = {own.names[0]: sum(written[name] for name in own.speakers) for own in other_people(catalog)}
    return dict(sorted(people.items(), key=lambda row: (-row[1], row[0])))


def with_remembered(dataset: Dataset, options: ExportOptions) -> ExportOptions:
    """With the choices last made in the app. Someone who has been forgotten since is no longer among them."""
    choices, without = read_json(dataset.review / CHOICES, Choices), []
    if keys := set(choices.without):
        from likeness.core.export.people import other_people

        with Catalog(dataset) as catalog:
            people = other_people(catalog)
        without = [own.names[0] for own in people if any(_key(dataset, name) in keys for name in own.names)]
    return options.model_copy(update=choices.model_dump() | {"without": tuple(sorted(without))})


def remember_choices(dataset: Dataset, options: ExportOptions) -> None:
    """Under all of a person's names, since the one that the graph prefers can change."""
    from likeness.core.export.people import other_people

    with Catalog(dataset) as catalog:
        people = other_people(catalog) if options.without else []
    names = [name for own in people if not set(options.without).isdisjoint(own.names) for name in own.names]
    keys = sorted({_key(dataset, name) for name in names})
    choices = Choices(pseudonyms=options.pseudonyms, prompts_only=options.prompts_only, without=keys)
    if choices != read_json(dataset.review / CHOICES, Choices):
        save_listed(dataset, dataset.review / CHOICES, choices)


def _key(dataset: Dataset, name: str) -> str:
    return dataset.keyed_hash("left out", name.casefold())[:16]
