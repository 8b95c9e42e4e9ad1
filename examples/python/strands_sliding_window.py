"""Strands' SlidingWindowConversationManager, which its agents have by default. Use it with messages=anthropic."""

import offline  # noqa: F401

from types import SimpleNamespace
from typing import Any, cast

from strands import Agent
from strands.agent.conversation_manager import SlidingWindowConversationManager
from strands.types.content import ContentBlock

from protocol import Message, read_settings, serve

settings = read_settings(window_size=SlidingWindowConversationManager().window_size)


def to_blocks(content: str | list[dict[str, Any]]) -> list[ContentBlock]:
    """Convert the content of one of Anthropic's messages to Strands' form."""
    if isinstance(content, str):
        return [{"text": content}]
    return [to_block(block) for block in content]


def to_block(block: dict[str, Any]) -> ContentBlock:
    if block["type"] == "tool_use":
        return {"toolUse": {"toolUseId": block["id"], "name": block["name"], "input": block["input"]}}
    if block["type"] == "tool_result":
        return {
            "toolResult": {
                "toolUseId": block["tool_use_id"],
                "content": [{"text": block["content"]}],
                "status": "error" if block.get("is_error") else "success",
            }
        }
    return {"text": block["text"]}


def compact(messages: list[Message], _max_tokens: int | None) -> list[Message]:
    past = [{"role": message["role"], "content": to_blocks(message["content"])} for message in messages]
    # A real Agent would look for AWS credentials. The manager uses only its messages.
    agent = cast(Agent, SimpleNamespace(messages=past))
    manager = SlidingWindowConversationManager(window_size=settings["window_size"])
    manager.apply_management(agent)
    # The manager only removes messages from the start.
    return messages[manager.removed_message_count :]


serve(compact, logger="strands")
