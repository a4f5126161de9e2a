"""The calls themselves, through litellm: bounded retries, and what each outcome teaches about the model."""

import json
import re
import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from time import monotonic
from typing import Any

from likeness.core.base.progress import Result
from likeness.core.base.settings import Settings
from likeness.core.llm import backoff
from likeness.core.llm.dialect import Dialect, Request
from likeness.core.llm.errors import ModelUnavailable, Refused, TooLong, UnusableReply
from likeness.core.llm.estimate import HOSTED_PACE, LOCAL_PACE, Pace
from likeness.core.llm.failures import Complaint, Failure, complaint_in, diagnose, overlong, refused, stated_context
from likeness.core.llm.library import load_litellm, measure_tokens
from likeness.core.llm.profile import THINKING_TOKENS, Profile, find_profile
from likeness.core.llm.prompt import TOKENS_PER_TURN, Prompt, count_tokens
from likeness.core.llm.replies import Reply, visible_so_far, without_thinking
from likeness.core.llm.route import Route, find_route

MOST_THINKING_TOKENS = 32_000
LEAST_CONTEXT = 2_048
"""A server that names no size is not taken to have less."""
OLLAMA_WINDOWS = [2**power for power in range(11, 19)]
REPLY_LIMIT = re.compile(r"max_(?:completion_|output_|new_)?tokens|maxoutputtokens")
FINISH_MARKS = ("received_finish_reason", "intermittent_finish_reason", "received_any_finish_reason")
"""Where litellm notes that the server ended a stream. It makes up a "stop" for one that simply breaks off."""


@dataclass(frozen=True, slots=True)
class _Ending:
    """What a server sent. `finish` is None if it never said that the reply was over."""

    text: str
    reasoning: str
    finish: str | None
    usage: Any


class Connection:
    """Any thread may use it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._profile: Profile | None = None
        self._backoff = backoff.Backoff(1)
        self._lock = threading.RLock()
        self._has_answered = self._is_sound = False
        self._can_stream = True
        self._seconds_taken = self._seconds_guessed = 0.0

    @cached_property
    def route(self) -> Route:
        return find_route(self._settings)

    @property
    def hindrance(self) -> str:
        """Why all calls are waiting, if they are."""
        return self._backoff.reason

    @property
    def pace(self) -> Pace:
        return self._usual_pace.slower(self._seconds_taken / self._seconds_guessed if self._seconds_taken else 1)

    def profile(self) -> Profile:
        with self._lock:
            if self._profile is None:
                self._profile = find_profile(self._settings, self.route)
                self._backoff = backoff.Backoff(self._profile.parallel_calls)
            return self._profile

    def sure_profile(self, stop: threading.Event) -> Profile:
        """Waits for a server that could not say yet where the model runs."""
        retries = 0
        while self.profile().server.obstacle:
            found = find_profile(self._settings, self.route)
            if not found.is_local:  # The prompts were made for a local model, which may see more.
                raise ModelUnavailable(
                    f"The model turns out to run at {found.host}, so nothing was sent.",
                    hint="Run it again to be asked about that, or choose a local model.",
                )
            with self._lock:
                self._profile = found
            if obstacle := found.server.obstacle:
                if retries >= len(obstacle.pauses):
                    raise obstacle.error
                if obstacle.is_shared and not retries:
                    backoff.announce_wait(obstacle.error.message)
                backoff.pause(obstacle.pauses[retries], stop)
                retries += 1
        return self.profile()

    def measure(self, prompt: Prompt) -> int:
        """The tokens that the server is likely to count. A service reads the schema that it enforces, too."""
        texts = [message["content"] for message in self._dialect.chat(prompt, self.profile())]
        if prompt.schema and not (self.route.is_loopback or self.route.is_on_own_network):
            texts.append(json.dumps(prompt.json_schema, separators=(",", ":")))
        return sum(measure_tokens(text) + TOKENS_PER_TURN for text in texts)

    def complete(self, prompt: Prompt, longest: int, stop: threading.Event) -> Reply:
        def call(request: Request) -> Reply:
            began = monotonic()
            response = load_litellm().completion(**request)
            choice = response.choices[0]
            message, extras = choice.message, getattr(choice.message, "provider_specific_fields", None) or {}
            is_refusal = extras.get("refusal") or getattr(message, "refusal", None)
            finish = "content_filter" if is_refusal else choice.finish_reason
            ending = _Ending(message.content or "", _reasoning(message), finish, getattr(response, "usage", None))
            return self._reply(prompt, request, ending, monotonic() - began)

        return self._retrying(call, prompt, longest, stop, streams=False)

    def stream(self, prompt: Prompt, longest: int, stop: threading.Event) -> Generator[str | Reply, None, None]:
        """The pieces, and last the whole. Only the start is retried: words that were shown cannot be taken back."""

        def begin(request: Request) -> tuple[Request, float, Any, list[Any]]:
            began, opening = monotonic(), []
            response = load_litellm().completion(**request)
            while (chunk := next(response, None)) is not None:  # A service may accept a call, and then fail it.
                opening.append(chunk)
                if stop.is_set() or any(choice.delta.content or _reasoning(choice.delta) for choice in chunk.choices):
                    break
            return request, began, response, opening

        if self._can_stream:
            request, began, response, opening = self._retrying(begin, prompt, longest, stop, streams=True)
            if self.route.is_ollama and any(map(_is_a_dropped_tag, opening)):
                response.close()
                self._can_stream = False
        if not self._can_stream:
            whole = self.complete(prompt, longest, stop)
            yield from (whole.text, whole)
            return
        text, reasoning, finish, usage = "", "", None, None
        try:
            for chunk in chain(opening, response):
                usage = getattr(chunk, "usage", None) or usage
                for choice in chunk.choices:
                    finish = choice.finish_reason or finish
                    reasoning += _reasoning(choice.delta)
                    if choice.delta.content:
                        text += choice.delta.content
                        yield choice.delta.content
                # An answer may not run on through the room that is meant for thinking.
                if stop.is_set() or (not finish and count_tokens(visible_so_far(text)) > 2 * prompt.max_tokens):
                    break
            else:
                finish = finish if any(getattr(response, mark, None) for mark in FINISH_MARKS) else None
        except Exception as error:
            finish = "content_filter" if isinstance(diagnose(error, self.route).error, Refused) else None
        finally:
            response.close()  # A server goes on writing, and billing, until the connection closes.
        yield self._reply(prompt, request, _Ending(text, reasoning, finish, usage), monotonic() - began)

    @cached_property
    def _dialect(self) -> Dialect:
        return Dialect(self._settings, self.route)

    @property
    def _usual_pace(self) -> Pace:
        return LOCAL_PACE if self.profile().is_local or self.route.is_on_own_network else HOSTED_PACE

    def _retrying(
        self, call: Callable[[Request], Result], prompt: Prompt, longest: int, stop: threading.Event, *, streams: bool
    ) -> Result:
        retries = 0
        while True:
            with self._backoff.turn(stop) as round_:
                with self._lock:
                    request = self._dialect.request(prompt, self.profile(), longest, streams=streams)
                try:
                    result = call(request)
                except Exception as error:  # Besides openai.OpenAIError, litellm lets httpx and parsing errors through.
                    complaint = complaint_in(error)
                    failure = diagnose(error, self.route, has_answered=self._has_answered)
                else:
                    self._has_answered = self._is_sound = True
                    self._backoff.passed(round_)
                    return result
                if failure.is_shared:
                    if self._backoff.hold(round_, failure.pauses, failure.error.message, stop):
                        continue
                    break
            if isinstance(failure.error, Refused):
                break
            if shorter := self._learn_limits(prompt, longest, complaint, failure):
                longest = shorter
            elif isinstance(failure.error, TooLong) or not self._dialect.learn(request, complaint):
                if retries >= len(failure.pauses):
                    break
                backoff.pause(failure.pauses[retries], stop)
                retries += 1
        if failure.may_be_the_prompt and self._is_sound:
            self._is_sound = False  # One prompt can trip a server. If the next does too, it is the server.
            raise UnusableReply(f"{self.route.host} kept failing on one prompt.", hint="See the server's log.")
        raise failure.error  # Outside the handler, so that no traceback carries the server's words.

    def _learn_limits(self, prompt: Prompt, longest: int, complaint: Complaint, failure: Failure) -> int | None:
        """A shorter limit for the reply, if the complaint shows that one would pass."""
        said = complaint.said
        if complaint.status in {400, 422} and REPLY_LIMIT.search(said) and not re.search("context|input|prompt", said):
            named = [int(number) for number in re.findall(r"(?<![\w.-])\d{4,6}\b", said) if int(number) < longest]
            if named:
                self._revise(most_output=max(named))
                return max(named)
        if not isinstance(failure.error, TooLong):
            return None
        if stated := stated_context(complaint):
            with self._lock:
                self._revise(window=stated, context_tokens=min(stated, self.profile().context_tokens))
        if longest > prompt.max_tokens and self.profile().fits(prompt):  # The room for thinking may be to blame.
            shorter = self.profile().longest_reply(prompt)
            return shorter if shorter < longest else prompt.max_tokens
        self._rule_out(prompt)
        return None

    def _rule_out(self, prompt: Prompt) -> None:
        """It overflowed. If it still seems to fit, the server has less room or counts more tokens than we thought."""
        with self._lock:
            if (profile := self.profile()).fits(prompt):
                less = max(LEAST_CONTEXT, (prompt.tokens + prompt.max_tokens) * 2 // 3)
                self._revise(context_tokens=min(less, profile.context_tokens))

    def _revise(self, **changes: Any) -> None:
        with self._lock:
            self._profile = replace(self.profile(), **changes)

    def _reply(self, prompt: Prompt, request: Request, ending: _Ending, seconds: float) -> Reply:
        read = getattr(ending.usage, "prompt_tokens", 0) or prompt.tokens
        written = getattr(ending.usage, "completion_tokens", 0) or count_tokens(ending.reasoning + ending.text)
        with self._lock:
            self._seconds_taken += seconds
            self._seconds_guessed += self._usual_pace.seconds(read, written)
        fault: UnusableReply | None = None
        if ending.finish == "content_filter":
            fault = refused()
        elif self._was_trimmed(prompt, read, written):
            fault = overlong()
            self._rule_out(prompt)
        may_do_better = not fault and self._learn_thinking(prompt, request, ending, written)
        text = ending.text.encode(errors="replace").decode()
        return Reply(text, read, written, ending.finish in {"length", None}, fault, may_do_better)

    def _was_trimmed(self, prompt: Prompt, read: int, written: int) -> bool:
        """Ollama drops the start of a prompt and says nothing. Under OpenAI's protocol it also picks the window."""
        profile = self.profile()
        if self.route.is_ollama:
            return read + written >= (profile.window or profile.context_tokens)
        is_full = any(abs(read - window) <= 2 for window in OLLAMA_WINDOWS)
        if profile.server.is_ollama and is_full and prompt.tokens > read:
            self._revise(window=read, context_tokens=min(read, profile.context_tokens))
            return True
        return False

    def _learn_thinking(self, prompt: Prompt, request: Request, ending: _Ending, written: int) -> bool:
        """Whether thinking kept the model from answering, and the next call will allow for that."""
        answer = without_thinking(ending.text)
        was_told_not_to = request.get("think") is False and "think" not in self._settings.model_options
        if not answer and ending.finish == "stop" and was_told_not_to and self.profile().thinking_tokens:
            self._dialect.must_think = True
            return True
        thought = _thinking_in(ending, answer, written)
        if not thought:
            return False
        with self._lock:
            profile, given = self.profile(), request.get("max_tokens") or request["max_completion_tokens"]
            room, is_starved = given - prompt.max_tokens, ending.finish == "length"
            wanted = min(max(4 * room, THINKING_TOKENS), MOST_THINKING_TOKENS) if is_starved and thought > room else 0
            self._revise(
                thinking_tokens=max(profile.thinking_tokens, THINKING_TOKENS, wanted),
                likely_thinking_tokens=(thought + (profile.likely_thinking_tokens or thought)) // 2,
                may_ramble=False,
            )
            is_fixed = "max_tokens" in self._settings.model_options
            return is_starved and not is_fixed and self.profile().longest_reply(prompt) > given


def _reasoning(message: Any) -> str:
    return str(getattr(message, "reasoning_content", None) or "")


def _is_a_dropped_tag(chunk: Any) -> bool:
    """From an Ollama stream litellm takes the <think> tags, and passes on what stood between them as the answer."""
    return any(getattr(choice.delta, "reasoning_content", None) == "" for choice in chunk.choices)


def _thinking_in(ending: _Ending, answer: str, written: int) -> int:
    """In tokens. Servers count it apart, send it apart, leave it in the text, or only bill it."""
    counted = getattr(getattr(ending.usage, "completion_tokens_details", None), "reasoning_tokens", None) or 0
    if not answer:
        return written if ending.finish == "length" else 0
    if counted or ending.reasoning or answer != ending.text.strip():
        return max(counted, written - count_tokens(answer), 1)
    is_billed_for_more = written > len(answer.encode(errors="replace")) + 8  # No token is shorter than a byte.
    return written - count_tokens(answer) if is_billed_for_more and ending.finish == "length" else 0
