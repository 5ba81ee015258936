"""A small MCP server on stdio. Its one tool returns the result that it is given."""

import json
import sys

SCHEMA = {"type": "object", "properties": {"result": {"type": "object"}}}


def answer(method, parameters):
    if method == "initialize":
        about = {"name": "echo", "version": "1"}
        return {"protocolVersion": parameters["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        return {"tools": [{"name": "give", "description": "Return the result.", "inputSchema": SCHEMA}]}
    return parameters["arguments"]["result"] if method == "tools/call" else {}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = answer(request["method"], request.get("params", {}))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
