"""What the contracts in `.importlinter` cannot say for themselves."""

import configparser
from pathlib import Path

import grimp

MOST_SHARED_MODULES = 30
CONTRACTS = Path(__file__).parents[2] / ".importlinter"


def test_outside_the_use_cases_the_front_ends_share_few_core_modules():
    graph = grimp.build_graph("likeness.core", "likeness.cli", "likeness.tui", cache_dir=None)
    cli, tui = (
        {name for module in graph.find_descendants(front) for name in graph.find_modules_directly_imported_by(module)}
        for front in ("likeness.cli", "likeness.tui")
    )
    shared = sorted(name for name in cli & tui if name.startswith("likeness.core.") and ".usecases" not in name)
    assert 0 < len(shared) <= MOST_SHARED_MODULES, shared


def test_the_gate_contract_names_every_package_between_privacy_and_the_use_cases():
    contracts = configparser.ConfigParser()
    contracts.read(CONTRACTS, encoding="utf-8")
    layers = contracts["importlinter:contract:flow"]["layers"].replace("|", " ").split()
    later = {f"likeness.core.{name}" for name in layers[layers.index("usecases") + 1 : layers.index("privacy")]}
    assert later
    assert later <= set(contracts["importlinter:contract:gate"]["source_modules"].split())
