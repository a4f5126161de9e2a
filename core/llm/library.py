"""litellm, imported late and told to keep to itself."""

import logging
import os
import re
from functools import cache
from importlib import import_module
from typing import Any

QUIET_IMPORT = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # Or it fetches its price table,
    "LITELLM_OFFLINE_MODE": "True",  # and tokenizers,
    "LITELLM_MODE": "PRODUCTION",  # and loads any .env that it finds.
}
TALKATIVE = ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy", "openai", "openai._base_client")


@cache
def load_litellm() -> Any:
    os.environ.update(QUIET_IMPORT)
    import litellm

    litellm.suppress_debug_info = True
    litellm.telemetry = False
    litellm.turn_off_message_logging = True
    litellm.disable_hf_tokenizer_download = True
    for name in TALKATIVE:  # Their debug and error lines quote prompts and replies.
        logging.getLogger(name).disabled = True
    return litellm


def listed(provider: str, model: str) -> dict[str, Any]:
    """The model's row in the table that litellm ships. Its own look-ups may ask a server."""
    table = load_litellm().model_cost
    if f"{provider}/{model}" in table:
        return dict(table[f"{provider}/{model}"])
    row = table.get(model, {})
    return dict(row) if str(row.get("litellm_provider", "")).startswith(provider) else {}


def listed_by_maker(model: str) -> dict[str, Any]:
    """The maker's own row for a model that a gateway passes on, as in `anthropic/claude-opus-4.7:beta`."""
    table, name = load_litellm().model_cost, re.split("[:@]", model.rpartition("/")[2].lower())[0]
    return next((dict(table[spelling]) for spelling in (name, name.replace(".", "-")) if spelling in table), {})


def measure_tokens(text: str) -> int:
    """By a tokenizer that litellm ships. Today's models split most languages much as this one does."""
    return len(_tokenizer().encode_ordinary(text))


@cache
def _tokenizer() -> Any:
    load_litellm()
    import_module("litellm.litellm_core_utils.default_encoding")  # Points tiktoken at litellm's files.
    return import_module("tiktoken").get_encoding("o200k_base")
