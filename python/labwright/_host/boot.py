"""Makes a package of the modules that the program has sent, and runs one."""

import json
import os
import sys
import types

if __name__ == "__main__":
    orders = json.loads(os.environ.pop("LABWRIGHT_HOST"))
    sys.path += [folder for folder in orders["path"] if folder not in sys.path]
    package = sys.modules["labwright_host"] = types.ModuleType("labwright_host")
    package.__path__ = []
    for name, source in orders["modules"]:
        module = sys.modules[f"labwright_host.{name}"] = types.ModuleType(f"labwright_host.{name}")
        module.__package__ = "labwright_host"
        exec(compile(source, f"<labwright {name}>", "exec"), vars(module))  # noqa: S102
    sys.modules[f"labwright_host.{orders['main']}"].main()
