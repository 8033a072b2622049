#include "judge/relevance.h"

#include "base/list.h"
#include "model/llvm_tree.h"

static gboolean can_affect(const char *file, const Cause *cause)
{
    if (llvm_is_docs(file))
        return cause->kind == KIND_DOCS || cause->kind == KIND_UNKNOWN;
    if (llvm_is_lit_input(file))
        return cause->kind != KIND_COMPILE && cause->kind != KIND_LINK;
    return !llvm_is_other_build_system(file);
}

gboolean relevance_is_possible(const GPtrArray *files, const Cause *cause)
{
    EACH (const char, file, files)
        if (can_affect(file, cause))
            return TRUE;
    return files->len == 0 || cause_file_among(cause, files);
}
