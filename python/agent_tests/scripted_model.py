"""A model server that plays a script, in OpenAI's Responses protocol and in Anthropic's Messages."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel(ThreadingHTTPServer):
    """Each turn is a tool's name and its arguments, or the closing text."""

    def __init__(self, turns):
        super().__init__(("127.0.0.1", 0), Handler)
        self.turns, self.requests, self.keys, self.spent = list(turns), [], set(), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next(self, request):
        self.requests.append(request)
        number = len(self.requests)
        usage = {
            "fresh": 100 + number,
            "cached": 1000 * number,
            "written": 30 + number,
            "output": 50 + number,
        }
        self.spent.append(usage)
        return number, self.turns.pop(0) if self.turns else "done", usage

    def total(self, *parts):
        return sum(own[part] for own in self.spent for part in parts)


def responses(number, turn, usage):
    if isinstance(turn, str):
        content = [{"type": "output_text", "text": turn}]
        item = {"type": "message", "role": "assistant", "id": f"m{number}", "content": content}
    else:
        namespace, _, name = turn[0].rpartition("__")
        item = {"type": "function_call", "call_id": f"c{number}", "name": name}
        item |= {"arguments": json.dumps(turn[1])} | ({"namespace": namespace} if namespace else {})
    given = usage["fresh"] + usage["cached"] + usage["written"]
    counts = {
        "input_tokens": given,
        "input_tokens_details": {
            "cached_tokens": usage["cached"],
            "cache_write_tokens": usage["written"],
        },
        "output_tokens": usage["output"],
        "output_tokens_details": {"reasoning_tokens": 7},
        "total_tokens": given + usage["output"],
    }
    yield "response.created", {"response": {"id": f"r{number}"}}
    yield "response.output_item.done", {"item": item}
    yield "response.completed", {"response": {"id": f"r{number}", "usage": counts}}


def messages(number, turn, usage, model):
    if isinstance(turn, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn[1])}
    counts = {
        "input_tokens": usage["fresh"],
        "cache_read_input_tokens": usage["cached"],
        "cache_creation_input_tokens": usage["written"],
        "output_tokens": 1,
    }
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model}
    stop = {"stop_reason": "end_turn" if isinstance(turn, str) else "tool_use"}
    yield "message_start", {"message": message | {"content": [], "usage": counts}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": stop, "usage": {"output_tokens": usage["output"]}}
    yield "message_stop", {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.add(self.headers["x-api-key"] or self.headers["Authorization"].split()[-1])
        path = self.path.partition("?")[0]
        if path == "/v1/responses":
            events = responses(*self.server.next(request))
        elif path == "/v1/messages":
            events = messages(*self.server.next(request), request["model"])
        else:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, fields in events:
            self.wfile.write(
                f"event: {kind}\ndata: {json.dumps({'type': kind} | fields)}\n\n".encode()
            )

    def log_message(self, *_):
        pass
