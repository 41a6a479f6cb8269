"""Holds sdk_test.cc's conversation through a provider's own SDK, and prints the answer.

Usage: sdk_client.py PROVIDER MODEL LOOPBACK_URL

Replies are validated against the SDK's types. Requests are too: by mypy for OpenAI and Anthropic,
and by botocore as they are sent. Each SDK is imported only when needed, since that takes seconds.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Final, cast

if TYPE_CHECKING:
    from anthropic.types import (
        CacheControlEphemeralParam,
        Message,
        MessageParam,
        TextBlockParam,
        ToolResultBlockParam,
    )
    from openai.types.chat import (
        ChatCompletionAssistantMessageParam,
        ChatCompletionMessage,
        ChatCompletionMessageParam,
    )
    from openai.types.responses import Response, ResponseInputParam

SYSTEM: Final = "Be brief."
QUESTION: Final = "How much did I spend?"
TOOL: Final = "run_sql"
PURPOSE: Final = "Runs a query."
SCHEMA: Final[dict[str, object]] = {
    "type": "object",
    "properties": {"sql": {"type": "string"}},
    "required": ["sql"],
}
ROWS: Final = "42"
ERROR: Final = "syntax error"


def chat_completions(model: str, url: str) -> str:
    import openai

    client = openai.OpenAI(base_url=url, _strict_response_validation=True)
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": QUESTION},
    ]

    def ask() -> ChatCompletionMessage:
        reply = client.chat.completions.create(
            model=model,
            messages=messages,
            tools=[
                {
                    "type": "function",
                    "function": {"name": TOOL, "description": PURPOSE, "parameters": SCHEMA},
                }
            ],
            max_completion_tokens=500,
            reasoning_effort="low",
            temperature=0.5,
            top_p=0.9,
            seed=7,
        )
        return reply.choices[0].message

    first = ask()
    messages.append(cast("ChatCompletionAssistantMessageParam", first.to_dict(exclude_none=True)))
    for call, result in zip(first.tool_calls or [], [ROWS, ERROR], strict=True):
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return ask().content or ""


def responses(model: str, url: str) -> str:
    import openai

    client = openai.OpenAI(base_url=url, _strict_response_validation=True)
    items: ResponseInputParam = [{"role": "user", "content": QUESTION}]

    def ask() -> Response:
        return client.responses.create(
            model=model,
            instructions=SYSTEM,
            input=items,
            tools=[
                {
                    "type": "function",
                    "name": TOOL,
                    "description": PURPOSE,
                    "parameters": SCHEMA,
                    "strict": False,
                }
            ],
            store=False,
            max_output_tokens=500,
            reasoning={"effort": "low"},
            temperature=0.5,
            top_p=0.9,
        )

    output = ask().output
    items += cast("ResponseInputParam", output)
    calls = [item for item in output if item.type == "function_call"]
    for call, result in zip(calls, [ROWS, ERROR], strict=True):
        items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
    return ask().output_text


def anthropic_messages(model: str, url: str) -> str:
    import anthropic

    client = anthropic.Anthropic(base_url=url, _strict_response_validation=True)
    mark: CacheControlEphemeralParam = {"type": "ephemeral", "ttl": "1h"}

    def ask(messages: list[MessageParam]) -> Message:
        return client.messages.create(
            model=model,
            system=[{"type": "text", "text": SYSTEM, "cache_control": mark}],
            messages=messages,
            tools=[{"name": TOOL, "description": PURPOSE, "input_schema": SCHEMA}],
            max_tokens=500,
            output_config={"effort": "low"},
        )

    question: TextBlockParam = {"type": "text", "text": QUESTION}
    content = ask([{"role": "user", "content": [{**question, "cache_control": mark}]}]).content
    good, bad = (block.id for block in content if block.type == "tool_use")
    results: list[ToolResultBlockParam] = [
        {"type": "tool_result", "tool_use_id": good, "content": ROWS},
        {"type": "tool_result", "tool_use_id": bad, "content": ERROR, "is_error": True},
    ]
    results[-1]["cache_control"] = mark
    answer = ask(
        [
            {"role": "user", "content": [question]},
            {"role": "assistant", "content": content},
            {"role": "user", "content": results},
        ]
    )
    return "".join(block.text for block in answer.content if block.type == "text")


def converse(model: str, url: str) -> str:
    import boto3
    from botocore.validate import validate_parameters

    client: Any = boto3.client("bedrock-runtime", endpoint_url=url)
    reply_shape = client.meta.service_model.operation_model("Converse").output_shape
    mark = {"cachePoint": {"type": "default", "ttl": "1h"}}
    tool = {"name": TOOL, "description": PURPOSE, "inputSchema": {"json": SCHEMA}}

    def ask(history: list[Any], latest: list[Any]) -> Any:
        reply = client.converse(
            modelId=model,
            system=[{"text": SYSTEM}, mark],
            messages=[*history, {"role": "user", "content": [*latest, mark]}],
            toolConfig={"tools": [{"toolSpec": tool}]},
            inferenceConfig={"maxTokens": 500, "temperature": 0.5, "topP": 0.9},
            outputConfig={"effort": "low"},
        )
        del reply["ResponseMetadata"]
        validate_parameters(reply, reply_shape)
        return reply["output"]["message"]

    question = [{"text": QUESTION}]
    first = ask([], question)
    good, bad = (block["toolUse"]["toolUseId"] for block in first["content"] if "toolUse" in block)
    answer = ask(
        [{"role": "user", "content": question}, first],
        [
            {"toolResult": {"toolUseId": good, "content": [{"text": ROWS}]}},
            {"toolResult": {"toolUseId": bad, "content": [{"text": ERROR}], "status": "error"}},
        ],
    )
    return str(answer["content"][0]["text"])


def main() -> None:
    provider, model, url = sys.argv[1:]
    hold_conversation = {
        "openai-chat": chat_completions,
        "openai": responses,
        "anthropic": anthropic_messages,
        "bedrock": converse,
    }[provider]
    sys.stdout.buffer.write(hold_conversation(model, url).encode())


if __name__ == "__main__":
    main()
