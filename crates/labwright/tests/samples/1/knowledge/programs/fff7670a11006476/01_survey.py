# Intended: all that is on the bench has been seen.
# Look over the whole bench.
from routines import *

verify(survey())
