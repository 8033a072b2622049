#include "mail/subject.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/llvm_tree.h"

#include <string.h>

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

Subject subject_parse(const char *text)
{
    static Pattern reply = PATTERN("(?i)^(?:\\[[\\w-]+-commits] )?(?:re|fwd?|aw|wg):");
    static Pattern number = PATTERN("^(.*)\\(PR ?#(\\d{1,9})\\)");
    Subject subject = {.tags = list_new(g_free)};
    if (!text)
        return subject;
    subject.is_reply = pattern_test(&reply, text);
    g_autoptr(GMatchInfo) match = pattern_match(&number, text);
    g_autofree char *rest = match ? g_match_info_fetch(match, 1) : g_strdup(text);
    subject.pr = match ? (int)pattern_number(match, 2) : 0;

    const char *title = rest, *at = rest;
    for (const char *start = at;; start = at) {
        g_autofree char *tag = take_tag(&at);
        if (!tag)
            break;
        gboolean before_title = start == title;
        if (before_title && !subject.tags->len && text_matches("*-commits", tag)) {
            text_replace(&subject.list, g_ascii_strdown(tag, -1));
            title = at;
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
