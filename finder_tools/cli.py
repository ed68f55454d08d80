"""The appliance-finder command."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib import import_module
from pathlib import Path

from custom_components.appliance_finder.models import FOLDER
from finder_lab.recordings import data_folder

from . import replay_command
from .demo import command as demo_command
from .rows import DownloadError

_BENCHMARKS = ("plugs", "mains", "runs", "lent", "teaching", "papers", "insights", "speed")
_PAPERS = ("edim", "energymeter", "acsf2", "clustering", "resnet")
_MODELS = ("plugs", "runs", "mains")
# Which extra provides each package that a plain install lacks.
_EXTRAS = {"sklearn": "train", "pyarrow": "train", "torch": "network", "homeassistant": "demo"}


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except DownloadError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("there is not enough memory for this")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        return _fail(f"this needs {error.name}: install the '{_EXTRAS[error.name]}' extra")
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"appliance-finder: {message}", file=sys.stderr)
    return 1


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="appliance-finder", description="Finds a home's appliances from its power sensors."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    replay = commands.add_parser("replay", help="find the appliances in a History download")
    replay_command.add_options(replay)
    replay.set_defaults(run=replay_command.main)

    demo = commands.add_parser("demo", help="start a real Home Assistant with a simulated home")
    demo_command.add_options(demo)
    demo.set_defaults(run=demo_command.main)

    train = commands.add_parser("train", help="rebuild the shipped models")
    train.add_argument("model", nargs="?", choices=_MODELS, help="default: all")
    train.add_argument("--out", type=_folder, default=FOLDER, help="where to write the weights")
    train.set_defaults(run=_train)

    bench = commands.add_parser("bench", help="measure accuracy or speed")
    bench.add_argument("benchmark", choices=_BENCHMARKS)
    bench.add_argument("--paper", choices=_PAPERS, help="with papers: only this one")
    bench.add_argument("--scene", help="with speed: only this one")
    bench.add_argument(
        "--beside", type=_folder, help="with speed: a checkout of another release, to time too"
    )
    bench.set_defaults(run=_bench)

    for command in (train, bench):
        command.add_argument(
            "--data", type=_folder, default=str(data_folder()), help="the folder of recordings"
        )
    return parser


def _train(options: Namespace) -> None:
    for model in [options.model] if options.model else _MODELS:
        import_module(f"finder_lab.train.{model}").main(options.data, options.out)


def _bench(options: Namespace) -> None:
    if options.benchmark == "speed":
        import_module("finder_lab.bench.speed").main(options.data, options.scene, options.beside)
        return
    modules = [options.benchmark]
    if options.benchmark == "papers":
        modules = [f"papers.{paper}" for paper in ([options.paper] if options.paper else _PAPERS)]
    for module in modules:
        import_module(f"finder_lab.bench.{module}").main(options.data)
