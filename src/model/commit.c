#include "model/commit.h"

#include "base/list.h"
#include "model/report.h"

#define SHORT_SHA_DIGITS 7

Commit *commit_new(void)
{
    Commit *commit = g_new0(Commit, 1);
    commit->files = list_new(g_free);
    return commit;
}

void commit_free(Commit *commit)
{
    g_free(commit->sha);
    g_free(commit->author);
    g_free(commit->title);
    g_free(commit->message);
    g_ptr_array_unref(commit->files);
    commit_intent_clear(&commit->intent);
    g_free(commit);
}

void commit_intent_clear(Intent *intent)
{
    g_clear_pointer(&intent->body_targets, g_ptr_array_unref);
    g_clear_pointer(&intent->title_targets, g_ptr_array_unref);
    g_clear_pointer(&intent->builds, g_ptr_array_unref);
    g_clear_pointer(&intent->title_key, g_free);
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

GPtrArray *commit_mentioned_keys(const Commit *commit)
{
    const Intent *intent = &commit->intent;
    if (intent->action == ACTION_NONE)
        return list_new(g_free);
    GPtrArray *keys =
        commit_keys(commit->pr, NULL, intent->action == ACTION_FIX ? NULL : intent->title_key);
    const GPtrArray *lists[] = {intent->body_targets, intent->title_targets};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const char, target, lists[i])
            g_ptr_array_add(keys, *target == '#' ? g_strdup(target)
                                                 : g_strndup(target, SHORT_SHA_DIGITS));
    EACH (const char, build, intent->builds)
        g_ptr_array_add(keys, g_strdup(build));
    return keys;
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
