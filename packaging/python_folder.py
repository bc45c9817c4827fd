"""python_folder.py PREFIX: prints where under the prefix the Python package goes.

That is where this Python looks, if it looks under the prefix, and else where Debian's would under /usr.
"""
import site
import sys
from pathlib import Path

prefix = Path(sys.argv[1]).resolve()
searched = [Path(folder).resolve() for folder in (*site.getsitepackages(), site.getusersitepackages())]
under = [folder.relative_to(prefix) for folder in searched if folder.is_relative_to(prefix / "lib")]
print(under[0] if under else "lib/python3/dist-packages", end="")
