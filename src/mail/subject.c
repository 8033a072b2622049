#include "mail/subject.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/llvm_tree.h"

#include <string.h>

#define PREFIX_MAX_BYTES 120

/* The tag at *at, which then moves behind it; NULL if there is none. */
static char *take_tag(const char **at)
{
    const char *close = **at == '[' ? strchr(*at, ']') : NULL;
    if (!close)
        return NULL;
    char *tag = g_strndup(*at + 1, close - *at - 1);
    *at = close + 1 + (close[1] == ' ');
    return tag;
}

/* The mailer's tags are sorted and each has a space behind it; the title's own need not be. */
static gboolean is_mailers_tag(const char *tag, const char *behind, const GPtrArray *before)
{
    return llvm_is_project(tag) && behind[-1] == ' ' &&
           (before->len == 0 || strcmp(before->pdata[before->len - 1], tag) < 0);
}

static gboolean is_list_tag(const char *tag)
{
    return g_str_has_suffix(tag, "-commits");
}

/* Returns where the first tag of the list or of the mailer starts, or NULL. Whatever stands before
 * it was added later, unless it reads like the start of a title. */
static const char *find_own_tag(const char *text)
{
    static Pattern title_start = PATTERN("\"|[a-z]\\w* $");
    for (const char *start = text; (start = strchr(start, '[')); start++) {
        const char *behind = start;
        g_autofree char *tag = start - text <= PREFIX_MAX_BYTES ? take_tag(&behind) : NULL;
        if (!tag)
            return NULL;
        if (!is_list_tag(tag) && !(llvm_is_project(tag) && behind[-1] == ' '))
            continue;
        g_autofree char *prefix = start > text ? g_strndup(text, start - text) : NULL;
        return pattern_test(&title_start, prefix) ? NULL : start;
    }
    return NULL;
}

static const char *skip_added_tags(const char *text)
{
    const char *own = find_own_tag(text);
    return own ? own : text;
}

gboolean subject_is_reply(const char *text)
{
    /* Tags may stand before the mark, but none of the mailer's. */
    static Pattern reply = PATTERN(
        "^(?:(?:[[{(<*][^]})>]{1,60}?[]})>*]++|[^\\s:]{1,20}:|[A-Z]{2,20}+(?: -)?(?= )) ?){0,4}?"
        "(?i:re|fwd?|aw|wg|sv|tr|rv|antw|回复|答复|转发) ?(?::|：)");
    gboolean has_colon = text && (strchr(text, ':') || strstr(text, "："));
    g_autoptr(Match) match = has_colon ? pattern_match(&reply, text) : NULL;
    if (!match)
        return FALSE;
    g_autofree char *prefix = pattern_group(match, 0);
    const char *own = find_own_tag(prefix);
    g_autofree char *tag = own ? take_tag(&own) : NULL;
    return !tag || (is_list_tag(tag) && !find_own_tag(own));
}

Subject subject_parse(const char *text)
{
    static Pattern number = PATTERN("^(.*)\\(PR ?#(\\d{1,9})\\)");
    Subject subject = {.tags = list_new(g_free)};
    if (!text)
        return subject;
    subject.is_reply = subject_is_reply(text);
    g_autoptr(Match) match = pattern_match(&number, text);
    g_autofree char *rest = match ? pattern_text(match, 1) : g_strdup(text);
    subject.pr = match ? (int)pattern_number(match, 2) : 0;

    const char *title = skip_added_tags(rest), *at = title;
    for (const char *start = at;; start = at) {
        g_autofree char *tag = take_tag(&at);
        if (!tag)
            break;
        gboolean before_title = start == title;
        if (before_title && !subject.tags->len && is_list_tag(tag)) {
            text_replace(&subject.list, g_ascii_strdown(tag, -1));
            title = at = skip_added_tags(at);
            continue;
        }
        if (before_title && is_mailers_tag(tag, at, subject.tags))
            title = at;
        list_add_string_once(subject.tags, tag);
    }
    subject.title = *title ? g_strchomp(g_strdup(title)) : NULL;
    return subject;
}

void subject_clear(Subject *subject)
{
    g_free(subject->list);
    g_free(subject->title);
    g_clear_pointer(&subject->tags, g_ptr_array_unref);
}
