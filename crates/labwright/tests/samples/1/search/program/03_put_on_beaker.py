# Intended: the beaker is on the green mat.
# Lower it through the mouth until it touches.
from routines import *

set_down(into(the_green_mat, 1), the_green_mat, sink=0.02 + 0.015)
verify(is_there(the_beaker, fall=0.04))
