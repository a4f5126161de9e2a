"""All that a release offered to programs is still offered. To add is free; to rename, retype or remove is not."""

from typing import get_args

from surface.declared import declare
from surface.observed import observe
from surface.record import RECORDS, missing, read

from likeness.core.base.halls import Hall
from likeness.core.facts.relations import TYPES


def test_every_release_is_still_served(home):
    offered = declare(TYPES, get_args(Hall)) | observe(home)
    assert RECORDS
    lost = [f"{path.stem}, {line}" for path in RECORDS for line in missing(read(path), offered)]
    assert not lost, "\n".join(["No longer offered:", *lost])
