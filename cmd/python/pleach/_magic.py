"""The cell magic %%pleach, which compiles a cell of IPython or Jupyter and runs it in the session's namespace.

Each cell is built as a module of one temporary package. A compiled package gives "python -m" a code
object for each of its modules, which runs that module natively in any globals: here, the session's.
"""

from __future__ import annotations

import argparse
import ast
import hashlib
import html
import importlib
import importlib.util
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from ._binary import find_binary

# The name that takes the value of a cell's last expression.
RESULT = "_"


def fail(message: str) -> NoReturn:
    """IPython shows this kind of error without a traceback."""
    raise importlib.import_module("IPython.core.error").UsageError(message)


class Flags(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(prog="%%pleach", add_help=False)
        self.add_argument("-a", "--annotate", action="store_true")
        self.add_argument("-r", "--rules", action="append", default=[])
        self.add_argument("--cflags")

    def error(self, message: str) -> NoReturn:
        fail(f"{message}\n{self.format_usage().strip()}")


def with_result(source: str) -> str | None:
    """Return the source with its last statement assigned to RESULT, if that is an expression."""
    try:
        last = ast.parse(source).body[-1]
    except (SyntaxError, IndexError):
        return None
    if not isinstance(last, ast.Expr):
        return None
    lines = source.encode().splitlines(keepends=True)
    line = lines[last.lineno - 1]
    lines[last.lineno - 1] = line[: last.col_offset] + f"{RESULT} = ".encode() + line[last.col_offset :]
    return b"".join(lines).decode()


class CellCompiler:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        # It lasts as long as the session, since tracebacks quote the sources in it.
        self.folder = tempfile.TemporaryDirectory(prefix="pleach-")
        self.package = Path(self.folder.name, "pleach_cells")
        self.package.mkdir()
        (self.package / "__init__.py").touch()
        self.imported: Any = None

    def pleach(self, line: str, cell: str) -> object:
        """Compile the cell with pleach, and run it as any other cell.

        -a, --annotate    show what the compiler made of each line
        -r, --rules FILE  rules to run first; may be repeated
        --cflags=FLAGS    more flags for the C compiler
        """
        options = Flags().parse_args(shlex.split(line))
        flags = [f"--rules={name}" for name in options.rules] + ["--profile="]  # no profile knows a cell
        # The first line stands for the magic's, so that the others keep their numbers.
        source = "# %%pleach\n" + self.shell.transform_cell(cell)
        assigning = with_result(source)
        # A library that is loaded cannot be loaded anew, so whatever changes the module changes its name.
        inputs = [line, source, *(Path(name).read_bytes() for name in options.rules if Path(name).is_file())]
        file = self.package / f"cell_{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}.py"
        file.write_text(assigning or source, encoding="utf-8")
        cflags = [] if options.cflags is None else [f"--cflags={options.cflags}"]
        self.call(file, "build", *flags, *cflags, str(self.package / "__init__.py"))
        if options.annotate:
            self.call(file, "annotate", *flags)
            self.show(file.with_suffix(".html"))
        return self.run(file, gives_result=assigning is not None)

    @staticmethod
    def call(file: Path, command: str, *arguments: str) -> None:
        done = subprocess.run([find_binary(), command, f"--python={sys.executable}", *arguments, file], capture_output=True, errors="replace")
        if done.returncode != 0:
            fail(done.stderr.replace(str(file), "cell").strip())

    @staticmethod
    def show(page: Path) -> None:
        # The frame keeps the page's styles apart from the notebook's, and the base keeps its links inside the frame.
        text = page.read_text(encoding="utf-8").replace("<head>", '<head><base href="about:srcdoc">', 1)
        frame = f'<iframe sandbox title="What pleach made of the cell" style="width:100%;height:32em;border:0" srcdoc="{html.escape(text)}"></iframe>'
        importlib.import_module("IPython.display").display({"text/html": frame, "text/plain": f"The annotated cell is in {page}"}, raw=True)

    def run(self, file: Path, gives_result: bool) -> object:
        finders: Any = importlib.import_module("importlib.machinery").PathFinder
        finders.invalidate_caches()
        if self.imported is None:
            spec = finders.find_spec(self.package.name, [self.folder.name])
            self.imported = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(self.imported)
        name = f"{self.package.name}.{file.stem}"
        code = finders.find_spec(name, self.imported.__path__).loader.get_code(name)

        names = self.shell.user_global_ns
        borrowed = ["__file__", RESULT] if gives_result else ["__file__"]
        saved = {key: names[key] for key in borrowed if key in names}
        names["__file__"] = str(file)  # by which the module finds its source
        try:
            exec(code, names)
            return names[RESULT] if gives_result else None
        finally:
            for key in borrowed:
                names.pop(key, None)
            names.update(saved)
