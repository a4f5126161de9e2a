from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts import entailment


def without_entailment(monkeypatch):
    """As on a machine that has never downloaded the model, and is offline."""

    def unavailable(_kind, name, _device):
        raise ModelUnavailable(name)

    monkeypatch.setattr(entailment, "_models", {})
    monkeypatch.setattr(entailment, "torch_model", unavailable)
