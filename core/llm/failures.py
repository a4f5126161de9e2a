"""What to do when a call fails: wait and try again, or give up with a sentence of our own.

A server's error text may quote the prompt or the key, so it is matched against and never passed on.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from likeness.core.base.errors import LikenessError
from likeness.core.llm.errors import ModelUnavailable, Refused, TooLong
from likeness.core.llm.route import Route

BRIEF_PAUSES = (0.5, 1.5)
FAULT_PAUSES = (1.0, 2.0, 4.0, 8.0)
OUTAGE_PAUSES = (1.0, 2.0, 4.0, 8.0, 15.0, 20.0, 30.0)
RATE_LIMIT_PAUSES = (2.0, 5.0, 15.0, 30.0, 45.0)
LONGEST_WAIT_SECONDS = 120
KEPT = "finished work is kept."

MODERATED = re.compile(
    r"moderation|flagged|guardrail|content[_ ](?:policy|filter|management|exists risk)|usage polic|prohibited_content"
    r"|data_?inspection_?failed|inappropriate content"
)
OVERLONG = re.compile(
    r"context[ _](?:length|window|size|limit|overflow)|\bn_ctx\b|too (?:long|large)|too many tokens"
    r"|maximum (?:number of tokens|prompt length|model length)|token limit"
)
CONTEXT_SIZE = re.compile(
    r"(?:context (?:length|window|size)(?: is| of)?(?: only)?|n_ctx|tokens allowed|(?:prompt|model) length (?:is|of)"
    r"|\blimit(?= \d+, requested)|\d(?: tokens)? (?:>|\\u003e))[\s:=(\"\\]*(\d[\d,]{2,}\d|\d{3})"
)
NO_KEY = re.compile(r"api[_ -]?key|credentials|unauthori[sz]ed")
ABOUT_THE_ACCOUNT = re.compile(r"\bkeys?\b|api_key|limit|quota|account|billing|region|country")
NO_CREDIT = re.compile(r"insufficient[_ ](?:quota|credit|balance)|credit balance|credits are depleted")
PASSING_QUOTA = re.compile(r"resource_exhausted|per[ -]?min")
OVERLOADED = re.compile(r"overloaded|loading model|model is (?:still |currently )?loading|server (?:is )?busy")
TOLD_WAIT = re.compile(r"(?:retrydelay\W+|(?:retry|try again) in )((?:\d+(?:\.\d+)?(?:ms|[hms]))+)")
SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True, slots=True)
class Complaint:
    """What the server itself said, in lower case. litellm's exceptions change the status and drop some words."""

    status: int | None
    said: str
    headers: dict[str, str]
    kinds: frozenset[str]


@dataclass(frozen=True, slots=True)
class Failure:
    """`error` is raised once there has been a retry after each of `pauses`. If it `is_shared`, every call waits."""

    error: LikenessError
    pauses: tuple[float, ...] = ()
    is_shared: bool = False
    may_be_the_prompt: bool = False


def overlong() -> TooLong:
    return TooLong(
        "A prompt is too long for the model's context.",
        hint="Load the model with a longer context, or set context_tokens to what it can take.",
    )


def refused() -> Refused:
    return Refused("The provider's content filter or the model refused this text.", hint="A local model may read it.")


def missing_model(route: Route) -> Failure:
    hint = f"Fetch it with `ollama pull {route.model}`." if route.is_ollama else "Check its name and --api-base."
    return Failure(ModelUnavailable(f"{route.host} has no model {route.model}.", hint=hint))


def complaint_in(error: BaseException) -> Complaint:
    status, said, headers, kinds = None, [], dict[str, str](), set[str]()
    for cause in _causes(error):  # The last is nearest to the wire.
        kinds |= {kind.__name__ for kind in type(cause).__mro__}
        response = getattr(cause, "response", None)
        code = getattr(cause, "status_code", None) or getattr(response, "status_code", None)
        status = code if isinstance(code, int) else status
        said += [str(cause), str(getattr(cause, "body", None) or "")]
        headers |= {name.lower(): value for name, value in getattr(response, "headers", {}).items()}
        with suppress(RuntimeError):  # It is a stream that was not read.
            said.append(getattr(response, "text", ""))
    return Complaint(status, "\n".join(said).lower(), headers, frozenset(kinds))


def stated_context(complaint: Complaint) -> int | None:
    """The size that a complaint of overflow names."""
    return min((int(size.replace(",", "")) for size in CONTEXT_SIZE.findall(complaint.said)), default=None)


def diagnose(error: Exception, route: Route, *, has_answered: bool = False) -> Failure:
    """A server that `has_answered` before and is now gone is likely to be back."""
    complaint = complaint_in(error)
    status, said, kinds = complaint.status or 500, complaint.said, complaint.kinds
    # First, since this complaint quotes the text, which may hold any of the words below.
    if "ContentPolicyViolationError" in kinds or (status in {400, 403, 422, 451} and MODERATED.search(said)):
        return Failure(refused())
    if "TransportError" in kinds:
        return _silence(complaint, route, has_answered)
    if status == 402 or NO_CREDIT.search(said) or _is_quota_for_good(complaint):
        hint = f"Add credit and run it again; {KEPT}"
        return Failure(ModelUnavailable(f"The account at {route.host} has no credit left.", hint=hint))
    if status == 429 and "request too large" not in said:  # That one is more than a whole minute allows.
        return _rate_limit(complaint, route)
    if "ContextWindowExceededError" in kinds or status == 413 or (status <= 500 and OVERLONG.search(said)):
        return Failure(overlong())
    # OpenRouter's 403 is about the input. So is anyone's, if the same key has just been accepted.
    if status == 403 and (has_answered or route.is_openrouter) and not ABOUT_THE_ACCOUNT.search(said):
        return Failure(refused())
    if status in {401, 403} or (status <= 500 and NO_KEY.search(said)):
        hint = f"Set {route.key_variable} in the environment to a key that may use this model."
        return Failure(ModelUnavailable(f"The key for {route.host} is missing or was refused.", hint=hint))
    return _server_failure(complaint, status, route)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while isinstance(error, Exception) and not isinstance(error, LikenessError) and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _is_quota_for_good(complaint: Complaint) -> bool:
    """OpenAI says this of an empty account, and Gemini of a minute that is used up."""
    is_passing = PASSING_QUOTA.search(complaint.said) or _told_wait(complaint) is not None
    return "exceeded your current quota" in complaint.said and not is_passing


def _silence(complaint: Complaint, route: Route, has_answered: bool) -> Failure:
    if "TimeoutException" in complaint.kinds:
        hint = f"Raise timeout_seconds or choose a faster model; {KEPT}"
        return Failure(ModelUnavailable(f"{route.host} did not answer in time.", hint=hint), BRIEF_PAUSES[:1])
    first = "Start it with `ollama serve`" if route.is_ollama else "Check that it is running"
    hint = f"{first}, and that --api-base is right; {KEPT}"
    error = ModelUnavailable(f"Cannot reach the model's server at {route.host}.", hint=hint)
    if has_answered:
        return Failure(error, OUTAGE_PAUSES, is_shared=True)
    return Failure(error, BRIEF_PAUSES if "ConnectError" in complaint.kinds else FAULT_PAUSES)


def _rate_limit(complaint: Complaint, route: Route) -> Failure:
    # Gemini names a wait of seconds even when it is the day's quota that is used up.
    if "perday" in complaint.said or (re.search("per[ -]day", complaint.said) and _told_wait(complaint) is None):
        hint = f"Run it again tomorrow, or raise the quota; {KEPT}"
        return Failure(ModelUnavailable(f"Today's quota at {route.host} is used up.", hint=hint))
    error = ModelUnavailable(f"{route.host} is limiting the rate of calls.", hint=f"Run it again later; {KEPT}")
    return Failure(error, _pauses(complaint, RATE_LIMIT_PAUSES), is_shared=True)


def _server_failure(complaint: Complaint, status: int, route: Route) -> Failure:
    if status == 404:
        return missing_model(route)
    if status > 501 or status in {408, 498} or OVERLOADED.search(complaint.said):
        error = ModelUnavailable(f"{route.host} is overloaded or still starting.", hint=f"Run it again later; {KEPT}")
        return Failure(error, _pauses(complaint, OUTAGE_PAUSES), is_shared=True)
    if 400 <= status < 500 and "HTTPStatusError" in complaint.kinds:
        hint = "Check the model's name, --api-base and model_options with `likeness model test`."
        return Failure(ModelUnavailable(f"{route.host} rejected the request (HTTP {status}).", hint=hint))
    hint = f"Check --api-base and the server's log, then run it again; {KEPT}"
    error = ModelUnavailable(f"{route.host} failed to answer as a model server should.", hint=hint)
    is_fault = status == 500 and "HTTPStatusError" in complaint.kinds
    return Failure(error, _pauses(complaint, FAULT_PAUSES if is_fault else BRIEF_PAUSES), may_be_the_prompt=is_fault)


def _pauses(complaint: Complaint, usual: tuple[float, ...]) -> tuple[float, ...]:
    wait = _told_wait(complaint) or 0.0
    return tuple(max(wait, pause) for pause in usual) if wait <= LONGEST_WAIT_SECONDS else ()


def _told_wait(complaint: Complaint) -> float | None:
    """The header holds seconds or a date. Without it, the body may say "retryDelay: 3s" or "try again in 1m2.5s"."""
    value = complaint.headers.get("retry-after", "")
    with suppress(ValueError):
        if math.isfinite(seconds := float(value)):
            return max(seconds, 0.0)
    with suppress(ValueError):
        moment = parsedate_to_datetime(value)
        return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0.0)
    spans = [re.findall(r"([\d.]+)(ms|[hms])", span) for span in TOLD_WAIT.findall(complaint.said)]
    return max((sum(float(number) * SECONDS[unit] for number, unit in span) for span in spans), default=None)
