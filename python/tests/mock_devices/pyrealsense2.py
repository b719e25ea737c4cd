"""A RealSense that faces a plane, which is MOCK_DEPTH metres away (0.5).

Red rises with the column and green with the row, and blue is 255 while the trouble `blue` lasts.
Its other troubles are `slow`, `hung` and `unplugged`. MOCK_DISTORTION has five numbers, in JSON.
No camera has the serial number "0".
"""

import json
import os
import time
from enum import Enum
from types import SimpleNamespace

import numpy as np
from mock_bench import trouble

stream = Enum("stream", "color depth")
format = Enum("format", "rgb8 z16")
distortion = Enum(
    "distortion",
    "none modified_brown_conrady inverse_brown_conrady ftheta brown_conrady kannala_brandt4",
)
_DEPTH_SCALE = 0.0001


def _giving(**results):
    """An object with a method for each result."""
    return SimpleNamespace(**{name: lambda it=result: it for name, result in results.items()})


class config:
    def __init__(self):
        self._serial, self._streams = None, {}

    def enable_device(self, serial):
        assert isinstance(serial, str)
        self._serial = serial

    def enable_stream(self, stream_type, width, height, format, framerate):
        assert format.name == ("rgb8" if stream_type is stream.color else "z16")
        self._streams[stream_type] = (width, height), framerate


class pipeline:
    def start(self, config):
        if config._serial == "0" or trouble("unplugged"):
            raise RuntimeError("No device connected")
        assert stream.depth in config._streams
        (width, height), self._fps = config._streams[stream.color]
        self._picture = np.zeros((height, width, 3), np.uint8)
        self._picture[..., 0] = np.linspace(0, 255, width).round()
        self._picture[..., 1] = np.linspace(0, 255, height).round()[:, None]
        lens = SimpleNamespace(
            fx=width / 2,
            fy=width / 2,
            ppx=(width - 1) / 2,
            ppy=(height - 1) / 2,
            model=distortion.inverse_brown_conrady,
            coeffs=json.loads(os.environ.get("MOCK_DISTORTION", "[0, 0, 0, 0, 0]")),
        )
        profiles = {stream.color: _giving(as_video_stream_profile=_giving(get_intrinsics=lens))}
        device = _giving(first_depth_sensor=_giving(get_depth_scale=_DEPTH_SCALE))
        return SimpleNamespace(get_device=lambda: device, get_stream=profiles.__getitem__)

    def wait_for_frames(self, timeout_ms=5000):
        # As it is when the exposure starts.
        blue = trouble("blue")
        time.sleep(0.7 if trouble("slow") else 1 / self._fps)
        while trouble("hung"):
            time.sleep(0.01)
        if trouble("unplugged"):
            raise RuntimeError(f"Frame didn't arrive within {timeout_ms}")
        return SimpleNamespace(_picture=self._picture, _blue=blue)

    def stop(self):
        pass


class align:
    def __init__(self, align_to):
        assert align_to is stream.color

    def process(self, frames):
        color = frames._picture.copy()
        color[..., 2] = 255 * frames._blue
        units = round(float(os.environ.get("MOCK_DEPTH", "0.5")) / _DEPTH_SCALE)
        depth = np.full(color.shape[:2], units, np.uint16)
        return _giving(
            get_color_frame=_giving(get_data=color), get_depth_frame=_giving(get_data=depth)
        )
