"""Headroom's compress, with its defaults but without its Kompress model. Use it with messages=anthropic."""

import offline  # noqa: F401

from headroom import CompressConfig, compress

from protocol import Message, read_settings, serve

settings = read_settings(
    optimize=1,
    protect_recent=CompressConfig.protect_recent,
    min_tokens_to_compress=CompressConfig.min_tokens_to_compress,
)
config = CompressConfig(
    protect_recent=settings["protect_recent"],
    min_tokens_to_compress=settings["min_tokens_to_compress"],
    kompress_model="disabled",
)


def compact(messages: list[Message], _max_tokens: int | None) -> list[Message]:
    return compress(messages, optimize=bool(settings["optimize"]), config=config).messages


serve(compact, logger="headroom")
