"""LiteLLM's trim_messages. Use it with messages=openai, and with budget= or tokens=."""

import offline  # noqa: F401

from itertools import takewhile

from litellm.utils import token_counter, trim_messages

from protocol import Message, read_settings, serve

# The model only selects the tokenizer, o200k. LiteLLM also charges for roles and names, so it stays under the limit.
MODEL = "gpt-4o"


def compact(messages: list[Message], max_tokens: int | None) -> list[Message]:
    if max_tokens is None:
        raise ValueError("trim_messages needs a limit: add budget= or tokens= to the strategy")
    # trim_messages keeps the results at the end whole, and does not count them.
    last_results = list(takewhile(lambda message: message["role"] == "tool", reversed(messages)))
    room = max_tokens - token_counter(MODEL, messages=last_results)
    trimmed: list[Message] = trim_messages(messages, MODEL, max_tokens=room)
    return trimmed


read_settings()
serve(compact, logger="LiteLLM")
