#include "model/branch_commit.h"

#include "base/list.h"
#include "model/llvm_tree.h"

#include <string.h>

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

static char *top_folder(const char *path)
{
    return g_strndup(path, strcspn(path, "/"));
}

/* The top folders (char *) in which it changes something that a CMake build may read. */
static GPtrArray *built_folders(const BranchCommit *change)
{
    GPtrArray *folders = list_new(g_free);
    EACH (const char, file, change->files) {
        g_autofree char *folder = llvm_is_other_build_system(file) ? NULL : top_folder(file);
        list_add_string_once(folders, folder);
    }
    /* A very large change comes without its files. */
    EACH (const char, folder, change->projects)
        if (!change->files->len && !llvm_is_other_build_folder(folder))
            list_add_string_once(folders, folder);
    return folders;
}

gboolean branch_commit_concerns(const BranchCommit *change, const GPtrArray *projects)
{
    g_autoptr(GPtrArray) folders = built_folders(change);
    EACH (const char, folder, folders)
        if (!projects->len || list_has_string(projects, folder) || llvm_is_common_folder(folder))
            return TRUE;
    return !change->files->len && !change->projects->len;
}

static gboolean has_folder_of(const GPtrArray *folders, const char *path)
{
    g_autofree char *folder = path ? top_folder(path) : NULL;
    return folder && list_has_string(folders, folder);
}

gboolean branch_commit_is_candidate(const BranchCommit *change, const GPtrArray *projects,
                                    const GPtrArray *causes)
{
    if (branch_commit_concerns(change, projects))
        return TRUE;
    g_autoptr(GPtrArray) folders = built_folders(change);
    EACH (const Cause, cause, causes) {
        const LlvmSuite *suite = llvm_suite_of_test(cause->test);
        if (cause_file_among(cause, change->files) || has_folder_of(folders, cause->file) ||
            has_folder_of(folders, suite ? suite->source : cause->test_file))
            return TRUE;
    }
    return FALSE;
}
