"""Racks and baths."""

from library import NotFoundError, Route, Thing, Vec, first_of

from routines.mixing import end_over
from routines.placing import Carry, held, to_spot
from routines.travel import BENCH

# The least and the greatest area of a hole for a tube.
HOLE = (0.8e-4, 1.3e-3)


def holes_of(holder: Thing) -> list[Vec]:
    """Those of its highest deck that has some."""
    for deck in sorted(holder.levels(0.008), key=lambda own: -own.top):
        found = [at for at, area in deck.holes() if HOLE[0] < area < HOLE[1]]
        if found and deck.length > 0.1:
            return found
    raise NotFoundError("no hole for a tube is in sight")


def into_socket(holder: Thing) -> Carry:
    """A tube goes over a free hole, and anything wider into the room beside the holes."""

    def carry(route: Route) -> Route:
        thing, holes = held(route).thing, holes_of(holder)
        if thing.radius > 0.018:
            row = sum(holes, Vec(0, 0)) * (1 / len(holes))
            away = (holder.centre - row).at_height(0)
            return to_spot([row.at_height(holder.top) + away * (0.078 / away.distance(Vec(0, 0)))])(
                route
            )
        others = [own for own in BENCH if own not in (holder, thing) and own.radius < 0.02]

        def room(hole: Vec) -> float:
            return min((own.axis.distance(hole) for own in others), default=1.0)

        free = sorted((own for own in holes if room(own) > 0.01), key=room, reverse=True)
        return first_of(free, lambda own: end_over(own, [holder])(route))

    return carry
