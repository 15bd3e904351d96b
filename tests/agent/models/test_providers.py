"""Each provider's quirks. The bodies are model-written from its documentation, not recorded."""

from dataclasses import replace

import pytest

from support.asking import CHOOSE, HELLO, ask, bodies, failure
from support.server import DONE, Raw, call, chunk, error, event, plain
from willbound.agent.models.providers import PROVIDERS

NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
USUAL = {"max_tokens": 100, "tool_choice": "required"}
SENT = {
    "openai": {"max_completion_tokens": 100, "tool_choice": "required", "reasoning_effort": "none"},
    "openrouter": USUAL | {"reasoning": {"effort": "none"}},
    "gemini": USUAL | {"max_tokens": 2148, "reasoning_effort": "low"},
    "anthropic": {"max_tokens": 100},
    "ollama": USUAL | {"reasoning_effort": "none"},
    "lmstudio": USUAL,
    "llamacpp": USUAL | NO_THINKING,
    "vllm": USUAL | NO_THINKING,
}


def google(status, message, **more):
    return plain([{"error": {"code": status, "message": message, **more}}], status)


def in_stream(code, message):
    return Raw([b": PROCESSING\n\n", event({"error": {"code": code, "message": message}})])


COMPLAINTS = [
    ("openai", error(400, "Function tools with reasoning_effort are not supported"), "no_tools"),
    ("openai", error(429, "Rate limit reached on tokens per min", "rate_limit_exceeded"), "rate"),
    ("openrouter", in_stream(502, "Provider disconnected"), "server"),
    ("openrouter", in_stream(402, "Insufficient credits"), "quota"),
    ("openrouter", error(404, "No endpoints found that support tool use."), "no_tools"),
    ("openrouter", error(403, "Your input was flagged"), "refused"),
    ("openrouter", error(429, "Rate limit exceeded: free-models-per-day"), "quota"),
    ("gemini", google(400, "API key not valid."), "key"),
    ("gemini", google(429, "You exceeded your current quota", id="RequestsPerMinute"), "rate"),
    ("gemini", google(429, "You exceeded your current quota", id="RequestsPerDay"), "quota"),
    ("gemini", google(400, "The input token count (9) exceeds the maximum"), "overflow"),
    ("anthropic", error(400, "Your credit balance is too low"), "quota"),
    ("anthropic", error(400, "prompt is too long: 9 tokens > 8 maximum"), "overflow"),
    ("anthropic", error(529, "Overloaded"), "server"),
    ("ollama", error(400, "gemma:2b does not support tools"), "no_tools"),
    ("ollama", Raw([b"404 page not found"], 404, {}), "not_found"),
    ("lmstudio", plain({"error": "loaded with context length of only 4096"}, 400), "overflow"),
    ("llamacpp", error(503, "Loading model"), "server"),
    ("llamacpp", error(500, "tools param requires --jinja flag"), "no_tools"),
    ("llamacpp", Raw([b'error: {"message": "exceeds the available context size"}\n']), "overflow"),
    ("vllm", error(400, '"auto" tool choice requires --enable-auto-tool-choice'), "no_tools"),
    ("vllm", error(400, "'max_tokens' is too large. The maximum context length is 9"), "overflow"),
]


@pytest.fixture(autouse=True)
def keys(home, monkeypatch):
    for provider in PROVIDERS:
        if provider.key_variable:
            monkeypatch.setenv(provider.key_variable, f"secret-of-{provider.name}")


@pytest.mark.parametrize("provider", [p for p in PROVIDERS if p.base_url], ids=lambda p: p.name)
def test_a_provider_is_sent_its_own_parameters_and_key_and_no_more(answering, route, provider):
    ask(answering(call("talk"), provider=provider.name), CHOOSE)
    assert bodies(route)[0] == SENT[provider.name] | {
        "model": "m",
        "messages": CHOOSE.messages,
        "tools": CHOOSE.tools,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    request = route.calls.last.request
    assert request.url == f"{provider.base_url}/chat/completions"
    key = provider.key_variable and f"Bearer secret-of-{provider.name}"
    assert request.headers.get("authorization") == key


@pytest.mark.parametrize(("provider", "answer", "fault"), COMPLAINTS)
def test_a_providers_complaint_is_understood(answering, provider, answer, fault):
    assert failure(answering(answer, provider=provider), CHOOSE).fault == fault


def test_prose_is_asked_for_with_the_tools_kept_so_that_the_prefix_is_too(answering, route):
    ask(answering("Hi."), replace(CHOOSE, must_call=False))
    assert (bodies(route)[0]["tools"], bodies(route)[0]["tool_choice"]) == (CHOOSE.tools, "none")


def test_a_schema_is_sent_and_dropped_if_it_is_refused(answering, route):
    model = answering(error(400, "This response_format type is unavailable"), "{}")
    ask(model, replace(HELLO, schema={"type": "object"}))
    first, second = bodies(route)
    assert first["response_format"]["json_schema"]["schema"] == {"type": "object"}
    assert "response_format" not in second


def test_a_model_that_must_reason_is_given_room_to(answering, route):
    refusal = error(400, "Unsupported value: 'reasoning_effort' does not support 'none'.")
    ask(answering(refusal, "Hi.", provider="openai"))
    assert "reasoning_effort" not in bodies(route)[1]
    assert bodies(route)[1]["max_completion_tokens"] == 2148


def test_geminis_signature_is_echoed_on_its_call(answering):
    signed = {"google": {"thought_signature": "abc"}}
    sent = {"id": "1", "function": {"name": "talk", "arguments": "{}"}, "extra_content": signed}
    _, done = ask(answering(Raw([chunk("stop", tool_calls=[sent])]), provider="gemini"), CHOOSE)
    assert done.message == {"role": "assistant", "tool_calls": [sent | {"type": "function"}]}


def test_openrouters_reasoning_is_echoed_in_whole_blocks(answering):
    text = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 0, "data": "x"}
    details = [text | {"text": "Le"}, text | {"text": "t"}, text | {"signature": "s"}, sealed]
    pieces = [*(chunk(reasoning_details=[each]) for each in details), chunk(content="Hi."), DONE]
    _, done = ask(answering(Raw(pieces), provider="openrouter"))
    assert done.message["reasoning_details"] == [text | {"text": "Let", "signature": "s"}, sealed]
