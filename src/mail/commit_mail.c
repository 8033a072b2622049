#include "mail/commit_mail.h"

#include "base/pattern.h"
#include "base/text.h"
#include "mail/mail_type.h"

#include <string.h>

#define BEFORE_DIFF "\n########################################################################"

static gboolean is_from_branch_list(const Headers *headers, const Subject *subject)
{
    static const char *const fields[] = {"List-Id", "From", "To", "X-BeenThere"};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *value = headers_raw(headers, fields[i]);
        if (value && strcasestr(value, "branch-commits"))
            return TRUE;
    }
    return subject->list && strstr(subject->list, "branch-commits");
}

/* A commit mail does not name its branch. The list for branches shows that it is not main. The
 * other lists show that it is main, but only LLVM's own are known to follow that rule. */
static gboolean may_be_on_branch(const Headers *headers, const Subject *subject,
                                 const Project *project)
{
    gboolean wants_main = strcmp(project->branch, LLVM_BRANCH) == 0;
    if (is_from_branch_list(headers, subject))
        return !wants_main;
    return wants_main || project_is_other_repository(LLVM_REPOSITORY, project->repository);
}

/* The lists of files stand last before the diff; a message may hold the same words. */
static const char *find_file_lists(const char *log, const char *end)
{
    const char *last = end;
    for (const char *at = log; (at = memmem(at, end - at, "\nAdded:", strlen("\nAdded:"))); at++)
        last = at;
    return last;
}

static void read_files(GPtrArray *files, const char *line, const char *end)
{
    for (const char *next; line < end; line = next + 1) {
        next = strchrnul(line, '\n');
        gsize indent = strspn(line, " \t");
        if (indent > 0 && line + indent < next)
            g_ptr_array_add(files, g_strchomp(g_strndup(line + indent, next - line - indent)));
    }
}

static void read_removed(Commit *commit, const char *lists, const char *end)
{
    const char *removed = memmem(lists, end - lists, "\nRemoved:", strlen("\nRemoved:"));
    if (removed)
        read_files(commit->removed, removed, end);
}

gboolean commit_mail_is_complete(const char *text)
{
    return mail_type_of(text, NULL) == MAIL_COMMIT && strstr(text, BEFORE_DIFF);
}

Commit *commit_mail_parse(const MailBody *body, const Subject *subject, const Project *project)
{
    static Pattern fields =
        PATTERN("^Author:(.{0,300})\\nDate:.{0,80}\\nNew Revision: ([0-9a-f]{40})"
                "\\s+(?:URL: (\\S{1,2000}).*\\s+)?(?:DIFF: .*\\s+)?LOG:");
    static Pattern ended = PATTERN("\\nRemoved:.*+\\n(?:[ \\t].*+\\n)*+\\n");
    const char *text = text_skip_space(body->text);
    g_autoptr(Match) match = pattern_match(&fields, text);
    g_autofree char *url = match ? pattern_group(match, 3) : NULL;
    g_autofree char *repository = project_repository_of_url(url);
    if (!match || subject->is_reply ||
        project_is_other_repository(project->repository, repository) ||
        !may_be_on_branch(&body->headers, subject, project))
        return NULL;

    const char *log = match->end;
    const char *diff = strstr(log, BEFORE_DIFF);
    const char *end = diff ? diff : log + strlen(log);
    const char *lists = find_file_lists(log, end);

    Commit *commit = commit_new();
    g_autofree char *author = pattern_group(match, 1);
    commit->author = text_one_line(author);
    commit->sha = pattern_group(match, 2);
    commit_read_message(commit, log, lists);
    read_files(commit->files, lists, end);
    read_removed(commit, lists, end);
    /* Without the diff, the text may have ended anywhere, even within the last name. */
    if (!diff && commit->files->len && !pattern_test(&ended, lists))
        text_replace((char **)&commit->files->pdata[commit->files->len - 1],
                     g_strdup(COMMIT_MORE_FILES));
    return commit;
}
