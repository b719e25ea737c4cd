"""Runs the stages in the order of their names. They share their variables."""

import traceback
from pathlib import Path

from library.link import StopError, call


def main() -> None:
    shared: dict[str, object] = {"__name__": "__stage__"}
    for file in sorted(Path().glob("[0-9]*.py")):
        call("stage", name=file.stem)
        try:
            exec(compile(file.read_text(), file.name, "exec"), shared)  # noqa: S102
        except StopError as error:
            call("stop", kind=error.kind, message=str(error))
        except SyntaxError as error:
            call("stop", kind="crashed", message=f"SyntaxError: {error}")
        except Exception as error:  # noqa: BLE001
            where = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(where.filename).name}, line {where.lineno}"
            call("stop", kind="crashed", message=f"{type(error).__name__}: {error} ({place})")
    call("finish")


main()
