"""Hands the program's jobs to a Dask cluster, and their results back."""

import sys
import uuid

from .link import Header, Link

RETRIES = 3


def main() -> None:
    link = Link()
    request, _ = link.receive()
    try:
        _spread(link, request)
    except Exception as error:  # noqa: BLE001
        link.fail(
            f"cannot use the Dask cluster at {request['address']} from {sys.executable}", error
        )


def _spread(link: Link, request: Header) -> None:
    from distributed import Client, as_completed

    # A local function is sent as code, and not by a name that the workers would not know.
    def work(job: bytes) -> bytes:
        import subprocess
        import sys

        command = [sys.executable, "-m", "labwright", "work", "-j", "1"]
        done = subprocess.run(command, input=job, capture_output=True, check=False)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()[-800:]
            raise RuntimeError(f"a worker's labwright ended with status {done.returncode}: {said}")
        return done.stdout

    run, waiting = uuid.uuid4().hex, list(reversed(range(request["total"])))
    with Client(request["address"]) as client:
        running = as_completed(with_results=True, raise_errors=True)

        def fill() -> None:
            room = 2 * sum(client.nthreads().values()) + 2 - running.count()
            for _ in range(min(room, len(waiting))):
                index = waiting.pop()
                link.send({"wanted": index})
                job = bytes(link.receive()[1])
                running.add(
                    client.submit(work, job, key=f"labwright-{run}-{index}", retries=RETRIES)
                )

        fill()
        for future, printed in running:
            link.send({"done": int(future.key.rpartition("-")[2])}, printed)
            future.release()
            fill()
    link.send({})
