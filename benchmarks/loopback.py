"""A chat server on loopback, in a process of its own so that its CPU time is no client's."""

import asyncio
import pickle
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import orjson
from aiohttp import web

MODEL = "loopback"


@dataclass
class Traffic:
    """The lists are filled when the server ends. Times are those of `time.monotonic`."""

    url: str
    prompts: list[str] = field(default_factory=list)
    arrivals: list[float] = field(default_factory=list)
    departures: list[float] = field(default_factory=list)


@contextmanager
def loopback_server(delay: float) -> Iterator[Traffic]:
    """A server that replies after `delay` seconds."""
    command = [sys.executable, "-m", __name__, str(delay)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout
        traffic = Traffic(child.stdout.readline().decode().strip())
        yield traffic
        traffic.prompts, traffic.arrivals, traffic.departures = pickle.loads(child.communicate()[0])


async def _serve(delay: float) -> None:
    """Serves until standard input closes, so it cannot outlive the benchmark."""
    prompts, arrivals, departures = [], [], []

    async def chat(request: web.Request) -> web.Response:
        prompts.append(prompt := orjson.loads(await request.read())["messages"][-1]["content"])
        arrivals.append(time.monotonic())
        await asyncio.sleep(delay)
        departures.append(time.monotonic())
        return web.Response(body=_completion(prompt), content_type="application/json")

    app = web.Application()
    app.router.add_post("/v1/chat/completions", chat)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    listening = socket.create_server(("127.0.0.1", 0))
    await web.SockSite(runner, listening, backlog=1024).start()
    print(f"http://127.0.0.1:{listening.getsockname()[1]}/v1", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await runner.cleanup()
    pickle.dump((prompts, arrivals, departures), sys.stdout.buffer)


def _completion(prompt: str) -> bytes:
    # Words of the question, so that the replies differ and each has to be graded.
    message = {"role": "assistant", "content": " ".join(prompt[-100:].split()[-4:-1])}
    read = len(prompt) // 3
    return orjson.dumps(
        {
            "id": "chatcmpl-0",
            "object": "chat.completion",
            "created": 0,
            "model": MODEL,
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": read, "completion_tokens": 3, "total_tokens": read + 3},
        }
    )


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1])))
