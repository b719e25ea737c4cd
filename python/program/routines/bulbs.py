"""Droppers and glass pipettes, whose bulbs give in step with the squeeze."""

from library import ARMS, UP, Thing

from routines.mixing import lower_into, over_mouth
from routines.pouring import weigh
from routines.travel import start

ARM = ARMS[0]
# In newtons: it is carried with the first, and the bulb gives between the others.
CARRYING, YIELDING, FLAT = 14.0, 20.0, 40.5
DROP_G = 0.05


def squirt(source: Thing, receiver: Thing, grams: float, holds: float) -> None:
    """Draws a little too much, lets it out by what the arm feels it lose, and returns the rest."""
    owed = grams
    for _ in range(int(grams / (0.8 * holds)) + 2):
        if owed < min(0.01 * grams + 0.005, 0.05) or (holds < 3 and owed < DROP_G / 2):
            break
        over_mouth(source)(start()).run()
        _squeeze(YIELDING + (FLAT - YIELDING) * min((1.1 * owed + 0.08 * holds) / holds, 0.85))
        depth = lower_into(source, clear=0.002)
        _squeeze(CARRYING)
        ARM.shift(UP * depth)
        owed -= _deliver(receiver, owed, holds)
    over_mouth(source)(start()).run()
    ARM.shift(UP * -0.012)
    _squeeze(FLAT, 2.0)
    ARM.shift(UP * 0.012)
    _squeeze(CARRYING)


def _deliver(receiver: Thing, grams: float, holds: float) -> float:
    over_mouth(receiver)(start()).run()
    ARM.shift(UP * -0.01)
    full, gone, force = weigh(), 0.0, YIELDING
    near_enough = DROP_G / 2 if holds < 3 else 0.004 * grams
    while grams - gone > near_enough and force < FLAT:
        force += max(0.6 * (FLAT - YIELDING) * (grams - gone) / (1.15 * holds), 0.03)
        _squeeze(force, 0.4)
        gone = full - weigh()
    ARM.shift(UP * 0.01)
    _squeeze(CARRYING)
    return gone


def _squeeze(newtons: float, seconds: float = 0.9) -> None:
    ARM.grip(0, newtons)
    ARM.wait(seconds)
