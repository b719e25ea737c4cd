from enum import Enum


class GripperType(Enum):
    LINEAR_4310 = "linear_4310"
    LINEAR_3507 = "linear_3507"
    CRANK_4310 = "crank_4310"
    FLEXIBLE_4310 = "flexible_4310"

    @classmethod
    def from_string_name(cls, name):
        return cls(name)
