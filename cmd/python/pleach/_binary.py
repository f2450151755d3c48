"""Where the installer put the pleach program."""

import shutil
from importlib import metadata
from pathlib import Path


def find_binary() -> str:
    recorded = [Path(file.locate()) for file in metadata.files("pleach") or [] if file.name == "pleach"]
    # "pip install --target" moves the program without correcting its record.
    for candidate in [*recorded, Path(__file__).parent.parent / "bin" / "pleach"]:
        if candidate.is_file():
            return str(candidate.resolve())
    if on_path := shutil.which("pleach"):
        return on_path
    raise FileNotFoundError("the pleach program is missing: install pleach again")
