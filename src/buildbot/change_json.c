#include "buildbot/change_json.h"

#include "base/pattern.h"
#include "base/text.h"
#include "base/url.h"
#include "mail/intent.h"
#include "store/changes.h"

#include <string.h>

#define SAME_REVISION_MAX 10

static gboolean is_sha(const char *text)
{
    static Pattern sha = PATTERN("^[0-9a-f]{7,64}\\z");
    return pattern_test(&sha, text);
}

static char *line_of(const cJSON *change, const char *name)
{
    return api_line(api_text(change, name), API_FIELD_CHARS);
}

/* when_timestamp is the commit's own time, which can be long before it was pushed. */
static gint64 arrival_of(const cJSON *change)
{
    gint64 created =
        api_number(cJSON_GetObjectItemCaseSensitive(change, "sourcestamp"), "created_at");
    return created > 0 ? created : api_number(change, "when_timestamp");
}

static gboolean is_of_project(const cJSON *change, const Project *project)
{
    g_autofree char *url = line_of(change, "repository");
    return project_is_own_url(project, url) &&
           project_is_own_branch(project, api_text(change, "branch")) &&
           is_sha(api_text(change, "revision"));
}

static gboolean save_change(const Context *context, const cJSON *change)
{
    static Pattern name_and_address = PATTERN("^(.*?) ?(?:<([^<>]*)>)?\\z");
    const Project *project = &context->config->project;
    if (!is_of_project(change, project))
        return TRUE;
    g_autofree char *who = line_of(change, "author");
    g_autofree char *name = pattern_capture(&name_and_address, who, 1);
    g_autofree char *address = pattern_capture(&name_and_address, who, 2);
    g_autoptr(Person) author = person_new(name, NULL,
                                          address            ? address
                                          : strchr(who, '@') ? who
                                                             : NULL);

    g_autoptr(Commit) commit = commit_new();
    commit->sha = g_strdup(api_text(change, "revision"));
    commit->author = g_strdup(author->name);
    const char *link = api_text(change, "revlink");
    if (strlen(link) <= API_FIELD_CHARS && text_is_web_url(link))
        commit->url = url_without_login(link);
    /* A wrong clock must not date this commit, and with it all later ones, in the future. */
    gint64 latest = MIN(arrival_of(change), context->now + DAY);
    commit->time = CLAMP(api_number(change, "when_timestamp"), latest - DAY, latest);
    const char *message = api_text(change, "comments");
    commit_read_message(commit, message, message + strlen(message));
    const cJSON *file = NULL;
    cJSON_ArrayForEach (file, cJSON_GetObjectItemCaseSensitive(change, "files")) {
        if (cJSON_IsString(file))
            g_ptr_array_add(commit->files, text_one_line(file->valuestring));
    }
    commit->intent = intent_parse(commit->title, commit->message, project->repository);
    g_autofree char *projects = line_of(change, "project");
    changes_append(context->store, commit, projects, author->address);
    return TRUE;
}

const StreamType change_json_stream = {
    .collection = "changes",
    .id = "changeid",
    .parameters = "",
    .sparing_parameters = "&field=changeid&field=revision&field=branch&field=repository"
                          "&field=project&field=author&field=comments&field=when_timestamp"
                          "&field=sourcestamp&field=revlink",
    .page = 100,
    .overlap = 1,
    .reach = 2 * DAY, /* further than the builds, which need their commits */
    .time_of = arrival_of,
    .save = save_change,
};

static gint64 id_of_revision(const cJSON *changes, const char *revision)
{
    for (const cJSON *change = changes->child; change; change = change->next)
        if (strcmp(api_text(change, "revision"), revision) == 0)
            return api_number(change, "changeid");
    return -1;
}

gboolean change_json_is_older(Api *api, const char *revision, const char *other, gboolean *is_older)
{
    *is_older = FALSE;
    if (!is_sha(revision) || !is_sha(other))
        return TRUE;
    g_autoptr(cJSON) changes = api_list(
        api, "changes", "changes?revision=%s&revision=%s&field=changeid&field=revision&limit=%d",
        revision, other, SAME_REVISION_MAX);
    if (!changes)
        return api_tolerate(api, ERROR_NO_INPUT);
    /* Buildbot deletes its oldest changes first. */
    *is_older = id_of_revision(changes, revision) < id_of_revision(changes, other);
    return TRUE;
}
