"""Finds the thing that some words mean: by masks, by the user's segmenter, or by its shape and label."""

import re
from collections.abc import Sequence
from contextlib import suppress

from library import CAMERAS, NoRouteError, NotFoundError, Photo, Thing, Vec, segment
from library.link import ABOUT

from routines.kinds import SLENDER, TUBES, unlikeness
from routines.looking import face, look_closer, wrist
from routines.parting import out_of, part, well_of
from routines.parts import is_hollow
from routines.travel import BENCH, gap

# Each has been given a name, and is not given another.
CLAIMED: list[Thing] = []
# A label that is so like the words has them on it.
PLAIN = 0.7
SMALL = ("microtube", "cuvette")
SYNONYMS = {
    "cookie": "cookies",
    "drawer": "cabinet",
    "cup": "mug",
    "pan": "frypan",
    "white": "porcelain",
}


def find(
    name: str,
    kind: str | None = None,
    label: str | None = None,
    which: tuple[str, Sequence[str]] | None = None,
    closer: bool = False,
    on: str | None = None,
    besides: Sequence[str] = (),
) -> Thing:
    """`which` tells twins apart, by a relation and the names of the things that it is to.

    `on` is the kind of thing that it stands on or in, and `besides` are the labels of others.
    """
    if on:
        part(on)
    scored = _candidates(name, kind or name.split()[-1], [label, *besides] if label else [])
    if not scored:
        raise NotFoundError(f"no {name} is in sight")
    best = min(own[0] for own in scored)
    twins = [own[1] for own in scored if own[0] < best + 1e-9]
    thing = _choose(twins, *which) if which else twins[0]
    CLAIMED.append(thing)
    if closer:
        look_closer(thing)
    return thing


def _candidates(
    name: str, kind: str, labels: list[str], unclaimed: bool = True
) -> list[tuple[float, Thing]]:
    free = [own for own in BENCH if not (unclaimed and own in CLAIMED)]
    if any(own.name for own in BENCH):
        return [(-score, own) for own in free if (score := _overlap(name, own.name or "")) > 0]
    if ABOUT["has_segmenter"]:
        seen = segment(name)
        votes = [(sum(gap(own, other.centre) < 0.005 for other in seen), own) for own in free]
        if any(own[0] for own in votes):
            return [(-float(count), own) for count, own in votes if count]
    if kind == "micropipette":
        return [
            (cost, out_of(own, own.top - 0.055))
            for cost, own in _by_shape(BENCH, "pipette stand", name)[:1]
        ]
    if kind == "well":
        wells = _by_shape(BENCH, kind, name)[:1]
        return [(cost, well_of(own, name.split()[-1])) for cost, own in wells]
    scored = _tubes(kind) if kind in TUBES else _by_shape(free, kind, name)
    if labels and len(scored) > 1:
        scored = [
            (cost - own, thing)
            for (cost, thing), own in zip(scored, _legible(scored, labels), strict=True)
        ]
    elif not labels and kind not in TUBES:
        # What has no label starts empty.
        scored = [
            (cost + 0.1 * (is_hollow(own) and (own.floor or 0) > own.foot + 0.008), own)
            for cost, own in scored
        ]
    if kind in SLENDER and scored:
        cost, best = min(scored, key=lambda own: own[0])
        return [(cost, out_of(best, 0.13))]
    return scored


def _by_shape(things: list[Thing], kind: str, name: str) -> list[tuple[float, Thing]]:
    scored = sorted(((unlikeness(own, kind, name), own) for own in things), key=lambda own: own[0])
    return [own for own in scored if own[0] < min(1.0, scored[0][0] + 0.35)]


def _legible(scored: list[tuple[float, Thing]], labels: list[str]) -> list[float]:
    """How well each reads as the first label: from afar if that makes it plain, or else from near."""

    def score(photo: Photo, thing: Thing) -> float:
        own, *others = photo.likeness(thing, labels)
        return own - 3 * max(max(others, default=0) - own + 0.02, 0)

    things = [own[1] for own in scored]
    for camera in (own for own in CAMERAS if own.arm is None):
        photo = Photo(camera.name)
        scores = [score(photo, own) for own in things]
        if max(scores) > PLAIN and sorted(scores)[-2] < max(scores) - 0.3:
            return scores
    scores = [0.0] * len(things)
    for at, thing in enumerate(things):
        with suppress(NoRouteError):
            face(thing)
            scores[at] = score(Photo(wrist().name), thing)
        if scores[at] > PLAIN:
            break
    return scores


def _tubes(kind: str) -> list[tuple[float, Thing]]:
    part("rack")
    tubes = [own for own in BENCH if own.radius < 0.02 and own.base > 0.02 and own not in CLAIMED]
    return [(0.3 * ((own.top < 0.08) != (kind in SMALL)), own) for own in tubes]


def _overlap(phrase: str, name: str) -> float:
    """The words that they share, less a little for those that they do not."""
    said, has = (set(re.findall(r"[\w.]+", own.lower())) - {"and"} for own in (phrase, name))
    shared = [own for own in said if own in has or SYNONYMS.get(own) in has]
    return len(shared) - 0.3 * (len(has) - len(shared)) / max(len(has), 1) if shared else 0.0


def _choose(twins: list[Thing], relation: str, names: Sequence[str]) -> Thing:
    """Left and right are as seen from the front."""
    if len(twins) == 1:
        return twins[0]
    marks = [
        min(found, key=lambda own: own[0])[1]
        for own in names
        if (found := _candidates(own, own.split()[-1], [], unclaimed=False))
    ]
    if len(marks) < len(names):
        raise NotFoundError(f"{' or '.join(names)} is not in sight")
    places = [own.centre for own in marks or BENCH]
    middle = sum(places, Vec(0, 0)) * (1 / len(places))

    def unfitness(thing: Thing) -> float:
        distance, is_raised = thing.centre.distance(middle), thing.foot > 0.012
        return {
            "left": thing.centre.y,
            "right": -thing.centre.y,
            "front": -thing.centre.x,
            "back": thing.centre.x,
            "middle": abs(thing.centre.y) + is_raised,
            "between": distance + is_raised,
            "next to": distance + is_raised,
            "on": gap(marks[0], thing.centre) + 0.1 * abs(thing.foot - marks[0].top)
            if marks
            else 0,
            "in": gap(marks[0], thing.centre) + (thing.top > marks[0].top + 0.03) if marks else 0,
        }[relation.removeprefix("not ")]

    return (max if relation.startswith("not ") else min)(twins, key=unfitness)
