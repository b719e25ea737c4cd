"""Drivers for cameras, and the making of an ideal pinhole picture of any size from a frame."""

import queue
import threading
import time
from concurrent import futures
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from labwright_bridge import RefusedError, Shot
from labwright_bridge.hardware.rig import Camera, OpenCvSpec, RealSenseSpec, RigError

# How long a camera may take over its first frame, and over any other.
OPENING_S, FRAME_S = 15.0, 3.0


@dataclass(frozen=True)
class Frame:
    # RGB.
    color: NDArray[Any]
    # Metres, for the same pixels.
    depth: NDArray[Any] | None
    # fx, fy, cx and cy.
    intrinsics: list[float]


class _Lens:
    """Takes OpenCV's model of distortion out of a picture, and keeps the intrinsics."""

    def __init__(self, size: list[int], intrinsics: list[float], distortion: list[float]) -> None:
        self._intrinsics = intrinsics
        self._maps = None
        if any(distortion):
            fx, fy, cx, cy = intrinsics
            matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], dtype=float)
            self._maps = cv2.initUndistortRectifyMap(
                matrix, np.array(distortion, dtype=float), np.eye(3), matrix, size, cv2.CV_32FC1
            )

    def frame(self, color: NDArray[Any], depth: NDArray[Any] | None) -> Frame:
        if self._maps is not None:
            color = cv2.remap(color, *self._maps, cv2.INTER_LINEAR)
            if depth is not None:
                depth = cv2.remap(depth, *self._maps, cv2.INTER_NEAREST)
        return Frame(color, depth, self._intrinsics)


class _RealSense:
    def __init__(self, camera: Camera, spec: RealSenseSpec) -> None:
        import pyrealsense2 as rs

        config = rs.config()
        if spec.serial:
            config.enable_device(spec.serial)
        config.enable_stream(rs.stream.color, *camera.size, rs.format.rgb8, camera.fps)
        config.enable_stream(rs.stream.depth, *spec.depth_size, rs.format.z16, camera.fps)
        self._align = rs.align(rs.stream.color)
        self._pipeline = rs.pipeline()
        profile = self._pipeline.start(config)
        self._metres = np.float32(profile.get_device().first_depth_sensor().get_depth_scale())
        lens = profile.get_stream(rs.stream.color).as_video_stream_profile().get_intrinsics()
        if lens.model in (rs.distortion.ftheta, rs.distortion.kannala_brandt4):
            self.close()
            raise RigError("its lens is a fisheye")
        # The library projects by each of its three Brown-Conrady models very nearly as OpenCV does.
        distortion = [] if lens.model == rs.distortion.none else list(lens.coeffs)
        self._lens = _Lens(camera.size, [lens.fx, lens.fy, lens.ppx, lens.ppy], distortion)

    def grab(self) -> None:
        self._frames = self._pipeline.wait_for_frames()

    def retrieve(self) -> Frame:
        frames = self._align.process(self._frames)
        # Copies, since the library has few buffers and wants them back.
        color = np.asarray(frames.get_color_frame().get_data()).copy()
        depth = np.asarray(frames.get_depth_frame().get_data()).astype(np.float32) * self._metres
        return self._lens.frame(color, depth)

    def close(self) -> None:
        self._pipeline.stop()


class _OpenCv:
    def __init__(self, camera: Camera, spec: OpenCvSpec) -> None:
        self._camera = camera
        self._lens = _Lens(camera.size, spec.intrinsics, spec.distortion)
        self._film = isinstance(spec.source, Path) and spec.source.is_file()
        self._video = cv2.VideoCapture(
            spec.source if isinstance(spec.source, int) else str(spec.source)
        )
        if not self._video.isOpened():
            raise RigError(f"OpenCV cannot open its `source`, {spec.source}")
        if spec.fourcc:
            self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*spec.fourcc))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, camera.size[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, camera.size[1])
        self._video.set(cv2.CAP_PROP_FPS, camera.fps)

    def grab(self) -> None:
        if self._film:
            # A file stands in for a camera: it plays at the camera's rate, round and round.
            time.sleep(1 / self._camera.fps)
            if self._video.grab():
                return
            self._video.set(cv2.CAP_PROP_POS_FRAMES, 0)
        if not self._video.grab():
            raise ConnectionError("it has stopped sending frames")

    def retrieve(self) -> Frame:
        decoded, picture = self._video.retrieve()
        if not decoded:
            raise ConnectionError("a frame could not be decoded")
        # A camera silently picks another size, for which the intrinsics would be wrong.
        if (size := [picture.shape[1], picture.shape[0]]) != self._camera.size:
            raise RigError(f"its frames are {size}, but its `size` is {self._camera.size}")
        return self._lens.frame(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), None)

    def close(self) -> None:
        self._video.release()


class Feed:
    """Drains a camera on a thread, so that no old frame waits in a buffer and no hang spreads."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._asked: queue.SimpleQueue[futures.Future[Frame]] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._ended: futures.Future[Frame] = futures.Future()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def ended(self) -> bool:
        return self._ended.done()

    def frame(self, patience: float = FRAME_S) -> Frame:
        """One that arrives after this call. It refuses, since an error would end the bridge."""
        answer: futures.Future[Frame] = futures.Future()
        self._asked.put(answer)
        futures.wait([answer, self._ended], patience, futures.FIRST_COMPLETED)
        if answer.done():
            return answer.result()
        why = self._ended.exception() if self.ended else f"no frame came in {patience:g} s"
        raise RefusedError(f"camera `{self._camera.name}`: {why}")

    def close(self) -> None:
        self._closing.set()
        futures.wait([self._ended], 0.5)

    def _run(self) -> None:
        camera, spec = self._camera, self._camera.device
        try:
            source = (
                _OpenCv(camera, spec) if isinstance(spec, OpenCvSpec) else _RealSense(camera, spec)
            )
            with closing(source):
                while not self._closing.is_set():
                    answer = None if self._asked.empty() else self._asked.get()
                    source.grab()
                    if answer:
                        answer.set_result(source.retrieve())
            raise ConnectionError("it is closed")
        except Exception as error:  # noqa: BLE001
            self._ended.set_exception(error)


def shoot(frame: Frame, size: list[int], channels: list[str]) -> Shot:
    """Crops the middle of the frame to the shape of `size`, and scales that."""
    width, height = size
    rows, columns = frame.color.shape[:2]
    zoom = max(width / columns, height / rows)
    across, down = max(round(width / zoom), 1), max(round(height / zoom), 1)
    left, top = (columns - across) // 2, (rows - down) // 2
    zoom_x, zoom_y = width / across, height / down
    fx, fy, cx, cy = frame.intrinsics
    # Scaling keeps the picture's corner in place, which is half a pixel before the first centre.
    shot = Shot(
        [
            fx * zoom_x,
            fy * zoom_y,
            (cx - left + 0.5) * zoom_x - 0.5,
            (cy - top + 0.5) * zoom_y - 0.5,
        ]
    )
    if "color" in channels:
        crop = frame.color[top : top + down, left : left + across]
        blend = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        shot.color = cv2.resize(crop, (width, height), interpolation=blend).tobytes()
    if "depth" in channels and frame.depth is not None:
        # Blending across an edge would make up a surface in mid air.
        nearest_rows = top + ((np.arange(height) + 0.5) / zoom_y).astype(int)
        nearest_columns = left + ((np.arange(width) + 0.5) / zoom_x).astype(int)
        shot.depth = frame.depth[np.ix_(nearest_rows, nearest_columns)].astype("<f4").tobytes()
    return shot
