"""Pictures of a MuJoCo scene, drawn only when they are asked for.

robosuite's own renderer draws on every step, and gives wrong pictures once an earlier GL context
has been collected. This one has a single context for the life of the process.
"""

from typing import Any

import mujoco
import numpy as np

from labwright_bridge import RefusedError, Shot
from labwright_bridge.suites.frames import Array

LONGEST_SIDE = 1024
# The suites draw this group of geoms, and all later ones. Group 0 only collides.
VISIBLE = np.array([0, 1, 1, 0, 0, 0], np.uint8)


class Painter:
    def __init__(self) -> None:
        self._gl: Any = None
        self._context: Any = None
        self._assets: object = None
        self._model: mujoco.MjModel = None

    def shoot(
        self,
        scene: tuple[Any, Any],
        camera: int,
        size: list[int],
        channels: list[str],
        instances: tuple[Array, tuple[str, ...]],
    ) -> Shot:
        """`instances` has the mask's number for each geom, and the name for each number."""
        (model, data), (width, height) = scene, size
        if max(size) > LONGEST_SIDE:
            raise RefusedError(f"a picture's side is {LONGEST_SIDE} pixels at most")
        self._prepare(model)
        focal = height / 2 / np.tan(np.radians(model.cam_fovy[camera]) / 2)
        shot = Shot([float(focal), float(focal), (width - 1) / 2, (height - 1) / 2])
        if "color" in channels:
            shot.color = self._draw(data, camera, size, as_geoms=False)[0].tobytes()
        if "masks" in channels or "depth" in channels:
            codes, depth = self._draw(data, camera, size, as_geoms=True)
        if "depth" in channels:
            near, far = model.vis.map.znear, model.vis.map.zfar
            metres = model.stat.extent * near / (1 - depth.astype(float) * (1 - near / far))
            shot.depth = np.where(depth < 1, metres, 0).astype("<f4").tobytes()
        if "masks" in channels:
            numbers = np.zeros(1 << 16, "<u2")
            for geom in self._scene.geoms[: self._scene.ngeom]:
                if geom.objtype == mujoco.mjtObj.mjOBJ_GEOM and geom.segid >= 0:
                    numbers[geom.segid + 1] = instances[0][geom.objid]
            shot.masks = numbers[codes[..., 0] + 256 * codes[..., 1].astype(int)].tobytes()
            shot.names = instances[1]
        return shot

    def close(self) -> None:
        """Left to the collector, the context would outlive the library that frees it."""
        for own in (self._context, self._gl):
            if own is not None:
                own.free()

    def _prepare(self, model: mujoco.MjModel) -> None:
        if model is self._model:
            return
        if self._gl is None:
            self._gl = mujoco.GLContext(LONGEST_SIDE, LONGEST_SIDE)
            self._gl.make_current()
        # Loading meshes and textures takes seconds, and a new episode seldom has new ones.
        assets = (model.names, model.nmeshvert, model.ntexdata)
        if assets != self._assets:
            if self._context is not None:
                self._context.free()
            model.vis.global_.offwidth = model.vis.global_.offheight = LONGEST_SIDE
            # Multisampling would blend the depths and the numbers of neighbours.
            model.vis.quality.offsamples = 0
            self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
            mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._model, self._assets = model, assets
        self._scene = mujoco.MjvScene(model, 2 * (model.ngeom + model.nsite))

    def _draw(
        self, data: mujoco.MjData, camera: int, size: list[int], as_geoms: bool
    ) -> tuple[Array, Array]:
        """With `as_geoms`, each colour is a geom's number."""
        options, view, flag = mujoco.MjvOption(), mujoco.MjvCamera(), mujoco.mjtRndFlag
        options.geomgroup[:] = VISIBLE
        if as_geoms:
            options.sitegroup[:] = 0
        view.type, view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, camera
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, data, options, None, view, everything, self._scene)
        for own in (flag.mjRND_SEGMENT, flag.mjRND_IDCOLOR):
            self._scene.flags[own] = as_geoms
        for own in (flag.mjRND_SHADOW, flag.mjRND_REFLECTION, flag.mjRND_SKYBOX):
            self._scene.flags[own] = not as_geoms
        window = mujoco.MjrRect(0, 0, *size)
        colours, depth = np.empty((*size[::-1], 3), np.uint8), np.empty(size[::-1], np.float32)
        mujoco.mjr_render(window, self._scene, self._context)
        mujoco.mjr_readPixels(colours, depth, window, self._context)
        return colours[::-1], depth[::-1]
