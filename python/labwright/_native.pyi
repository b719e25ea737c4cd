from os import PathLike
from typing import TypeAlias

_Path: TypeAlias = str | PathLike[str] | None
_Given: TypeAlias = tuple[_Path, str | None, _Path, float]

VERSION: str
DEFAULT_SEEDS: int
DEFAULT_EPISODES: int

def main(arguments: list[str]) -> int: ...
def check(given: _Given) -> str: ...
def run(given: _Given, output: _Path, seeds: int, salt: str, jobs: int | None) -> str: ...
def evaluate(
    given: _Given,
    policy: str,
    episodes: tuple[str, int, int, str],
    output: _Path,
    jobs: int | None,
) -> str: ...
