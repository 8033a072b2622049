/* Paths, symbols and test names, made the same for all builders. */
#include "cause/path.h"
#include "cause/symbol.h"
#include "cause/test_name.h"

typedef struct {
    const char *name;
    char *(*convert)(const char *text);
    const char *input, *wanted;
} Row;

#define ROW(function, input, wanted)                                                               \
    {                                                                                              \
#function, function, input, wanted                                                         \
    }

static const Row rows[] = {
    ROW(llvm_relative_path, "/b/llvm-project/llvm/lib/A.cpp", "llvm/lib/A.cpp"),
    ROW(llvm_relative_path, "/b/llvm.src/utils/bazel/BUILD", "utils/bazel/BUILD"),
    ROW(llvm_relative_path, "/b/llvm/llvm/include/llvm/A.h", "llvm/include/llvm/A.h"),
    ROW(llvm_relative_path, "/b/llvm/clang/lib/A.cpp", "clang/lib/A.cpp"),
    ROW(llvm_relative_path, "/home/llvm/src/w/mlir/lib/A.cpp", "mlir/lib/A.cpp"),
    ROW(llvm_relative_path, "/b/src/llvm/tools/opt/opt.cpp", "llvm/tools/opt/opt.cpp"),
    ROW(llvm_relative_path, "C:\\b\\llvm-project\\lld\\ELF\\A.cpp", "lld/ELF/A.cpp"),
    ROW(llvm_relative_path, "/b/llvm-project/runtimes/../libc/src/a.cpp", "libc/src/a.cpp"),
    ROW(llvm_relative_path, "../../lld/COFF/A.cpp", "lld/COFF/A.cpp"),
    ROW(llvm_relative_path, "/w/llvm-project/llvm-project/bolt/lib/A.cpp", "bolt/lib/A.cpp"),
    ROW(llvm_relative_path, "/b/llvm-project/build/tools/clang/include/clang/A.inc", NULL),
    ROW(llvm_relative_path, "/b/build/include/llvm/IR/A.inc", NULL),
    ROW(llvm_relative_path, "/usr/lib/llvm-14/lib/clang/14/include/a.h", NULL),
    ROW(llvm_relative_path, "/b/src/third-party/include/a.h", "third-party/include/a.h"),
    ROW(llvm_relative_path, "/b/build/runtimes/cmake/a.cmake", NULL),
    ROW(llvm_unit_test_program, "C:\\b\\tools\\lld\\unittests\\.\\LLDTests.exe",
        "tools/lld/unittests/LLDTests"),
    ROW(llvm_unit_test_program, "/b/build/bin/opt", NULL),
    ROW(path_shorten_all, "/b/w/build/bin/opt: '/b/llvm-project/llvm/test/a.ll': gone",
        "opt: 'llvm/test/a.ll': gone"),
    ROW(path_shorten_all, "/usr/bin/ld and https://a.org/b/c/d/e and 4/2",
        "/usr/bin/ld and https://a.org/b/c/d/e and 4/2"),
    ROW(symbol_name, "llvm::Map<int, llvm::Pair<A, B>>::find(int) const", "llvm::Map::find"),
    ROW(symbol_name, "public: class llvm::Pass * __cdecl llvm::make(bool)", "llvm::make"),
    ROW(symbol_name, "(anonymous namespace)::Walk::run[abi:cxx11]()", "Walk::run"),
    ROW(symbol_name, "llvm::operator<<(llvm::Out&, int)", "llvm::operator<<"),
    ROW(symbol_name, "vtable for llvm::Pass", "llvm::Pass"),
    ROW(symbol_name, "_ZNK4llvm5Value4dumpEv", "llvm::Value::dump"),
    ROW(symbol_name, "_ZN99short", "_ZN99short"),
    ROW(test_name_unit_case, "LLVM-Unit :: ADT/./ADTTests/Set/Grows", "Set.Grows"),
    ROW(test_name_unit_case, "LLVM-Unit :: ADT/./ADTTests/All/Set/Grows/1", "All/Set.Grows/1"),
    ROW(test_name_unit_case, "Clang-Unit :: ./AllTests/Set.Grows", "Set.Grows"),
    ROW(test_name_unit_case, "LLVM-Unit :: ADT/./ADTTests/3/8", NULL),
    ROW(test_name_identity, "LLVM-Unit :: ADT/./ADTTests.exe/3/8", "LLVM/ADT/./ADTTests/"),
    ROW(test_name_to_file, "Other :: dir/a.c", "dir/a.c"),
    ROW(test_name_from_file, "clang/test/Sema/a.c", "Clang :: Sema/a.c"),
    ROW(test_name_from_file, "clang/test/Sema/Inputs/a.h", NULL),
};

static void test_row(gconstpointer data)
{
    const Row *row = data;
    g_autofree char *found = row->convert(row->input);
    g_assert_cmpstr(found, ==, row->wanted);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *path = g_strdup_printf("/cause/%s/%zu", rows[i].name, i);
        g_test_add_data_func(path, &rows[i], test_row);
    }
    return g_test_run();
}
