"""What the Python adapters share: their settings, and the lines that they exchange with jevbench."""

import json
import logging
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from logging.handlers import BufferingHandler
from typing import Any, NoReturn

Message = dict[str, Any]

# The second argument is the limit in tokens. It is None unless the strategy has budget= or tokens=.
Compact = Callable[[list[Message], int | None], list[Message]]


def read_settings(**defaults: int) -> dict[str, int]:
    """Return the defaults, changed by the NAME=NUMBER arguments of the command. A bad argument ends the program."""
    settings = dict(defaults)
    for argument in sys.argv[1:]:
        name, _, text = argument.partition("=")
        if not defaults:
            _refuse(argument, "no settings")
        if name not in defaults:
            _refuse(argument, f"NAME=VALUE, with one of these names: {', '.join(defaults)}")
        if not text.isdecimal():
            _refuse(argument, "a whole number")
        settings[name] = int(text)
    return settings


def _refuse(argument: str, wanted: str) -> NoReturn:
    print(f"bad setting {argument}: want {wanted}", file=sys.stderr)
    sys.exit(2)


def serve(compact: Compact, logger: str) -> None:
    """Answer each line of standard input with the messages that compact returns, or with the error that it raises.

    When a part of one of these libraries fails, it logs a warning and returns its input. That would be scored as
    perfect recall, so a warning to the named logger is an error too.
    """
    warnings = BufferingHandler(capacity=sys.maxsize)
    warnings.setLevel(logging.WARNING)
    logging.getLogger(logger).addHandler(warnings)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        reply: dict[str, object]
        try:
            with redirect_stdout(sys.stderr):
                reply = {"messages": compact(request["messages"], request.get("max_tokens"))}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        if warnings.buffer:
            reply = {"error": f"{logger} warned: {warnings.buffer[0].getMessage()}"}
            warnings.flush()
        print(json.dumps(reply), flush=True)
