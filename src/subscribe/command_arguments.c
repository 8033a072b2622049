#include "subscribe/command_arguments.h"

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/address.h"
#include "model/token.h"

#include <string.h>

#define SHOWN_CHARS 40

typedef struct {
    gboolean quoted;
    AlertChoice alert; /* what it says of alerts; such a word may hold spaces */
    char text[];
} Word;

typedef struct {
    Change *change;
    GPtrArray *addresses;
    const char *field; /* the last one named */
    enum { IDLE, NEEDS_VALUE, HAS_VALUE, MAY_HAVE_ANOTHER } state;
    GString *value; /* in HAS_VALUE, the words so far; a name may have several */
} ArgumentReader;

static Word *add_word(GPtrArray *words, const char *text, gsize length, gboolean quoted)
{
    Word *word = g_malloc0(sizeof *word + length + 1);
    word->quoted = quoted;
    memcpy(word->text, text, length);
    g_ptr_array_add(words, word);
    return word;
}

/* "builder alert" names a builder. */
static gboolean expects_value(const GPtrArray *words)
{
    const Word *last = words->len ? words->pdata[words->len - 1] : NULL;
    return last && !last->quoted && change_field(last->text);
}

/* The length of "--author=" or "Author:" at the start of `text`, or 0. */
static gsize label_length(const char *text)
{
    gsize length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z "-_");
    g_autofree char *name = g_strndup(text, length);
    gboolean known = change_field(name) || text_matches("*rule", name);
    return known && (text[length] == '=' || text[length] == ':') ? length + 1 : 0;
}

/* The words up to the end of the sentence. An apostrophe quotes only from the start of a word. */
static GPtrArray *split(const char *text)
{
    GPtrArray *words = list_new(g_free);
    for (const char *at = text; *(at += strspn(at, " "));) {
        const char *closing = strchr("\"'`", *at) ? strchr(at + 1, *at) : NULL;
        gsize label = label_length(at), length = MAX(strcspn(at, " ,;"), 1);
        gboolean is_initial = length == 2 && g_ascii_isupper(*at) && at[length]; /* J. Example */
        AlertChoice alert = ALERT_UNCHANGED;
        gsize alert_length = expects_value(words) ? 0 : change_read_alert(at, &alert);
        if (alert_length) {
            add_word(words, at, alert_length, FALSE)->alert = alert;
            at += alert_length;
        } else if (closing) {
            add_word(words, at + 1, closing - at - 1, TRUE);
            at = closing + 1;
        } else if (label) {
            add_word(words, at, label - 1, FALSE);
            at += label;
        } else if (!is_initial && strchr(".!", at[length - 1])) {
            while (length && strchr(".!", at[length - 1]))
                length--;
            if (length)
                add_word(words, at, length, FALSE);
            break;
        } else {
            add_word(words, at, length, FALSE);
            at += length;
        }
    }
    return words;
}

static gboolean set_rule(Change *change, const char *value, GError **error)
{
    gint64 number = 0;
    if (!change->removes || change->rule ||
        !g_ascii_string_to_signed(value + (*value == '#'), 10, 1, G_MAXINT, &number, NULL))
        return error_set(error, ERROR_USAGE,
                         "write \"unsubscribe rule 2\" on a line for each rule to remove");
    change->rule = (int)number;
    return TRUE;
}

static gboolean finish_value(ArgumentReader *reader, GError **error)
{
    gboolean has_value = reader->state == HAS_VALUE;
    if (reader->state == NEEDS_VALUE)
        return error_set(error, ERROR_USAGE, "\"%s\" needs a value after it", reader->field);
    reader->state = IDLE;
    if (!has_value)
        return TRUE;
    return g_str_equal(reader->field, "rule")
               ? set_rule(reader->change, reader->value->str, error)
               : change_set(reader->change, reader->field, reader->value->str, error);
}

static gboolean begin_value(ArgumentReader *reader, const char *value)
{
    g_string_assign(reader->value, value);
    reader->state = HAS_VALUE;
    return TRUE;
}

/* The field of a value that needs no name before it, or NULL. */
static const char *field_of_value(const char *word, gboolean removes)
{
    static Pattern pr = PATTERN("^(?:#|https?://\\S+/pull/)\\d+$");
    static Pattern every = PATTERN("(?i)^(?:daily|weekly)$");
    static Pattern format = PATTERN("(?i)^(?:text|html)$");
    static Pattern zone = PATTERN("^(?:UTC|(?:Africa|America|Asia|Australia|Europe|Pacific)/.+)$");
    static Pattern number = PATTERN("^\\d+$");
    return pattern_test(&pr, word)                  ? "pr"
           : pattern_test(&every, word)             ? "every"
           : pattern_test(&format, word)            ? "format"
           : pattern_test(&zone, word)              ? "timezone"
           : removes && pattern_test(&number, word) ? "rule"
                                                    : NULL;
}

static gboolean is_filler(const char *word)
{
    static Pattern filler =
        PATTERN("(?i)^(?:please|pls|kindly|thanks?|thx|you|me|my|to|for|from|with|in|as|on|by|of|"
                "the|this|these|your|only|just|now|immediately|plain|mailing|list|digests?|"
                "e?-?mails?|failures?|reports?|subscription|request|llvm|ci|-+|:)\\??$");
    Token token;
    return pattern_test(&filler, word) || token_peek(word, &token);
}

static gboolean refuse_word(const char *word, GError **error)
{
    g_autofree char *shown = text_truncate(word, SHOWN_CHARS);
    const char *meant = text_closest(shown + strspn(shown, "-"), filter_key_names);
    g_autofree char *all = g_strjoinv(", ", (char **)filter_key_names);
    return meant ? error_set(error, ERROR_USAGE, "unknown filter \"%s\"; did you mean \"%s\"?",
                             shown, meant)
                 : error_set(error, ERROR_USAGE, "unknown filter \"%s\"; put one of %s before it",
                             shown, all);
}

/* A word that is no keyword continues the last field, or else must be an address. */
static gboolean read_plain_word(ArgumentReader *reader, const Word *word, GError **error)
{
    static Pattern half_of_day = PATTERN("(?i)^[ap]\\.?m$");
    gboolean is_option = !word->quoted && *word->text == '-';
    if (reader->state == HAS_VALUE && !is_option && !word->quoted &&
        (g_str_equal(reader->field, "author") || pattern_test(&half_of_day, word->text))) {
        g_string_append_printf(reader->value, " %s", word->text);
        return TRUE;
    }
    if (reader->state == MAY_HAVE_ANOTHER && !is_option)
        return begin_value(reader, word->text);
    char *address = address_parse(word->text, NULL);
    if (!address)
        return refuse_word(word->text, error);
    g_ptr_array_add(reader->addresses, address);
    return TRUE;
}

/* "unsubscribe alerts for builder x" keeps the rule. "unsubscribe builder x with alerts" only
 * describes the rule that is to go. */
static gboolean read_alert(ArgumentReader *reader, AlertChoice choice, GError **error)
{
    Change *change = reader->change;
    if (!finish_value(reader, error))
        return FALSE;
    if (!change->removes)
        change->alert = choice;
    else if (!change->filter && !change->rule)
        change->alert = ALERT_OFF;
    return TRUE;
}

static gboolean read_word(ArgumentReader *reader, const Word *word, GError **error)
{
    static Pattern sign = PATTERN("(?i)^(?:=|:|is|to)$");
    static Pattern conjunction = PATTERN("(?i)^(?:[,;&]|and|or)$");
    static Pattern everything = PATTERN("(?i)^-*(?:everything|all)$");
    static Pattern rule = PATTERN("(?i)^-*rule$");
    const char *text = word->text;
    if (reader->state == NEEDS_VALUE && (word->quoted || !g_str_has_prefix(text, "--")))
        return (!word->quoted && pattern_test(&sign, text)) || begin_value(reader, text);
    if (word->quoted)
        return read_plain_word(reader, word, error);

    gboolean in_list =
        reader->state != IDLE &&
        (text_choice(reader->field, filter_key_names) >= 0 || g_str_equal(reader->field, "rule"));
    const char *field = pattern_test(&rule, text) ? "rule" : change_field(text);
    const char *implied = field_of_value(text, reader->change->removes);
    gboolean joins = pattern_test(&conjunction, text), all = pattern_test(&everything, text);
    /* "llvm" is a filler, but after "project clang or" it is a value. */
    gboolean fills = is_filler(text) &&
                     !(reader->state == MAY_HAVE_ANOTHER && g_ascii_strcasecmp(text, "llvm") == 0);
    if (!field && !implied && !joins && !all && !fills)
        return read_plain_word(reader, word, error);
    if (!finish_value(reader, error))
        return FALSE;
    if (field || implied)
        reader->field = field ? field : implied;
    if (all && !reader->change->removes)
        change_ensure_filter(reader->change);
    reader->state = field ? NEEDS_VALUE : joins && in_list ? MAY_HAVE_ANOTHER : IDLE;
    return !implied || begin_value(reader, text);
}

static char *with_one_word_fields(const char *text)
{
    static Pattern two_words = PATTERN("(?i)\\b(?|(time) (zone)|(pull) (request))");
    return pattern_replace(&two_words, text, "\\1\\2");
}

gboolean command_arguments_parse(const char *text, Change *change, GPtrArray *addresses,
                                 GError **error)
{
    g_autofree char *joined = with_one_word_fields(text);
    g_autoptr(GPtrArray) words = split(joined);
    g_autoptr(GString) value = g_string_new(NULL);
    ArgumentReader reader = {change, addresses, "", IDLE, value};
    EACH (const Word, word, words)
        if (word->alert ? !read_alert(&reader, word->alert, error)
                        : !read_word(&reader, word, error))
            return FALSE;
    return finish_value(&reader, error);
}

static gboolean breaks_off(const char *text)
{
    static Pattern last_word = PATTERN("(?:^| )([^ ]++)$");
    static Pattern open_end = PATTERN("(?i)(?:,| or| and| to)$|^[^\"]*+\"[^\"]*+$");
    g_autofree char *last = pattern_capture(&last_word, text, 1);
    return pattern_test(&open_end, text) || (last && change_field(last));
}

/* A misspelled label counts too, because ignoring it would silently widen the rule. */
static gboolean starts_with_label(const char *line)
{
    static Pattern label = PATTERN("^(\\w{6,10}) ?[:=]");
    g_autofree char *name = pattern_capture(&label, line, 1);
    return label_length(line) || (name && text_closest(name, filter_key_names));
}

gboolean command_arguments_continue(const char *text, const char *next, gboolean gap)
{
    static Pattern option = PATTERN("^--[a-z]");
    g_autofree char *joined = with_one_word_fields(next);
    if (pattern_test(&option, joined) || starts_with_label(joined) || (!gap && breaks_off(text)))
        return TRUE;
    g_autoptr(Change) trial = change_new();
    g_autoptr(GPtrArray) addresses = list_new(g_free);
    g_autofree char *first = g_strndup(joined, strcspn(joined, " "));
    /* A line that starts with a filter is taken even if it is wrong, so that the writer is told. */
    return (!gap && text_choice(change_field(first), filter_key_names) >= 0) ||
           (command_arguments_parse(joined, trial, addresses, NULL) &&
            (trial->filter || change_only_adjusts(trial)));
}
