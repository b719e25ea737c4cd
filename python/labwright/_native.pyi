from os import PathLike
from typing import TypeAlias

_Path: TypeAlias = str | PathLike[str] | None

VERSION: str
DEFAULT_SEEDS: int
DEFAULT_EPISODES: int

def main(arguments: list[str]) -> int: ...
def check(task: _Path, text: str | None) -> str: ...
def run(
    task: _Path, text: str | None, output: _Path, seeds: int, salt: str, jobs: int | None
) -> str: ...
def evaluate(
    task: _Path,
    text: str | None,
    policy: str,
    episodes: tuple[str, int, int, str],
    output: _Path,
    jobs: int | None,
) -> str: ...
