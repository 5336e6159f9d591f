"""A chat model's behaviour, for `ModelServer`."""

import json

from tests.model_server import Response


def calling(tool, **arguments):
    """Call the tool, and then answer with what it returned."""

    def behaviour(request):
        last = request.body["messages"][-1]
        if last["role"] == "tool":
            return last["content"]
        call = {"id": "call-1", "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        choice = {"index": 0, "message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": "chat"}
        return Response(200, json.dumps(head | {"choices": [choice]}))

    return behaviour


def saying(text):
    return lambda request: text
