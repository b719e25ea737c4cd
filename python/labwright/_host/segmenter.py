"""Serves a function of a picture and a phrase, which gives a mask for each thing that it finds."""

import sys
import traceback

from .link import Link
from .policy import load


def main() -> None:
    link = Link()
    request, _ = link.receive()
    try:
        import numpy as np

        segment = load(request["target"])[1]
    except Exception as error:  # noqa: BLE001
        return link.fail(f"cannot load {request['target']} with {sys.executable}", error)
    link.send({})
    while True:
        header, pixels = link.receive()
        shape = header["shape"]
        try:
            masks = segment(np.frombuffer(pixels, np.uint8).reshape(*shape, 3), header["phrase"])
            link.send({}, b"".join(np.asarray(own, bool).reshape(shape).tobytes() for own in masks))
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            link.fail("the segmenter raised an exception", error)
