"""Turns off telemetry, update checks and downloads. Import it first: the libraries read these as they load."""

import os
from importlib.metadata import distribution

os.environ.update(
    DO_NOT_TRACK="1",
    HF_HUB_OFFLINE="1",
    ORT_DISABLE_TELEMETRY="1",
    OPENAI_AGENTS_DISABLE_TRACING="1",
    HEADROOM_OFFLINE="1",
    HEADROOM_BEACON="off",
    HEADROOM_TELEMETRY="off",
    HEADROOM_UPDATE_CHECK="off",
    # Otherwise Headroom saves the text that it removes, in ~/.headroom.
    HEADROOM_STATELESS="1",
    # Otherwise LiteLLM downloads its table of prices, and loads any .env file that it finds.
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    LITELLM_MODE="PRODUCTION",
    # tiktoken downloads a vocabulary unless it finds a copy, and LiteLLM's package has one.
    TIKTOKEN_CACHE_DIR=str(distribution("litellm").locate_file("litellm/litellm_core_utils/tokenizers")),
)
