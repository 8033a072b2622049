#include "model/branch_commit.h"

#include "base/list.h"
#include "model/llvm_tree.h"

void branch_commit_free(BranchCommit *change)
{
    g_free(change->sha);
    g_ptr_array_unref(change->projects);
    g_ptr_array_unref(change->files);
    g_free(change);
}

gboolean branch_commit_starts_build(const BranchCommit *change, const GPtrArray *projects)
{
    EACH (const char, folder, change->projects)
        if (list_has_string(projects, folder))
            return TRUE;
    return !projects->len;
}

gboolean branch_commit_concerns(const BranchCommit *change, const GPtrArray *projects)
{
    /* Folders such as cmake/ belong to every project. */
    EACH (const char, folder, change->projects)
        if (list_has_string(projects, folder) || !llvm_is_project(folder))
            return TRUE;
    return !projects->len || !change->projects->len;
}
