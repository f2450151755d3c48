"""Compile Python modules into a wheel, or the cells of a notebook, with pleach.

In setup.py::

    from setuptools import setup
    from pleach import pleachify

    setup(ext_modules=pleachify(["src/mypackage"]))

In IPython or Jupyter, "%load_ext pleach" gives the cell magic %%pleach.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from setuptools import Extension

__all__ = ["pleachify"]


def pleachify(
    sources: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    exclude: Iterable[str] = (),
    rules: Iterable[str | os.PathLike[str]] = (),
    cflags: str | None = None,
    profile: str | os.PathLike[str] | None = None,
) -> list[Extension]:
    """Return the ext_modules that compile some files, package folders or glob patterns.

    Nothing is compiled until setuptools builds them. The keywords are the flags of
    "pleach build", and take the place of the same settings under [tool.pleach].
    """
    from ._setuptools import extensions  # "python -m pleach" must work without setuptools

    flags = [f"--exclude={pattern}" for pattern in _strings(exclude)]
    flags += [f"--rules={file}" for file in _strings(rules)]
    if cflags is not None:
        flags.append(f"--cflags={cflags}")
    if profile is not None:
        flags.append(f"--profile={os.fspath(profile)}")
    return extensions(_strings(sources), flags)


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this for "%load_ext pleach"."""
    from ._magic import CellCompiler

    shell.register_magic_function(CellCompiler(shell).pleach, "cell")


def _strings(names: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> list[str]:
    return [os.fspath(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)]
