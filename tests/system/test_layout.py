"""The lint for the layering finds what it is meant to."""
import subprocess
import sys

import pytest

from rig import ROOT

TYPE = "typedef struct {\n    int x;\n} Thing;\n"


@pytest.mark.parametrize("files, fault", [
    ({"low/a.c": '#include "low/b.h"\n', "high/c.c": '#include "low/a.h"\n' + TYPE}, ""),
    ({"low/a.c": '#include "high/c.h"\n'}, "src/low/a.c includes high/c.h, from a later folder"),
    ({"low/a.c": '#include "low/b.h"\n', "low/b.c": '#include "low/a.h"\n'}, "include each other"),
    ({"low/a.h": TYPE, "high/c.c": TYPE}, "Thing is defined in high/c and low/a"),
])
def test_check_layout(bot, files, fault):
    bot.write("Makefile.am", "include src/low/local.mk\ninclude src/high/local.mk\n")
    for name, text in files.items():
        bot.write(f"src/{name}", text)
    done = subprocess.run([sys.executable, ROOT / "tests/check-layout", bot.home],
                          capture_output=True, text=True)
    assert done.returncode == bool(fault) and fault in done.stderr
