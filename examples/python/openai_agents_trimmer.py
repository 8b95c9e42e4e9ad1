"""The OpenAI Agents SDK's ToolOutputTrimmer, with its defaults. Use it with messages=openai."""

import offline  # noqa: F401

from typing import Any

from agents import Agent
from agents.extensions import ToolOutputTrimmer
from agents.run_config import CallModelData, ModelInputData

from protocol import Message, read_settings, serve

settings = read_settings(
    recent_turns=ToolOutputTrimmer.recent_turns,
    max_output_chars=ToolOutputTrimmer.max_output_chars,
    preview_chars=ToolOutputTrimmer.preview_chars,
)
trimmer = ToolOutputTrimmer(
    recent_turns=settings["recent_turns"],
    max_output_chars=settings["max_output_chars"],
    preview_chars=settings["preview_chars"],
)


def to_items(message: Message) -> list[Any]:
    """Convert a chat message to items of the Responses API, which the SDK uses."""
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}]
    items = [{"role": message["role"], "content": message["content"]}] if message["content"] else []
    for call in message.get("tool_calls", []):
        items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
    return items


def compact(messages: list[Message], _max_tokens: int | None) -> list[Message]:
    past = ModelInputData(input=[item for message in messages for item in to_items(message)], instructions=None)
    trimmed: list[Any] = trimmer(CallModelData(model_data=past, agent=Agent(name="agent"), context=None)).input
    # The trimmer changes only outputs, and keeps their order.
    outputs = [item["output"] for item in trimmed if item.get("type") == "function_call_output"]
    results = [message for message in messages if message["role"] == "tool"]
    for result, output in zip(results, outputs, strict=True):
        result["content"] = output
    return messages


serve(compact, logger="openai.agents")
