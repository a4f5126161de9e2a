"""A model for each provider whose key is in the environment. Only whether a key is set is ever looked at."""

import os
import re
from dataclasses import dataclass
from typing import Any

from likeness.core.llm.library import load_litellm
from likeness.core.llm.route import OPENAI_PROTOCOL, STORES_TOKENS

VERSION = r"(\d+(?:[.p-]\d\d?)?)"
FAMILIES = {
    "anthropic": rf"claude-sonnet-{VERSION}",
    "openai": rf"gpt-{VERSION}-(?:terra|mini)",
    "gemini": rf"gemini-{VERSION}-flash",
    "mistral": rf"mistral-large-{VERSION}",
    "deepseek": rf"deepseek-v{VERSION}-pro",
    "xai": rf"grok-{VERSION}",
    "openrouter": rf"deepseek/deepseek-v{VERSION}-pro",
    "groq": rf"openai/gpt-oss-{VERSION}b",
    "cerebras": rf"gpt-oss-{VERSION}b",
    "together_ai": rf"zai-org/GLM-{VERSION}",
    "fireworks_ai": rf"accounts/fireworks/models/glm-{VERSION}",
}
"""Each provider's line of strong models at a middling price. The table says which of them is the newest."""
OTHER_VARIABLES = {"GOOGLE_API_KEY": "gemini", "TOGETHER_API_KEY": "together_ai", "TOGETHERAI_API_KEY": "together_ai"}
NOT_BY_KEY_ALONE = (OPENAI_PROTOCOL - {"openai"}) | STORES_TOKENS | {"ollama", "azure", "azure_ai", "databricks"}
SPECIAL_PURPOSE = re.compile(r"(?i)audio|realtime|search|sonar|vision|guard|code|preview|image|tts|ft:")
LEAST_CONTEXT = 32_000


@dataclass(frozen=True, slots=True)
class HostedModel:
    """Prices are US dollars for a million tokens."""

    name: str
    key_variable: str
    input_price: float
    output_price: float


def hosted_models() -> list[HostedModel]:
    """litellm is loaded only if there is a key."""
    variables = sorted(name for name, value in os.environ.items() if name.endswith("_API_KEY") and value.strip())
    keyed = {OTHER_VARIABLES.get(name) or name.removesuffix("_API_KEY").lower(): name for name in variables}
    providers = [name for name in FAMILIES | keyed if name in keyed and name not in NOT_BY_KEY_ALONE]
    return [model for provider in providers if (model := _model_of(provider, keyed[provider]))]


def _model_of(provider: str, variable: str) -> HostedModel | None:
    """Where no family is known, the general model in the middle of the provider's prices."""
    table = dict(load_litellm().model_cost)
    rows = {name.removeprefix(f"{provider}/"): row for name, row in table.items() if _is_current(row, provider)}
    family = FAMILIES.get(provider)
    versions = {name: found[1] for name in rows if family and (found := re.fullmatch(family, name))}
    general = sorted((row["output_cost_per_token"], n) for n, row in rows.items() if not SPECIAL_PURPOSE.search(n))
    if versions:
        name = max(versions, key=lambda name: float(re.sub("[p-]", ".", versions[name])))
    elif general:
        name = general[len(general) // 2][1]
    else:
        return None
    prices = (round(rows[name][f"{side}_cost_per_token"] * 1e6, 6) for side in ("input", "output"))
    return HostedModel(f"{provider}/{name}", variable, *prices)


def _is_current(row: dict[str, Any], provider: str) -> bool:
    return (
        row.get("litellm_provider") in (provider, f"{provider}_chat")
        and row.get("mode") == "chat"
        and not row.get("deprecation_date")
        and bool(row.get("input_cost_per_token") and row.get("output_cost_per_token"))
        and (row.get("max_input_tokens") or 0) >= LEAST_CONTEXT
    )
