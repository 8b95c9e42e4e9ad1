"""Headroom's compress, with its defaults but without its Kompress model. Use it with messages=anthropic."""

import offline  # noqa: F401

from headroom import compress

from protocol import Message, read_settings, serve

settings = read_settings(optimize=1)


def compact(messages: list[Message], _max_tokens: int | None) -> list[Message]:
    # Anthropic's API returns a reply as blocks. Headroom leaves those alone, but would rewrite a plain string.
    for message in messages:
        if message["role"] == "assistant" and isinstance(message["content"], str):
            message["content"] = [{"type": "text", "text": message["content"]}]
    return compress(messages, optimize=bool(settings["optimize"]), kompress_model="disabled").messages


serve(compact, logger="headroom")
