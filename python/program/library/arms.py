"""Arms, and routes that are rehearsed before they are taken."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from library.link import ABOUT, NoRouteError, act
from library.space import Pose, Vec
from library.things import Thing

Option = TypeVar("Option")
Result = TypeVar("Result")


class Hold(NamedTuple):
    """The thing's points are still where it was taken from, by a hand at `grasp`."""

    thing: Thing
    grasp: Pose
    force: float


class Arm:
    def __init__(self, number: int) -> None:
        about = ABOUT["arms"][number]
        self.number = number
        self.mount = Pose.of(about["mount"])
        self.reach: float = about["reach"]
        self.home: list[float] = about["home"]
        self.ranges: list[list[float]] = about["ranges"]
        self.widest: float = about["opening"]
        self.hold: Hold | None = None

    @property
    def pose(self) -> Pose:
        """Where it was last sent."""
        return Pose.of(act("state", arm=self.number)["target"])

    @property
    def joints(self) -> list[float]:
        """In radians."""
        return list(act("state", arm=self.number)["joints"])

    @property
    def opening(self) -> float:
        return float(act("state", arm=self.number)["opening"])

    @property
    def seconds(self) -> float:
        return float(act("state", arm=self.number)["seconds"])

    def bearing(self, point: Vec) -> float:
        """The heading that leads straight out from the arm to there."""
        return (point - self.mount.at).heading

    def route(self, obstacles: Sequence[Thing]) -> Route:
        """One of no length, from where it is."""
        return Route(self, obstacles, self.pose, self.opening, self.hold)

    def grip(self, opening: float, force: float = 20.0) -> float:
        """Moves the fingers until they get there or press so hard, and gives their opening."""
        return float(act("grip", arm=self.number, opening=opening, force=force))

    def shift(self, by: Vec) -> None:
        """Straight, with no check for obstacles."""
        self.route([]).to(self.pose.moved(by), checked=False).run()

    def feel(self, by: Vec, force: float, speed: float = 0.03) -> bool:
        """Straight and slowly, until this force pushes back. It says whether one did."""
        path = self.route([]).to(self.pose.moved(by), checked=False).paths[0]
        return bool(act("feel", path=path, speed=speed, force=force))

    def trace(self, poses: Sequence[Pose], seconds: float) -> None:
        """Through near poses at an even pace, with no check for obstacles."""
        act("trace", arm=self.number, poses=[own.numbers for own in poses], seconds=seconds)

    def turn_joints(self, joints: Sequence[float]) -> None:
        """To these, in radians, with no check for obstacles."""
        act("joints", arm=self.number, joints=joints)

    def wait(self, seconds: float) -> Vec:
        """Holds still, and gives the force on the arm at the end: a load's weight is along -z."""
        return Vec(*act("wait", arm=self.number, seconds=seconds))


class Route(NamedTuple):
    """Moves that have been rehearsed. Each method gives a longer route, or a NoRouteError."""

    arm: Arm
    obstacles: Sequence[Thing]
    # At its end.
    pose: Pose
    opening: float
    hold: Hold | None
    paths: tuple[int, ...] = ()

    def to(
        self, pose: Pose, touch: Sequence[Thing] = (), curved: bool = False, checked: bool = True
    ) -> Route:
        """Straight, or `curved` round the arm's base. The fingers and the load may `touch` those."""
        return self._replace(
            pose=pose, paths=(*self.paths, self._plan(pose, touch, curved, checked))
        )

    def run_to_joints(self, joints: Sequence[float], touch: Sequence[Thing] = ()) -> None:
        """Takes the route and goes on to these, in radians, unless something is in the way."""
        path = self._plan(self.pose, touch, False, True, joints)
        self._replace(paths=(*self.paths, path)).run()

    def _plan(
        self,
        pose: Pose,
        touch: Sequence[Thing],
        curved: bool,
        checked: bool,
        joints: Sequence[float] | None = None,
    ) -> int:
        hold = self.hold
        others = [own.number for own in self.obstacles if not hold or own is not hold.thing]
        path = act(
            "plan",
            arm=self.arm.number,
            after=self.paths[-1] if self.paths else None,
            goal=pose.numbers,
            curved=curved,
            joints=joints,
            obstacles=others if checked else None,
            touched=[own.number for own in touch],
            load=hold and [hold.thing.number, hold.grasp.numbers],
            opening=self.opening,
        )
        return int(path)

    def run(self) -> None:
        for path in self.paths:
            act("run", paths=[path], seconds=0, settle=path == self.paths[-1])


def together(routes: Sequence[Route], seconds: float = 0.0) -> None:
    """Takes a route of one move with each arm, all in the same time."""
    act("run", paths=[own.paths[0] for own in routes], seconds=seconds, settle=True)


def first_of(options: Iterable[Option], attempt: Callable[[Option], Result]) -> Result:
    """What the first option gives that has a route. The error has the commonest reason."""
    reasons = Counter[str]()
    for option in options:
        try:
            return attempt(option)
        except NoRouteError as error:
            reasons[str(error)] += 1
    raise NoRouteError(reasons.most_common(1)[0][0] if reasons else "there is no way to try")


ARMS = [Arm(number) for number in range(len(ABOUT["arms"]))]
