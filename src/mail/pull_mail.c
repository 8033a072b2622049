#include "mail/pull_mail.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define MESSAGE_MAX_BYTES (4 * KIB)

char *pull_mail_thread_repository(const Headers *headers)
{
    g_autofree char *thread = headers_raw(headers, "In-Reply-To");
    return project_repository_of_url(thread);
}

/* A summary links to its PR above the diff and in its last line, but a long one is not read that
 * far. */
static char *summary_repository(const MailBody *body, int number)
{
    static Pattern link = PATTERN("https?://\\S{1,200}?/pull/(\\d{1,9})");
    char *repository = pull_mail_thread_repository(&body->headers);
    EACH_MATCH (match, &link, repository ? NULL : body->text) {
        g_autofree char *url = pattern_group(match, 0);
        if (pattern_number(match, 1) == number)
            text_replace(&repository, project_repository_of_url(url));
    }
    return repository;
}

static void read_diff_headers(PullFacts *facts, const char *text)
{
    static const char header[] = "\ndiff --git a/";
    for (const char *at = text; (at = strstr(at, header));) {
        at += strlen(header);
        const char *line_end = strchrnul(at, '\n');
        const char *path_end = memmem(at, line_end - at, " b/", strlen(" b/"));
        g_autofree char *path = path_end ? g_strndup(at, path_end - at) : NULL;
        list_add_string_once(facts->files, path);
    }
}

/* Adds the paths that `listed` captures, one a line, between `start` and the first diff. */
static void read_file_list(PullFacts *facts, Pattern *listed, const char *start)
{
    const char *diff = strstr(start, "\ndiff --git ");
    g_autofree char *list = diff ? g_strndup(start, diff - start) : g_strdup(start);
    EACH_MATCH (match, listed, list) {
        g_autofree char *path = pattern_group(match, 1);
        list_add_string_once(facts->files, path);
    }
    read_diff_headers(facts, start);
}

/* Only the start of a mail is read, and a diffstat shortens long paths. So the list is compared
 * with the numbers of files that `counted` captures, of which each patch has one. */
static void mark_if_cut(PullFacts *facts, Pattern *counted, const char *text, gint64 patches)
{
    gint64 files = 0;
    EACH_MATCH (match, counted, text) {
        files += pattern_number(match, 1);
        patches--;
    }
    if (facts->files->len && (patches > 0 || facts->files->len < files))
        g_ptr_array_add(facts->files, g_strdup(COMMIT_MORE_FILES));
}

static PullFacts *parse_summary(const char *text, int number)
{
    static Pattern author = PATTERN("(?m)^Author: (.{0,200}) \\(([^()\\s]{1,60})\\) *$");
    static Pattern listed = PATTERN("(?m)^- \\((?:modified|added|removed|renamed)\\) (\\S++)\\s");
    static Pattern counted = PATTERN("(?m)^(\\d{1,9}) Files Affected:");
    const char *details = strstr(text, "<details>");
    g_autofree char *top = details ? g_strndup(text, details - text) : g_strdup(text);
    g_autoptr(Match) match = pattern_match(&author, top);
    if (!match)
        return NULL;
    PullFacts *facts = pull_facts_new(number, ORIGIN_SUMMARY);
    g_autofree char *name = pattern_group(match, 1);
    g_autofree char *login = pattern_group(match, 2);
    facts->author = person_new(name, login, NULL);
    read_file_list(facts, &listed, text);
    mark_if_cut(facts, &counted, text, 0);
    return facts;
}

/* "Ada Example via llvm-commits" */
static char *sender_name(const Headers *headers)
{
    static Pattern via = PATTERN("(?:^| )via [\\w-]+$");
    g_autoptr(GPtrArray) senders = headers_people(headers, "From");
    const Person *sender = senders->len ? senders->pdata[0] : NULL;
    return sender && sender->name ? pattern_replace(&via, sender->name, "") : NULL;
}

static Person *patch_author(const char *patch)
{
    const char *line = strchr(patch, '\n');
    Headers headers = headers_of(line ? line + 1 : "", line ? strlen(line + 1) : 0);
    g_autoptr(GPtrArray) people = headers_people(&headers, "From");
    return people->len ? g_ptr_array_steal_index(people, 0) : NULL;
}

/* The start of the line that opens the first patch, or the end of the text. */
static const char *find_patch(const char *text)
{
    const char *at = strstr(text, " Mon Sep 17 00:00:00 2001\n");
    if (!at)
        return text + strlen(text);
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static PullFacts *parse_patch_mail(const MailBody *body, const char *text, FactsOrigin origin,
                                   const Project *project)
{
    static Pattern event = PATTERN("^https://[^/\\s]+/(\\S{1,60}) \\w+ (\\S{1,200}/pull/\\d{1,9})");
    static Pattern number = PATTERN("/pull/(\\d{1,9})");
    static Pattern diffstat = PATTERN("\\n ([^\\s.]\\S*+) ++\\| ");
    static Pattern counted = PATTERN("\\n (\\d{1,9}) files? changed");
    static Pattern series = PATTERN("(?m)^Subject: \\[PATCH \\d++/(\\d{1,9})]");
    g_autoptr(Match) match = pattern_match(&event, text);
    /* A gateway may leave nothing of the links, but an opening mail's id names the PR too. */
    g_autofree char *url =
        match ? pattern_group(match, 2) : headers_raw(&body->headers, "Message-ID");
    g_autofree char *repository = project_repository_of_url(url);
    g_autoptr(Match) pull = pattern_match(&number, url);
    if (!pull || project_is_other_repository(project->repository, repository))
        return NULL;
    PullFacts *facts = pull_facts_new((int)pattern_number(pull, 1), origin);
    const char *description = strchrnul(text, '\n'), *patch = find_patch(description);
    g_autoptr(Person) committer = patch_author(patch);
    /* Whoever updates a PR need not be its author. */
    g_autofree char *login = origin == ORIGIN_CREATED && match ? pattern_group(match, 1) : NULL;
    g_autofree char *name = origin == ORIGIN_CREATED ? sender_name(&body->headers) : NULL;
    facts->author = person_new(name, login, NULL);
    person_complete(facts->author, committer);
    g_autofree char *message = g_strstrip(
        text_clean(description, (gssize)MIN((gsize)(patch - description), MESSAGE_MAX_BYTES)));
    if (*message && strcmp(message, "None") != 0)
        facts->message = g_steal_pointer(&message);
    read_file_list(facts, &diffstat, patch);
    g_autoptr(Match) several = pattern_match(&series, patch);
    mark_if_cut(facts, &counted, patch,
                several ? pattern_number(several, 1) : pattern_test(&diffstat, patch));
    return facts;
}

PullFacts *pull_mail_parse(const MailBody *body, const Subject *subject, MailType type,
                           const Project *project)
{
    const char *text = text_skip_space(body->text);
    if (subject->is_reply)
        return NULL;
    if (type == MAIL_UPDATED)
        return parse_patch_mail(body, text, ORIGIN_UPDATED, project);
    if (type == MAIL_CREATED) {
        PullFacts *facts = parse_patch_mail(body, text, ORIGIN_CREATED, project);
        if (facts && !text_matches("*-branch-commits", subject->list))
            facts->title = g_strdup(subject->title);
        return facts;
    }
    g_autofree char *repository = summary_repository(body, subject->pr);
    if (!subject->pr || project_is_other_repository(project->repository, repository))
        return NULL;
    return parse_summary(text, subject->pr);
}
