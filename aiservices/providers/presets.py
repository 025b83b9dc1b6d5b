"""All that differs between providers, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal


class Quirk(Enum):
    """Ways in which a server departs from plain chat completions."""

    RETURNS_REASONING = auto()  # reasoning_content goes back as it came
    DEMANDS_REASONING = auto()  # and every assistant message needs some
    MISTRAL = auto()  # no stream_options, nine-character call ids, no user message straight after a result
    OUTPUT_OMITS_REASONING = auto()
    ROUTES_BY_CONVERSATION = auto()
    QUOTA_MEANS_RATE = auto()  # insufficient_quota is a limit for each minute


@dataclass(frozen=True, slots=True)
class Preset:
    id: str
    name: str
    endpoint: str
    model: str
    variable: str  # the key is in {variable}_API_KEY
    context: int  # input tokens to count on; a model that has fewer says so, and the limit is lowered
    wire: Literal["completions", "responses", "messages", "gemini"] = "completions"
    other_hosts: tuple[str, ...] = ()  # the vendor's, as patterns
    self_hosted: bool = False  # needs no key, and may be reached without TLS
    lists_models: bool = True
    takes_pdf: bool = False
    text_only: str = ""  # a pattern for the models that take no images
    max_output: int | None = None  # sent only where it is required or the default is small
    extras: Mapping[str, object] = field(default_factory=dict)  # sent along with tools
    quirks: frozenset[Quirk] = frozenset()
    hint: str = ""

    @property
    def key_variable(self) -> str:
        return f"{self.variable}_API_KEY"


_THINKS = frozenset({Quirk.RETURNS_REASONING, Quirk.DEMANDS_REASONING})

_ROWS = (
    Preset(
        "azure", "Azure OpenAI", "", "", "AZURE_OPENAI", 272_000, "responses",
        other_hosts=("*.openai.azure.com", "*.cognitiveservices.azure.com", "*.services.ai.azure.com"),
        lists_models=False, takes_pdf=True,
        hint="The endpoint is https://RESOURCE.openai.azure.com, and the model is the name of your deployment.",
    ),
    Preset(
        "openai", "OpenAI", "https://api.openai.com/v1", "gpt-6.1-terra", "OPENAI", 922_000, "responses",
        other_hosts=("*.api.openai.com",), takes_pdf=True,
    ),
    Preset(
        "anthropic", "Anthropic", "https://api.anthropic.com/v1", "claude-haiku-5-5", "ANTHROPIC", 1_000_000,
        "messages", takes_pdf=True, max_output=32_000,
    ),
    Preset(
        "lmstudio", "LM Studio", "http://127.0.0.1:1234/v1", "", "LMSTUDIO", 128_000, self_hosted=True,
        hint="Start LM Studio's server and load a model that can use tools.",
    ),
    Preset(
        "gemini", "Google Gemini", "https://generativelanguage.googleapis.com/v1beta", "gemini-3.8-flash", "GEMINI",
        1_048_576, "gemini", takes_pdf=True,
    ),
    Preset(
        "xai", "xAI Grok", "https://api.x.ai/v1", "grok-4.7", "XAI", 500_000,
        quirks=frozenset({Quirk.OUTPUT_OMITS_REASONING, Quirk.ROUTES_BY_CONVERSATION}),
    ),
    Preset(
        "mistral", "Mistral", "https://api.mistral.ai/v1", "mistral-large-latest", "MISTRAL", 1_048_576,
        takes_pdf=True, quirks=frozenset({Quirk.MISTRAL}),
    ),
    Preset(
        "deepseek", "DeepSeek", "https://api.deepseek.com", "deepseek-flash", "DEEPSEEK", 1_000_000,
        text_only=r"deepseek-v4-pro.*", max_output=32_768, quirks=_THINKS,
    ),
    Preset(
        "moonshot", "Moonshot Kimi", "https://api.moonshot.ai/v1", "kimi-k3.1-pro", "MOONSHOT", 1_048_576,
        other_hosts=("api.moonshot.cn",), max_output=32_768, quirks=_THINKS,
        hint="In China the host is api.moonshot.cn.",
    ),
    Preset(
        "qwen", "Alibaba Qwen", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "qwen3.7-plus",
        "DASHSCOPE", 991_808, other_hosts=("dashscope.aliyuncs.com",), text_only=r"qwen-plus.*",
        extras={"parallel_tool_calls": True}, quirks=frozenset({Quirk.QUOTA_MEANS_RATE}),
        hint="In China the host is dashscope.aliyuncs.com.",
    ),
    Preset(
        "zhipu", "Zhipu GLM", "https://api.z.ai/api/paas/v4", "glm-5.4", "ZHIPU", 1_000_000,
        other_hosts=("open.bigmodel.cn",), text_only=r"glm-5\.3", max_output=32_768,
        extras={"thinking": {"type": "enabled", "clear_thinking": False}},
        quirks=frozenset({Quirk.RETURNS_REASONING}),
        hint="In China the host is open.bigmodel.cn. A Coding Plan key needs the path /api/coding/paas/v4.",
    ),
    Preset(
        "minimax", "MiniMax", "https://api.minimax.io/v1", "MiniMax-M3", "MINIMAX", 1_000_000,
        other_hosts=("api.minimaxi.com",), text_only=r"MiniMax-M[12].*",
        hint="In China the host is api.minimaxi.com.",
    ),
    Preset(
        "custom", "Custom Provider", "", "", "CUSTOM", 128_000, self_hosted=True,
        hint="Any OpenAI-compatible server, such as Ollama (http://localhost:11434/v1), llama.cpp or OpenRouter.",
    ),
)  # fmt: skip

PRESETS = {preset.id: preset for preset in _ROWS}


def provider_name(provider_id: str) -> str:
    """A saved conversation may name a provider that is gone."""
    return PRESETS[provider_id].name if provider_id in PRESETS else provider_id
