"""python -m pleach, for when the folder of scripts is not on PATH."""

import os
import sys

from ._binary import find_binary

if __name__ == "__main__":
    os.execv(find_binary(), ["pleach", *sys.argv[1:]])
