#include "source/file/saved_page.h"

#include "base/html.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/mail_type.h"

#include <gmime/gmime.h>
#include <string.h>

#define HEADING_LINE_MAX 1000
#define TITLE_LINES_MAX 4
#define NAVIGATION                                                                                 \
    "[^\\w\\n]{0,12}(?:(?:Previous|Next) message(?: \\(by thread\\))?|Messages sorted by):"

/* The lines above the body. */
typedef struct {
    char *subject;
    char *from;
    GDateTime *date;
    gboolean has_navigation;
} PageHeading;

static void clear_heading(PageHeading *heading)
{
    g_free(heading->subject);
    g_free(heading->from);
    g_clear_pointer(&heading->date, g_date_time_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PageHeading, clear_heading)

/* Returns TRUE if `line` is the sender, the date, a navigation link or a horizontal rule, and
 * records it in `heading`. */
static gboolean read_heading_line(PageHeading *heading, const char *line)
{
    static Pattern bracketed = PATTERN("^\\[((?:[^][]|\\[bot\\])+)\\]$");
    static Pattern addressed = PATTERN("^(?:(.*) )?([\\w.+-]+ at [\\w-]+(?:\\.[\\w-]+)+)$");
    static Pattern date = PATTERN("^\\w{3} \\w{3} \\d\\d? [\\d:]{8} (?:\\S+ )?\\d{4}$");
    static Pattern navigation = PATTERN("^" NAVIGATION);
    static Pattern rule = PATTERN("^[-_]{20,}$");
    if (!heading->from && pattern_test(&bracketed, line))
        heading->from = pattern_capture(&bracketed, line, 1);
    else if (!heading->from && pattern_test(&addressed, line))
        heading->from = pattern_replace(&addressed, line, "\\2 (\\1)");
    else if (!heading->date && pattern_test(&date, line))
        heading->date = g_mime_utils_header_decode_date(line);
    else if (pattern_test(&navigation, line))
        heading->has_navigation = TRUE;
    else
        return heading->from && pattern_test(&rule, line);
    return TRUE;
}

/* Any text may open like a comment, so that alone does not make it a mail. */
static gboolean opens_known_mail(const char *text, const char *reporter)
{
    MailType type = mail_type_of(text, reporter);
    return type != MAIL_UNKNOWN && type != MAIL_OTHER && type != MAIL_COMMENT &&
           type != MAIL_BOT_COMMENT;
}

/* Returns the start of the body, or NULL if `text` has neither a list's heading nor a known type of
 * mail. */
static const char *read_heading(PageHeading *heading, const char *text, const char *reporter)
{
    static Pattern list_subject = PATTERN("\\(PR #\\d+\\)$|\\] [0-9a-f]{7} - ");
    int title_lines = 0;
    const char *at = text_skip_space(text), *previous_end = at;
    for (; *at && !opens_known_mail(at, reporter); at = text_skip_space(previous_end)) {
        gsize length = strcspn(at, "\n");
        g_autofree char *raw = g_strndup(at, MIN(length, HEADING_LINE_MAX));
        g_autofree char *line = text_one_line(raw);
        if (!heading->subject || !read_heading_line(heading, line)) {
            if (heading->from || heading->date || heading->has_navigation)
                break;
            /* Text after another person's "wrote:" is their comment, even if it looks like a
             * report. */
            if (++title_lines > TITLE_LINES_MAX || g_str_has_suffix(line, "wrote:"))
                return NULL;
            gboolean wrapped = heading->subject && at == previous_end + 1;
            text_replace(&heading->subject, wrapped ? g_strjoin(" ", heading->subject, line, NULL)
                                                    : g_steal_pointer(&line));
        }
        previous_end = at + length;
    }
    gboolean from_a_list = heading->has_navigation ||
                           (heading->from && (strstr(heading->from, "via ") ||
                                              pattern_test(&list_subject, heading->subject)));
    return from_a_list || opens_known_mail(at, reporter) ? at : NULL;
}

static void add_field(GString *mail, const char *name, const char *value)
{
    if (value)
        g_string_append_printf(mail, "%s: %s\n", name, value);
}

static void add_mail(GPtrArray *mails, const char *text, const char *reporter)
{
    static Pattern footer = PATTERN("(?m)^" NAVIGATION);
    g_autofree char *clean = text_clean(text, -1);
    g_auto(PageHeading) heading = {0};
    const char *body = read_heading(&heading, clean, reporter);
    if (!body)
        return;
    g_autoptr(Match) match = heading.has_navigation ? pattern_match(&footer, body) : NULL;

    g_autofree char *date = heading.date ? g_mime_utils_header_format_date(heading.date) : NULL;
    GString *mail = g_string_new(NULL);
    add_field(mail, "Subject", heading.subject);
    add_field(mail, "From", heading.from);
    add_field(mail, "Date", date);
    g_string_append(mail, "Content-Type: text/plain; charset=utf-8\n"
                          "Content-Transfer-Encoding: 8bit\n\n");
    g_string_append_len(mail, body, match ? match->start - body : -1);
    g_ptr_array_add(mails, g_string_free(mail, FALSE));
}

gboolean saved_page_is_html(const char *text)
{
    static Pattern html = PATTERN("(?i)^\\s*+<(?:!doctype html|html|!-- saved from)");
    return pattern_test(&html, text);
}

GPtrArray *saved_page_to_mails(const char *text, const char *reporter)
{
    /* People join saved pages with cat. */
    static Pattern next_page = PATTERN("\\n(?=\\[.{1,500}\\n\\n\\[.{0,100}via [\\w-]+\\]\\n)");
    GPtrArray *mails = list_new(g_free);
    if (saved_page_is_html(text)) {
        const char *end = strstr(text, "<!--endarticle");
        g_autofree char *page = end ? g_strndup(text, end - text) : g_strdup(text);
        g_autofree char *shown = strstr(page, "beginarticle") ? html_to_text(page) : NULL;
        if (shown)
            add_mail(mails, shown, reporter);
        return mails;
    }
    g_autoptr(GPtrArray) pages = pattern_split(&next_page, text);
    EACH (const char, page, pages)
        add_mail(mails, page, reporter);
    return mails;
}
