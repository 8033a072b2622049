#include "model/commit.h"

#include "base/list.h"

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
    return keys;
}
