#include "model/commit.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/llvm_tree.h"
#include "model/report.h"

#include <string.h>

#define SHORT_SHA_DIGITS 7
#define MESSAGE_MAX_BYTES (8 * KIB)
#define TITLE_MAX_BYTES KIB

Commit *commit_new(void)
{
    Commit *commit = g_new0(Commit, 1);
    commit->files = list_new(g_free);
    commit->removed = list_new(g_free);
    return commit;
}

void commit_free(Commit *commit)
{
    g_free(commit->sha);
    g_free(commit->author);
    g_free(commit->title);
    g_free(commit->message);
    g_free(commit->url);
    g_ptr_array_unref(commit->files);
    g_ptr_array_unref(commit->removed);
    commit_intent_clear(&commit->intent);
    g_free(commit);
}

gboolean commit_files_are_whole(const GPtrArray *files)
{
    return files->len && strcmp(files->pdata[files->len - 1], COMMIT_MORE_FILES) != 0;
}

void commit_read_message(Commit *commit, const char *start, const char *end)
{
    static Pattern merged = PATTERN("^(.*?) ?\\(" COMMIT_PR_MARK "(\\d{1,9})\\)$");
    start = text_skip_space(start);
    start = MIN(start, end);
    const char *title_end = MIN(strchrnul(start, '\n'), end);
    g_autofree char *first_line =
        g_strndup(start, MIN((gsize)(title_end - start), TITLE_MAX_BYTES));
    g_autofree char *title = text_one_line(first_line);
    g_autoptr(Match) match = pattern_match(&merged, title);
    commit->pr = match ? (int)pattern_number(match, 2) : 0;
    commit->title = match ? pattern_text(match, 1) : g_strdup(title);
    commit->message =
        g_strstrip(text_clean(title_end, (gssize)MIN((gsize)(end - title_end), MESSAGE_MAX_BYTES)));
}

char *commit_page(const Project *project, int pr, const Commit *commit)
{
    char *page = pr ? project_page(project, pr, NULL) : NULL;
    if (page || !commit)
        return page;
    return commit->url ? g_strdup(commit->url) : project_page(project, 0, commit->sha);
}

gboolean commit_is_in_build(const Commit *commit, gint64 position)
{
    return commit->position && commit->position <= position;
}

void commit_intent_clear(Intent *intent)
{
    g_clear_pointer(&intent->body_targets, g_ptr_array_unref);
    g_clear_pointer(&intent->title_targets, g_ptr_array_unref);
    g_clear_pointer(&intent->mentions, g_ptr_array_unref);
    g_clear_pointer(&intent->title_key, g_free);
}

gboolean commit_is_undoing(const Commit *commit)
{
    return commit->intent.action == ACTION_REVERT || commit->intent.action == ACTION_RELAND;
}

gboolean commit_target_is_sha(const char *target)
{
    return !strpbrk(target, "#/");
}

GPtrArray *commit_keys(int pr, const char *sha, const char *title_key)
{
    GPtrArray *keys = list_new(g_free);
    if (pr)
        g_ptr_array_add(keys, g_strdup_printf("#%d", pr));
    if (sha)
        g_ptr_array_add(keys, g_strndup(sha, SHORT_SHA_DIGITS));
    if (title_key && *title_key)
        g_ptr_array_add(keys, g_strconcat("\"", title_key, NULL));
    return keys;
}

gboolean commit_key_is_title(const char *key)
{
    return *key == '"';
}

GPtrArray *commit_mentioned_keys(const Commit *commit)
{
    const Intent *intent = &commit->intent;
    GPtrArray *keys = commit_is_undoing(commit) ? commit_keys(commit->pr, NULL, intent->title_key)
                                                : list_new(g_free);
    const GPtrArray *lists[] = {intent->body_targets, intent->title_targets, intent->mentions};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const char, target, lists[i])
            g_ptr_array_add(keys, commit_target_is_sha(target) ? g_strndup(target, SHORT_SHA_DIGITS)
                                                               : g_strdup(target));
    if (commit->files && (intent->is_repair || intent->disables || intent->moves_test))
        EACH (const char, file, commit->files)
            g_ptr_array_add(keys, commit_file_key(file, commit->time));
    if (commit->removed)
        EACH (const char, file, commit->removed)
            if (llvm_below_tests(file))
                g_ptr_array_add(keys, commit_removal_key(file));
    if (commit->files && (intent->is_about_flake || intent->disables))
        EACH (const char, file, commit->files)
            for (gint64 step = -1; step <= 1; step++)
                g_ptr_array_add(keys,
                                commit_flake_key(file, commit->time + step * COMMIT_FLAKE_REACH));
    return keys;
}

/* With the day in the key, a look-up costs the same however long the history is. */
char *commit_file_key(const char *path, gint64 time)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strdup_printf("%" G_GINT64_FORMAT " %s", time / DAY, name);
}

/* Removals are rare, so they need no day. */
char *commit_removal_key(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strconcat("removed ", name, NULL);
}

char *commit_flake_key(const char *path, gint64 time)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strdup_printf("flake %" G_GINT64_FORMAT " %s", time / COMMIT_FLAKE_REACH, name);
}

char *commit_build_key(const char *build_url)
{
    gint64 number = 0;
    g_autofree char *builder = NULL;
    g_autofree char *plain = report_parse_url(build_url, &builder, &number);
    g_autofree char *master = plain ? report_master(plain) : NULL;
    return master
               ? g_strdup_printf("%sbuilders/%s/builds/%" G_GINT64_FORMAT, master, builder, number)
               : NULL;
}

gboolean commit_links_build(const Commit *commit, const char *key)
{
    return key && (list_has_string(commit->intent.mentions, key) ||
                   list_has_string(commit->intent.body_targets, key));
}

gboolean commit_any_between(const GPtrArray *commits, gint64 after, gint64 last)
{
    EACH (const Commit, commit, commits)
        if (commit->position > after && commit_is_in_build(commit, last))
            return TRUE;
    return FALSE;
}

gboolean commit_is_backdated(const Commit *commit, const Commit *target)
{
    return target && target->position && !commit->position && commit->time < target->time;
}
