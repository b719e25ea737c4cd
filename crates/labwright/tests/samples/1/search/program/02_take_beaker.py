# Intended: the beaker is in the hand.
# Clasp it from the side.
from routines import *

the_beaker = find("beaker", kind="beaker")
the_green_mat = find("green mat", kind="mat")
clasp(the_beaker, height=0.5, then=into(the_green_mat, 1))
verify(is_held(the_beaker))
