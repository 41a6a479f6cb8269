"""A scripted model on loopback that speaks four providers' formats, streamed or not.

It calls the tool whose name shares a word with the question, and then repeats the result. It prints
its address, and appends each call's tokens to the file that its argument names.
"""

import json
import re
import struct
import sys
import threading
import uuid
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "real-key-0123456789abcdef"
REFUSAL = "I cannot help with that."
lock = threading.Lock()


def walk(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from walk(inner)


def text_of(value):
    return value if isinstance(value, str) else "".join(it.get("text", "") for it in walk(value))


def decide(body):
    """Returns the text, or else the name of a tool to call."""
    conversation = body.get("messages") or body["input"]
    last = {"content": conversation} if isinstance(conversation, str) else conversation[-1]
    for it in walk(last):
        if it.get("role") == "tool" or it.get("type") == "tool_result" or "toolUseId" in it:
            return f"I found {text_of(it['content']).splitlines()[0]}.", None
        if it.get("type") == "function_call_output":
            return f"I found {text_of(it['output']).splitlines()[0]}.", None
    words = {word[:4] for word in re.findall(r"\w{4,}", text_of(last["content"]))}
    tools = [it["name"] for it in walk(body.get("tools") or body.get("toolConfig")) if "name" in it]
    for tool in tools:
        if tool.split("_")[0][:4] in words:
            return None, tool
    for tool in tools:
        if tool.split("_")[-1][:4] in words:
            return None, tool
    return REFUSAL, None


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def event(data, name=None):
    return ((f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n").encode()


def typed(*events):
    return [event({**it, "sequence_number": i}, it["type"]) for i, it in enumerate(events)]


def chat(body, text, tool, call_id, tokens_in, tokens_out):
    head = {"id": "chatcmpl-1", "created": 1, "model": body["model"]}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out}
    usage["total_tokens"] = tokens_in + tokens_out
    call = {"id": call_id, "type": "function", "function": {"name": tool, "arguments": "{}"}}
    if "Write SQL." in json.dumps(body):
        call["function"]["arguments"] = json.dumps({"query": "SELECT sum(amount) FROM payments"})
    finish = "tool_calls" if tool else "stop"
    if not body.get("stream"):
        message = {"role": "assistant", "content": text, **({"tool_calls": [call]} if tool else {})}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
    if tool:
        deltas = [{"tool_calls": [{**call, "index": 0, "function": {"name": tool}}]}] + [
            {"tool_calls": [{"index": 0, "function": {"arguments": it}}]} for it in halves("{}")
        ]
    else:
        deltas = [{"content": it} for it in halves(text)]
    head["object"] = "chat.completion.chunk"
    chunks = [{"choices": [{"index": 0, "delta": it}]} for it in [{"role": "assistant"}, *deltas]]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if body.get("stream_options", {}).get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    return [event({**head, **it}) for it in chunks] + [b"data: [DONE]\n\n"]


def responses(body, text, tool, call_id, tokens_in, tokens_out):
    item = {"id": "item_" + call_id, "status": "completed"}
    if tool:
        item |= {"type": "function_call", "call_id": call_id, "name": tool, "arguments": "{}"}
    else:
        part = {"type": "output_text", "text": text, "annotations": []}
        item |= {"type": "message", "role": "assistant", "content": [part]}
    usage = {"input_tokens": tokens_in, "output_tokens": tokens_out}
    usage["total_tokens"] = tokens_in + tokens_out
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    response = {"id": "resp_" + call_id, "object": "response", "created_at": 1, "tools": []}
    response |= {"model": body["model"], "status": "completed", "output": [item], "usage": usage}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto"}
    if not body.get("stream"):
        return response
    return typed(
        {"type": "response.created", "response": {**response, "output": [], "usage": None}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    )


def messages(body, text, tool, call_id, tokens_in, tokens_out):
    use = {"type": "tool_use", "id": call_id, "name": tool, "input": {}}
    usage = {"input_tokens": tokens_in - 5, "cache_read_input_tokens": 5}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
    stop = {"stop_reason": "tool_use" if tool else "end_turn", "stop_sequence": None}
    if not body.get("stream"):
        content = [use if tool else {"type": "text", "text": text}]
        return {
            **message,
            **stop,
            "content": content,
            "usage": usage | {"output_tokens": tokens_out},
        }
    deltas = [
        {"type": "input_json_delta", "partial_json": it}
        if tool
        else {"type": "text_delta", "text": it}
        for it in halves(text or "{}")
    ]
    start = use if tool else {"type": "text", "text": ""}
    return typed(
        {
            "type": "message_start",
            "message": {**message, "content": [], "usage": usage | {"output_tokens": 1}},
        },
        {"type": "content_block_start", "index": 0, "content_block": start},
        *({"type": "content_block_delta", "index": 0, "delta": it} for it in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens_out}},
        {"type": "message_stop"},
    )


def frame(name, payload):
    headers = b"".join(
        bytes([len(key)]) + key + b"\x07" + struct.pack(">H", len(value)) + value
        for key, value in [(b":event-type", name.encode()), (b":message-type", b"event")]
    )
    data = json.dumps(payload).encode()
    prelude = struct.pack(">II", len(headers) + len(data) + 16, len(headers))
    whole = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + data
    return whole + struct.pack(">I", zlib.crc32(whole))


def converse(body, text, tool, call_id, tokens_in, tokens_out):
    use = {"toolUseId": call_id, "name": tool}
    stop = {"stopReason": "tool_use" if tool else "end_turn"}
    usage = {"inputTokens": tokens_in, "outputTokens": tokens_out, "totalTokens": 0}
    if not body["stream"]:
        content = [{"toolUse": {**use, "input": {}}} if tool else {"text": text}]
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            **stop,
            "usage": usage,
        }
    first = {"contentBlockIndex": 0}
    return [
        frame("messageStart", {"role": "assistant"}),
        *([frame("contentBlockStart", {**first, "start": {"toolUse": use}})] if tool else []),
        *(
            frame(
                "contentBlockDelta",
                {**first, "delta": {"toolUse": {"input": it}} if tool else {"text": it}},
            )
            for it in halves(text or "{}")
        ),
        frame("messageStop", stop),
        frame("metadata", {"usage": usage}),
    ]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def is_signed(self, raw):
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.credentials import Credentials

        given = self.headers["authorization"]
        names = re.search(r"SignedHeaders=([^,]*)", given)[1].split(";")
        url = f"http://{self.headers['host']}{self.path}"
        request = AWSRequest("POST", url, {name: self.headers[name] for name in names}, raw)
        request.context["timestamp"] = self.headers["x-amz-date"]
        signer = SigV4Auth(Credentials("id", KEY), "bedrock", "eu-west-3")
        text = signer.string_to_sign(request, signer.canonical_request(request))
        return given.endswith(signer.signature(text, request))

    def send(self, status, content_type, data):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        body = json.loads(raw)
        operation = self.path.split("?")[0].split("/")[-1]
        is_bedrock = operation.startswith("converse")
        key = self.headers["authorization"] or self.headers["x-api-key"] or ""
        if not (self.is_signed(raw) if is_bedrock else key.endswith(KEY)):
            return self.send(
                401, "application/json", json.dumps({"error": {"message": key}}).encode()
            )
        if b"poison" in raw:
            blocked = {"error": {"code": "misalignment_policy_violation", "message": "Stopped"}}
            return self.send(403, "application/json", json.dumps(blocked).encode())
        tokens = [len(raw) // 4, 0 if operation == "embeddings" else 7 + len(raw) % 5]
        if operation == "embeddings":
            reply = {
                "data": [{"index": 0, "embedding": [0.5]}],
                "usage": {"prompt_tokens": tokens[0]},
            }
        else:
            if is_bedrock:
                body["stream"] = operation.endswith("stream")
            answer = {"completions": chat, "responses": responses, "messages": messages}.get(
                operation, converse
            )
            reply = answer(body, *decide(body), "call_" + uuid.uuid4().hex, *tokens)
        with lock, open(sys.argv[1], "a") as bill:
            print(*tokens, file=bill)
        if isinstance(reply, dict):
            return self.send(200, "application/json", json.dumps(reply).encode())
        stream = "application/vnd.amazon.eventstream" if is_bedrock else "text/event-stream"
        self.send(200, stream, b"".join(reply))


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
