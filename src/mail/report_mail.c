#include "mail/report_mail.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/pull_mail.h"

#include <string.h>

#define PREAMBLE_BYTES (2 * KIB)
#define BLAMED_MAX 500
#define NAME "`?([^`\\s][^`]{0,199}?)`?"

/* The sentences before the log, on one line: a mail client may have wrapped them. */
static char *preamble_of(const char *text, const char *log)
{
    g_autofree char *start = g_strndup(text, MIN((gsize)(log - text), PREAMBLE_BYTES));
    return text_one_line(start);
}

/* `sentence` has the builder as its first group, or is NULL. */
static Report *identify_build(const Match *sentence, const char *preamble, GError **error)
{
    /* In HTML, the builder's name is the link. */
    static Pattern details = PATTERN(
        "(?:Full details are available at:? ?[<\\[]?|<(?=\\S+> while building))(https?://\\S+)");
    static Pattern host_of_link = PATTERN("//([A-Za-z0-9.-]{1,253})");
    g_autofree char *link = pattern_capture(&details, preamble, 1);
    g_autoptr(Report) report = report_new();
    report->builder = sentence ? pattern_group(sentence, 1) : NULL;
    report->url = link ? report_parse_url(link, NULL, &report->number) : NULL;
    report->master = report->url ? report_master(report->url) : NULL;
    if (report->builder && report->master)
        return g_steal_pointer(&report);
    g_autofree char *host = link ? pattern_capture(&host_of_link, link, 1) : NULL;
    if (!report->builder)
        error_set(error, ERROR_DATA, "it does not say which builder failed");
    else if (host && !strstr(link, "builders/"))
        error_set(error, ERROR_DATA,
                  "it seems that a gateway rewrote its links: the one to the build leads to %s",
                  host);
    else
        error_set(error, ERROR_DATA, "it has no link to the build");
    return NULL;
}

/* The log is not escaped and may hold fences of its own, so the last fence closes it. Returns
 * what follows the log. */
static const char *read_fenced_log(char **log, const char *fence)
{
    const char *start = strchrnul(fence + 1, '\n');
    const char *end = g_strrstr(start, "\n```");
    if (!end)
        end = start + strlen(start);
    *log = end > start ? g_strndup(start + 1, end - start) : g_strdup("");
    return end;
}

char *report_mail_fenced_log(const MailBody *body)
{
    const char *fence = strstr(body->text, "\n```");
    char *log = NULL;
    if (fence)
        read_fenced_log(&log, fence);
    return log;
}

static void read_pull(Report *report, const Headers *headers, const Subject *subject,
                      const char *tail, const Project *project)
{
    static Pattern link = PATTERN("(?m)^[ <]*(https?://\\S{1,200}/pull/)(\\d{1,9})[ >]*$");
    g_autoptr(Match) match = pattern_match(&link, tail);
    g_autofree char *pulls = match ? pattern_group(match, 1) : NULL;
    /* The subject comes first: the end of a mail is what gets cut or damaged. */
    report->pr = subject->pr ? subject->pr : match ? (int)pattern_number(match, 2) : 0;
    if (!report->pr)
        return;
    gboolean has_link = text_is_web_url(pulls);
    g_autofree char *repository =
        has_link ? project_repository_of_url(pulls) : pull_mail_thread_repository(headers);
    if (project_is_other_repository(project->repository, repository))
        report->repository = g_strdup(repository);
    Project named = {.repository = repository ? repository : project->repository,
                     .location = project->location};
    report->pr_url = has_link ? g_strdup_printf("%s%d", pulls, report->pr)
                              : project_page(&named, report->pr, NULL);
    report->title = g_strdup(subject->title);
}

static gboolean is_mailer(const Person *person)
{
    static Pattern mailer = PATTERN("(?i)^(?:llvmlistbot@|noreply@github\\.com$|[\\w-]+-commits@)");
    return !person->address || pattern_test(&mailer, person->address);
}

static void read_authors(Report *report, const Headers *headers)
{
    g_autoptr(GPtrArray) people = headers_people(headers, "Reply-To");
    EACH (const Person, person, people)
        if (!is_mailer(person))
            g_ptr_array_add(report->authors, person_new(person->name, NULL, person->address));
}

Report *report_mail_parse_comment(const MailBody *body, const Subject *subject,
                                  const Project *project, GError **error)
{
    static Pattern sentence =
        PATTERN("^\\S+ wrote: ?(?:\\S+ )?Buildbot has detected a new failure on builder " NAME
                "(?: running on (?:``|" NAME "))?(?: while building `?([^`]{0,300}?)`?)?"
                "(?: at step (?:\\d+ \"(.{0,300}?)\"|.{0,300}?))?\\.?(?: Full details|$)");
    const char *text = text_skip_space(body->text);
    const char *fence = strstr(text, "\n```");
    /* A page copied from a browser has lost its Markdown. */
    const char *log = fence ? fence : strstr(text, "\nStep ");
    g_autofree char *preamble = preamble_of(text, log ? log : text + strlen(text));
    g_autoptr(Match) match = pattern_match(&sentence, preamble);
    g_autoptr(Report) report = identify_build(match, preamble, error);
    if (!report)
        return NULL;
    report->from_list = TRUE;
    report->worker = pattern_group(match, 2);
    report->project = pattern_group(match, 3);
    report->step = pattern_group(match, 4);
    if (!fence)
        report->log = g_strdup(log ? log + 1 : "");
    read_pull(report, &body->headers, subject, fence ? read_fenced_log(&report->log, fence) : text,
              project);
    EACH (const char, tag, subject->tags)
        g_ptr_array_add(report->tags, g_strdup(tag));
    read_authors(report, &body->headers);
    return g_steal_pointer(&report);
}

static void read_blamelist(Report *report, const char *text, const char *end)
{
    static Pattern entry = PATTERN("([^<>,\\s][^<>\\n]{0,200}?) *<([^<>\\n]{1,254})>|"
                                   "([^<>,\\s][^<>,\\n]{0,200}+)(?=,|\\n|$)");
    static Pattern pipermail_at = PATTERN(" at ");
    const char *start = g_strstr_len(text, end - text, "Blamelist:");
    if (!start)
        return;
    start += strlen("Blamelist:");
    const char *stop = g_strstr_len(start, end - start, "\nBUILD FAILED");
    stop = stop ? stop : g_strstr_len(start, end - start, "\nSteps:");
    stop = stop ? stop : g_strstr_len(start, end - start, "\n\n");
    g_autofree char *list = g_strndup(start, MIN((gsize)((stop ? stop : end) - start), 64 * KIB));
    EACH_MATCH (match, &entry, list) {
        if (report->blamed->len >= BLAMED_MAX)
            break;
        g_autofree char *name = pattern_group(match, 1);
        g_autofree char *written = pattern_group(match, 2);
        g_autofree char *address = written ? pattern_replace(&pipermail_at, written, "@") : NULL;
        g_autofree char *alone = pattern_group(match, 3);
        g_ptr_array_add(report->blamed,
                        alone ? person_new(alone, NULL, strchr(alone, '@') ? alone : NULL)
                              : person_new(name, NULL, address));
    }
}

/* A stock mail lists the steps, but has no log. This gives the failed ones the headings that they
 * have in a log. */
static char *log_of_steps(const char *text)
{
    static Pattern failed =
        PATTERN("(?m)^[-*•\\s]{0,12}(\\d{1,9}): (.{1,300}?) \\( ?(failure|exception) ?\\)");
    static Pattern state_line = PATTERN("Build state: (.{1,300}+)(?!.)");
    g_autofree char *state = pattern_capture(&state_line, text, 1);
    GString *log = g_string_new(NULL);
    EACH_MATCH (match, &failed, text) {
        g_autofree char *name = pattern_group(match, 2);
        g_string_append_printf(log, "Step %d (%s) failure: %s\n", (int)pattern_number(match, 1),
                               name, state && !log->len ? g_strchomp(state) : "failure");
    }
    return g_string_free(log, FALSE);
}

/* The subject is "Buildbot (TITLE): BUILDER - STATE (BRANCH)". A build with no branch has its
 * revision there, and a state may end in a result. */
static char *other_branch(const char *subject, const Project *project)
{
    static Pattern end = PATTERN("\\): .* - .*\\(([^\\s()]{1,100})\\)[^()]*\\z");
    static Pattern no_branch =
        PATTERN("^(?:[0-9a-f]{7,64}|\\d+|None|HEAD|failure|exception|warnings|cancelled|retry)\\z");
    g_autofree char *start = subject ? g_strndup(subject, PREAMBLE_BYTES) : NULL;
    g_autofree char *branch = start ? pattern_capture(&end, start, 1) : NULL;
    return project_is_own_branch(project, branch) || pattern_test(&no_branch, branch)
               ? NULL
               : g_steal_pointer(&branch);
}

Report *report_mail_parse_blame(const MailBody *body, const char *subject, const Project *project,
                                GError **error)
{
    static Pattern sentence = PATTERN(
        "^(?:The Buildbot has detected a \\w+ \\w+|A \\w+ \\w+ has been detected) on builder " NAME
        "(?: ?<http\\S++)?(?: while building (.{0,300}?))?\\.?(?: Full details| Information:|$)");
    static Pattern worker =
        PATTERN("(?:(?:Worker|Buildslave) for this Build|Worker): ([^ <][^ ]{0,199}+)(?![^ ])");
    static Pattern step = PATTERN("^Step \\d+ \\((.{1,300}?)\\) failure");
    const char *text = text_skip_space(body->text);
    const char *end = text + strlen(text), *log = strstr(text, "\nStep ");
    g_autofree char *preamble = preamble_of(text, log ? log : end);
    g_autoptr(Match) match = pattern_match(&sentence, preamble);
    g_autoptr(Report) report = identify_build(match, preamble, error);
    if (!report)
        return NULL;
    report->project = pattern_group(match, 2);
    report->branch = other_branch(subject, project);
    report->worker = pattern_capture(&worker, preamble, 1);
    read_blamelist(report, text, log ? log : end);
    const char *farewell = log ? g_strrstr(log + 1, "\nSincerely,") : NULL;
    report->log =
        log ? g_strndup(log + 1, (farewell ? farewell : end) - log - 1) : log_of_steps(text);
    report->step = pattern_capture(&step, report->log, 1);
    return g_steal_pointer(&report);
}
