#include "model/branch_commit.h"

#include "base/list.h"
#include "model/llvm_tree.h"

void branch_commit_free(BranchCommit *change)
{
    g_free(change->sha);
    g_free(change->projects);
    g_ptr_array_unref(change->files);
    g_free(change);
}

gboolean branch_commit_concerns(const BranchCommit *change, const char *projects)
{
    g_autoptr(GPtrArray) built = list_split(projects, ",");
    g_autoptr(GPtrArray) changed = list_split(change->projects, ",");
    /* Folders such as cmake/ belong to every project. */
    EACH (const char, folder, changed)
        if (!llvm_is_project(folder) || list_has_string(built, folder))
            return TRUE;
    return !built->len || !changed->len;
}
