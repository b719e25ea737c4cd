"""Parts things from what they stand on or in, with which a survey takes them for one."""

from library import NotFoundError, Thing, towards

from routines.kinds import unlikeness
from routines.looking import look_closer
from routines.parts import HUES, deck_of, whole
from routines.travel import BENCH

# Rows, columns and the pitch of well plates, by the radius of a well.
WELL_PLATES = {0.0087: (4, 6, 0.0193), 0.0119: (3, 4, 0.026), 0.0183: (2, 3, 0.039)}
_done: set[str] = set()


def part(holder_kind: str) -> None:
    """Once for each kind of holder."""
    if holder_kind in _done:
        return
    _done.add(holder_kind)
    for thing in list(BENCH):
        if holder_kind in ("rack", "ice bath", "water bath"):
            if thing.radius > 0.03 and unlikeness(thing, holder_kind, "") < 1:
                _take_out_tubes(thing)
        else:
            _take_off_loads(thing)


def out_of(holder: Thing, deck_below: float) -> Thing:
    """An upright tool, from its stand. It may reach down to the bench."""
    above = ((deck_of(holder, deck_below) or 0.0) + 0.001, 9.0)
    tool = whole([holder.where(height=above)])
    tool.foot = 0.0
    holder.become(whole([holder.where(height=above, invert=True)]))
    BENCH.append(tool)
    return tool


def well_of(wells: Thing, name: str) -> Thing:
    """A1 is at the back left."""
    if "wells" not in _done:
        _done.add("wells")
        look_closer(wells)
    rims = whole([wells.where(height=(wells.top - 0.003, 9))])
    inner = (max((own[1] for own in rims.holes()), default=0) / 3.14) ** 0.5
    radius = min(WELL_PLATES, key=lambda own: abs(own - 0.0015 - inner))
    rows, columns, pitch = WELL_PLATES[radius]
    row, column = ord(name[0].upper()) - ord("A"), int(name[1:]) - 1
    front = wells.yaw + (90 if wells.yaw < 0 else -90)
    middle = wells.centre + towards(front) * (pitch * (row - (rows - 1) / 2))
    middle += towards(front + 90) * (pitch * (column - (columns - 1) / 2))
    well = wells.where(ring=(middle, 0, radius + 0.0005))
    if well is None or row >= rows or column >= columns:
        raise NotFoundError(f"no well {name} is in sight")
    well.axis, well.rim_radius = middle, radius
    return well


def _take_out_tubes(rack: Thing) -> None:
    def deck() -> float:
        return max((own.top for own in rack.levels(0.008) if own.length > 0.1), default=rack.top)

    if rack.top > deck() + 0.01:
        look_closer(rack)
        above = (deck() + 0.001, 9.0)
        tubes = whole([rack.where(height=above)]).split(0.008)
        rack.become(whole([rack.where(height=above, invert=True)]))
        for tube in tubes:
            tube.foot = 0.0
        BENCH.extend(tubes)


def _take_off_loads(thing: Thing) -> None:
    """From its pans and plates, or from the puck that it is."""
    orange = thing.where(hue=HUES["orange"], saturation=(0.6, 1), height=(0, 0.02))
    pucks = [own for own in (orange.levels(0.02) if orange else []) if own.rim_radius > 0.022]
    pans = [own for own in thing.levels(0.008) if thing.width > 0.12 and own.rim_radius > 0.045]
    for seat in sorted((*pucks, *pans), key=lambda own: -own.top):
        ring, above = (seat.axis, 0.0, seat.rim_radius - 0.001), (seat.top + 0.0005, 9.0)
        loads = thing.where(ring=ring, height=above)
        if seat.roundness > 0.8 and loads and loads.top > seat.top + 0.007:
            for load in loads.split(0.008):
                load.foot = seat.top
                BENCH.append(load)
            # Its middle was hidden, and is as flat as the rest.
            patch = loads.where(height=(0, seat.top + 0.003))
            thing.become(whole([thing.where(ring=ring, height=above, invert=True), patch]))
