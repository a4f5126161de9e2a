"""For guided set-up: a machine that is the same everywhere, and a model that reads the invented chat well."""

import os

from likeness.core.llm import discovery, machine
from support.strong_model import fact

GOOD_FACTS = [
    fact("moved to Nettlewick", "Wren moved to Nettlewick in 2021.", "home"),
    fact("work as a baker", "Wren works as a baker.", "work"),
    fact("my sister Juniper", "Wren's sister Juniper teaches maths.", "people"),
    fact("greyhound called Biscuit", "Wren has a greyhound called Biscuit.", "pet"),
    fact("played the cello", "Wren is a cellist.", "interest"),
]


def pretend_machine(monkeypatch, *servers, gigabytes=16):
    """Set-up looks at these servers, and never at the usual ports. Ollama is not installed."""
    for name in [name for name in os.environ if name.startswith("OLLAMA_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(discovery.SERVERS_VARIABLE, ",".join(server.url for server in servers) or "none")
    monkeypatch.setattr(machine, "memory_bytes", lambda: gigabytes * 2**30)
    monkeypatch.setattr(machine, "which", lambda _: None)
    monkeypatch.setattr(machine, "INSTALL_ON_WINDOWS", machine.INSTALL)


def pulled(name, parameters="", gigabytes=1.0, **more):
    """A row of Ollama's list."""
    return {"name": name, "size": round(gigabytes * 1e9), "details": {"parameter_size": parameters}} | more
