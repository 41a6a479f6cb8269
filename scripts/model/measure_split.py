"""Compares the tokens that a run charges to tool schemas with a real tokeniser's count.

Needs scripts/model/serve to be running. It generates nothing: a stand-in answers each request at
once, and reports the input tokens that the real server would.
"""

import argparse
import json
import subprocess
import tempfile
import threading
import urllib.request
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

SERVER = "http://127.0.0.1:8089"


@dataclass
class Schemas:
    tokens: int
    characters: int


def post(path: str, body: dict[str, Any]) -> Any:
    request = urllib.request.Request(
        SERVER + path, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def count_tokens(request: dict[str, Any]) -> int:
    prompt = post("/apply-template", request)["prompt"]
    return len(post("/tokenize", {"content": prompt, "parse_special": True})["tokens"])


class StandIn(BaseHTTPRequestHandler):
    """Replies with its own measurements, so that the transcript pairs them with the split."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        total = count_tokens(request)
        schemas = Schemas(
            tokens=total - count_tokens({"messages": request["messages"]}),
            characters=len(json.dumps(request["tools"], separators=(",", ":"))),
        )
        reply = {
            "choices": [{"message": {"content": json.dumps(vars(schemas))}}],
            "usage": {"prompt_tokens": total, "completion_tokens": 0},
        }
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


def run_suite(tool: Path, suite: Path, port: int) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        model = ["--model", "openai-chat:stand-in", "--base-url", f"http://127.0.0.1:{port}/v1"]
        run = subprocess.run(
            [str(tool), "run", str(suite), "--out", out, *model],
            capture_output=True,
            text=True,
            check=False,
        )
        if run.returncode not in (0, 1):
            raise SystemExit(run.stdout + run.stderr)
        lines = Path(out, "turns.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def print_errors(suite: str, turns: list[dict[str, Any]]) -> None:
    for arm in sorted({turn["key"]["arm"] for turn in turns}):
        calls = [turn["model_calls"][0] for turn in turns if turn["key"]["arm"] == arm]
        real = Schemas(**json.loads(calls[0]["text"]))
        worst = max((call["split"]["schemas"] / real.tokens - 1 for call in calls), key=abs)
        naive = real.characters / 4 / real.tokens - 1
        print(f"| {suite}, {arm} | {real.tokens:,} | {worst:+.1%} | {naive:+.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path, nargs="+")
    parser.add_argument("--tool", type=Path, default=Path("build/bin/gtest-ctx"))
    arguments = parser.parse_args()

    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print("| Arm | Schema tokens | Error of the split | Error of four characters per token |")
        print("|---|---|---|---|")
        for suite in arguments.suites:
            print_errors(suite.parent.name, run_suite(arguments.tool, suite, server.server_port))
        server.shutdown()


if __name__ == "__main__":
    main()
