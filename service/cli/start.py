"""The entry point. `neutralize` sits in pipes and loops, so it loads no other command."""

import gc
import sys


def main() -> None:
    # Importing makes many objects and no garbage, so looking for any only costs time.
    gc.disable()
    from service.cli.common import new_app, run

    if sys.argv[1:2] == ["neutralize"]:
        from service.cli.neutralize import neutralize

        app = new_app()
        app.callback()(lambda: None)  # or Typer would drop the name of a lone command
        app.command()(neutralize)
    else:
        from service.cli.main import app
    gc.freeze()
    gc.enable()
    run(app)
