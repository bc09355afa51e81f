"""The `pegarrow` command."""

import os
import time

from pegarrow_runners.cli import signals


def main() -> None:
    signals.began = time.monotonic()
    signals.handle(lambda: os._exit(130))  # While the commands load, there is nothing to save.
    from pegarrow_runners.cli import commands

    signals.handle(signals.interrupt)
    commands.run()


def __getattr__(name: str) -> object:
    """`app`, the Click group, for a program that runs the commands in its own process."""
    if name != "app":
        raise AttributeError(name)
    from pegarrow_runners.cli.commands import app

    return app
