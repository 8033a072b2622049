"""What a BuildbotMaster builds: git repositories with a tiny C project and two lit suites."""
import subprocess

import mails

SOURCE_FILES = {
    "llvm/CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.16)
project(Tiny C)
get_filename_component(top .. ABSOLUTE)
add_executable(opt lib/Analysis/Ranges.c tools/opt.c)
add_executable(front ${top}/clang/lib/Sema/Cast.c)
foreach(suite llvm ${LLVM_ENABLE_PROJECTS})
  add_custom_target(check-${suite} USES_TERMINAL
                    COMMAND $ENV{LIT} -v -j1 -Dbuild=${CMAKE_BINARY_DIR} ${top}/${suite}/test)
endforeach()
# The end
""",
    "llvm/lib/Analysis/Ranges.c": "int merge(int a, int b) { return a + b; }\n",
    "llvm/tools/opt.c": """\
#include <stdio.h>
int merge(int a, int b);
int main(void) { printf("merged %d\\n", merge(2, 3)); }
""",
    "clang/lib/Sema/Cast.c": '#include <stdio.h>\nint main(void) { puts("cast to int"); }\n',
    "llvm/test/Analysis/merge.ll": "; RUN: %build/opt | FileCheck %s\n; CHECK: merged 5\n",
    "clang/test/Sema/cast.c": "// RUN: %build/front | FileCheck %s\n// CHECK: cast to int\n",
    **{f"{suite.lower()}/test/lit.cfg": f"""\
import lit.formats
config.name = "{suite}"
config.suffixes = [".c", ".ll"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = lit_config.params["build"] + "/{suite}"
config.substitutions.append(("%build", lit_config.params["build"]))
""" for suite in ["LLVM", "Clang"]},
}
SCRIPT_FILES = {"flags.cmake": 'set(CMAKE_C_FLAGS "-Wall" CACHE STRING "" FORCE)\n'}


class Repository:
    """The methods that commit return the commit's SHA."""

    def __init__(self, folder, files, env):
        self.folder, self.env, self.commits = folder, env, 0
        write_files(folder, files)
        self._git("init", "--initial-branch=main")
        self._commit("Begin", mails.ADA)

    def _git(self, *words):
        return subprocess.run(["git", *words], cwd=self.folder, env=self.env, check=True,
                              stdout=subprocess.PIPE, text=True).stdout.strip()

    def _commit(self, message, author):
        self._git("add", "--all")
        self._git("commit", "--message", message, f"--author={author.name} <{author.address}>")
        self.commits += 1
        return self._git("rev-parse", "HEAD")

    def edit(self, message, author, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))
        return self._commit(message, author)

    def add(self, message, author=mails.ADA):
        """Adds a source file that nothing uses."""
        write_files(self.folder, {f"llvm/lib/Support/Other{self.commits}.c": "int other;\n"})
        return self._commit(message, author)

    def revert(self, pr, author, *shas):
        """Reverts the commits in this order, under the title of the last."""
        self._git("revert", "--no-commit", *shas)
        title = self._git("log", "-1", "--format=%s", shas[-1])
        body = "".join(f"\nThis reverts commit {sha}." for sha in shas)
        return self._commit(f'Revert "{title}" (#{pr})\n{body}', author)


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
