"""Headroom's compress, with its defaults but without its Kompress model. Use it with messages=anthropic."""

import offline  # noqa: F401

from headroom import compress

from protocol import Message, read_settings, serve

settings = read_settings(optimize=1)


def compact(messages: list[Message], _max_tokens: int | None) -> list[Message]:
    return compress(messages, optimize=bool(settings["optimize"]), kompress_model="disabled").messages


serve(compact, logger="headroom")
