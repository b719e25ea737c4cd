from os import PathLike
from typing import TypeAlias

_Path: TypeAlias = str | PathLike[str] | None
_Model: TypeAlias = tuple[str, str | None, float] | None
_Given: TypeAlias = tuple[_Path, str | None, _Path, float, _Model]

VERSION: str
DEFAULT_SEEDS: int
DEFAULT_EPISODES: int
DEFAULT_TIMEOUT_S: float

def main(arguments: list[str]) -> int: ...
def check(given: _Given) -> str: ...
def run(
    given: _Given, output: _Path, seeds: int, salt: str, reviewer: _Model, jobs: int | None
) -> str: ...
def evaluate(
    given: _Given,
    policy: str,
    episodes: tuple[str, int, int, str],
    output: _Path,
    jobs: int | None,
) -> str: ...
