"""What stages are made of. `strategies.toml` says which of these does what."""

from library import TIME_SCALE, verify

from routines.bulbs import squirt
from routines.closures import cover, is_covered, uncover
from routines.consoles import dial, display, is_set, press, shows, switch, temper
from routines.drawers import into_drawer, is_slid, slide
from routines.erasing import erase, is_blank, over_board
from routines.looking import glance, hover, look_closer, survey
from routines.measuring import measure
from routines.mixing import aloft, dip, invert, over_mouth, shake, still_stands, stir, swirl, vortex
from routines.naming import find
from routines.pipetting import (
    carry_over,
    has_tip,
    is_set_to,
    set_volume,
    shed_tip,
    take_tip,
    up_and_down,
)
from routines.placing import aside, back, beside, into, is_there, let_go, onto, over_peg, set_down
from routines.pouring import has_poured, pour, tipping_into, weigh
from routines.sockets import into_socket
from routines.tabletop import (
    drag,
    hand_over,
    has_turned,
    is_aloft,
    is_gone,
    lift_together,
    turn_lever,
    wipe,
)
from routines.taking import by_handle, clasp, is_held, lift, pinch, straddle
from routines.travel import BENCH, over_to, start
from routines.waiting import has_gone, see_anew, stand_back, wait

__all__ = [
    "BENCH",
    "TIME_SCALE",
    "aloft",
    "aside",
    "back",
    "beside",
    "by_handle",
    "carry_over",
    "clasp",
    "cover",
    "dial",
    "dip",
    "display",
    "drag",
    "erase",
    "find",
    "glance",
    "hand_over",
    "has_gone",
    "has_poured",
    "has_tip",
    "has_turned",
    "hover",
    "into",
    "into_drawer",
    "into_socket",
    "invert",
    "is_aloft",
    "is_blank",
    "is_covered",
    "is_gone",
    "is_held",
    "is_set",
    "is_set_to",
    "is_slid",
    "is_there",
    "let_go",
    "lift",
    "lift_together",
    "look_closer",
    "measure",
    "onto",
    "over_board",
    "over_mouth",
    "over_peg",
    "over_to",
    "pinch",
    "pour",
    "press",
    "see_anew",
    "set_down",
    "set_volume",
    "shake",
    "shed_tip",
    "shows",
    "slide",
    "squirt",
    "stand_back",
    "start",
    "still_stands",
    "stir",
    "straddle",
    "survey",
    "swirl",
    "switch",
    "take_tip",
    "temper",
    "tipping_into",
    "turn_lever",
    "uncover",
    "up_and_down",
    "verify",
    "vortex",
    "wait",
    "weigh",
    "wipe",
]
