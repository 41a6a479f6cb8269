"""A scripted Chat Completions server on 127.0.0.1, which keeps count of what it is asked."""

import asyncio
import json
import re
import threading
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, cast

import workload


@dataclass
class Script:
    """How to answer one run, and what that run then sent."""

    calls_per_turn: int  # 1: answer at once. 2: call run_sql, then state what it returned.
    latency: float = 0.0
    connections: int = 0
    in_flight: int = 0
    most_in_flight: int = 0
    calls: Counter[int] = field(default_factory=Counter)  # By question.
    system: str = ""
    tools: list[dict[str, Any]] = field(default_factory=list)

    def reply_to(self, request: dict[str, Any]) -> dict[str, Any]:
        system, asked, *later = request["messages"]
        self.system = system["content"]
        self.tools = [tool["function"] for tool in request["tools"]]
        number = workload.number_of(asked["content"])
        self.calls[number] += 1

        message: dict[str, Any] = {"role": "assistant", "content": None}
        if self.calls_per_turn == 1:
            message["content"] = f"It cost {workload.answer(number)} cents."
        elif later:
            # Taken from the tool's result, so a right answer shows that the query ran.
            message["content"] = f"It cost {json.loads(later[-1]['content'])[0]['cents']} cents."
        else:
            call = {"name": "run_sql", "arguments": json.dumps({"sql": workload.query(number)})}
            message["tool_calls"] = [{"id": "call_1", "type": "function", "function": call}]
        finish = "stop" if message["content"] else "tool_calls"
        tokens = 600 + 20 * len(later)
        return {
            "id": "reply",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": tokens,
                "completion_tokens": 20,
                "total_tokens": tokens + 20,
            },
        }


class _Connection(asyncio.Protocol):
    """Just enough HTTP/1.1: a framework would take the cores that the harnesses are timed on."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._received = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._script.connections += 1

    def data_received(self, data: bytes) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time() + self._script.latency
        self._received += data
        head, _, body = self._received.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        if length is None or len(body) < int(length[1]):
            return
        self._received = b""
        self._script.in_flight += 1
        self._script.most_in_flight = max(self._script.most_in_flight, self._script.in_flight)
        loop.call_at(due, self._send, json.dumps(self._script.reply_to(json.loads(body))).encode())

    def _send(self, body: bytes) -> None:
        self._script.in_flight -= 1
        head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        self._transport.write(head % len(body) + body)


class LoopbackModel:
    """Serves on a thread of its own until the program ends. Set `script` before each run."""

    def __init__(self) -> None:
        self.script = Script(calls_per_turn=1)
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(
            loop.create_server(lambda: _Connection(self.script), "127.0.0.1", 0, backlog=1024)
        )
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        threading.Thread(target=loop.run_forever, daemon=True).start()
