#include "base/text.h"

#include "base/cleanup.h"
#include "base/error.h"

#include <errno.h>
#include <gmime/gmime.h>
#include <string.h>

#define ESCAPE '\033'

static const char *skip_bom(const char *text)
{
    return strncmp(text, TEXT_BOM, strlen(TEXT_BOM)) == 0 ? text + strlen(TEXT_BOM) : text;
}

/* Drops each NUL, which would hide the text after it, and makes every line end an LF. */
static char *without_nuls_and_crs(const char *bytes, gsize length)
{
    if (!memchr(bytes, '\0', length) && !memchr(bytes, '\r', length))
        return g_strndup(bytes, length);
    char *text = g_malloc(length + 1), *out = text;
    gsize crs = 0;
    for (gsize i = 0; i < length; i++) {
        if (bytes[i] == '\r') {
            *out++ = '\n';
            crs++;
        } else if (bytes[i]) {
            out -= bytes[i] == '\n' ? crs : 0;
            *out++ = bytes[i];
            crs = 0;
        }
    }
    *out = '\0';
    return text;
}

char *text_decode(const char *bytes, gsize length, const char *charset)
{
    static const char *const utf8_names[] = {"utf-8", "us-ascii", NULL};
    GMimeFilter *filter = charset && text_choice(charset, utf8_names) < 0
                              ? g_mime_filter_charset_new(charset, "UTF-8")
                              : NULL;
    char *utf8 = (char *)bytes;
    gsize prespace = 0;
    if (filter)
        g_mime_filter_complete(filter, utf8, length, 0, &utf8, &length, &prespace);
    g_autofree char *text = without_nuls_and_crs(length ? utf8 : "", length);
    g_clear_object(&filter);
    return g_utf8_make_valid(skip_bom(text), -1);
}

gboolean text_check_utf8(const char *bytes, gsize length, const char *name, GError **error)
{
    g_autofree char *text = without_nuls_and_crs(bytes, length);
    const char *bad = text;
    /* Without its NULs, UTF-16 could pass for UTF-8. */
    if (!memchr(bytes, '\0', MIN(length, 2)) && g_utf8_validate(text, -1, &bad))
        return TRUE;
    gsize line = 1;
    for (const char *at = text; *at && at < bad; at++)
        line += *at == '\n';
    return error_set(error, ERROR_DATA, "%s:%zu: this line is not UTF-8; save the file as UTF-8",
                     name, line);
}

char *text_read_file(const char *path, gsize limit, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[BUFSIZ];
    for (gsize count; file && bytes->len <= limit && (count = fread(block, 1, sizeof block, file));)
        g_string_append_len(bytes, block, (gssize)count);
    if (!file || ferror(file))
        error_set(error, errno == ENOENT ? ERROR_NO_INPUT : ERROR_IO, "%s: %s", path,
                  g_strerror(errno));
    else if (bytes->len > limit)
        error_set(error, ERROR_DATA, "%s: larger than the limit of %zu bytes", path, limit);
    else if (text_check_utf8(bytes->str, bytes->len, path, error))
        return text_decode(bytes->str, bytes->len, NULL);
    return NULL;
}

/* Returns the first byte after the terminal escape sequence that starts at `at`. */
static const char *skip_escape(const char *at, const char *end)
{
    if (++at == end)
        return end;
    if (*at == ']') {
        while (++at < end && *at != '\a' && *at != ESCAPE && *at != '\n')
            ;
        return at < end && *at == ESCAPE && at + 1 < end && at[1] == '\\' ? at + 2 : at;
    }
    if (*at != '[' && *at != '(')
        return at;
    while (++at < end && *at >= ' ' && *at < '@')
        ;
    return at < end && *at >= '@' && *at <= '~' ? at + 1 : at;
}

static gboolean is_invisible_control(gunichar c)
{
    return (c >= 0x80 && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

static guchar is_odd(guchar c)
{
    return ((guchar)(c - ' ') > '~' - ' ') & (c != '\n') & (c != '\t');
}

/* All mail passes through here. Blocks without branches let the compiler test 16 bytes at once. */
static const char *skip_plain(const char *at, const char *end)
{
    enum { BLOCK = 32 };
    for (; end - at >= BLOCK; at += BLOCK) {
        guchar any_odd = 0;
        for (int i = 0; i < BLOCK; i++)
            any_odd |= is_odd(at[i]);
        if (any_odd)
            break;
    }
    while (at < end && !is_odd(*at))
        at++;
    return at;
}

char *text_clean(const char *bytes, gssize length)
{
    const char *end = bytes + (length < 0 ? strlen(bytes) : (gsize)length);
    const char *run = bytes, *at = skip_plain(run, end);
    if (at == end)
        return g_strndup(bytes, end - bytes);
    GString *clean = g_string_sized_new(end - bytes);
    for (;; run = at, at = skip_plain(run, end)) {
        g_string_append_len(clean, run, at - run);
        if (at == end)
            break;
        if (*at == ESCAPE) {
            at = skip_escape(at, end);
        } else if (*at == '\r') {
            for (run = at; at < end && *at == '\r';)
                at++;
            for (; run < at && at < end && *at != '\n'; run++)
                g_string_append_c(clean, '\n');
        } else if ((guchar)*at < 0x80) {
            at++;
        } else {
            gunichar c = g_utf8_get_char_validated(at, end - at);
            gboolean valid = g_unichar_validate(c);
            if (c == 0xA0 || c == 0x202F) /* the no-break spaces */
                g_string_append_c(clean, ' ');
            else if (!is_invisible_control(c))
                g_string_append_unichar(clean, valid ? c : 0xFFFD);
            at = valid ? g_utf8_next_char(at) : at + 1;
        }
    }
    return g_string_free(clean, FALSE);
}

char *text_one_line(const char *text)
{
    if (!text)
        return NULL;
    char *line = text_clean(text, -1);
    char *out = line;
    for (const char *in = line; *in; in++) {
        if (!g_ascii_isspace(*in))
            *out++ = *in;
        else if (out > line && out[-1] != ' ')
            *out++ = ' ';
    }
    *out = '\0';
    return g_strchomp(line);
}

char *text_truncate(const char *text, gsize characters)
{
    if (strlen(text) <= characters || (gsize)g_utf8_strlen(text, -1) <= characters)
        return g_strdup(text);
    const char *cut = g_utf8_offset_to_pointer(text, (glong)MAX(characters, 3) - 3);
    return g_strdup_printf("%.*s...", (int)(cut - text), text);
}

gsize text_width(const char *text, gsize length)
{
    gsize width = 0;
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        if ((guchar)*at < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(g_utf8_get_char(at)))
            width += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
    }
    return width;
}

char *text_fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

gboolean text_matches(const char *pattern, const char *text)
{
    if (!text)
        return FALSE;
    if (!strpbrk(pattern, "*?") && g_str_is_ascii(pattern))
        return g_ascii_strcasecmp(pattern, text) == 0;
    g_autofree char *folded_pattern = text_fold(pattern);
    g_autofree char *folded_text = text_fold(text);
    return text_matches_folded(folded_pattern, folded_text);
}

gboolean text_matches_folded(const char *folded_pattern, const char *folded_text)
{
    /* GPatternSpec backtracks exponentially, and subscribers choose these patterns. Going back
     * to the last star alone is enough. */
    const char *want = folded_pattern, *after_star = NULL, *retry = NULL;
    for (const char *at = folded_text; *at;) {
        if (*want == '*') {
            after_star = ++want;
            retry = at;
        } else if (*want && (*want == '?' || g_utf8_get_char(want) == g_utf8_get_char(at))) {
            want = g_utf8_next_char(want);
            at = g_utf8_next_char(at);
        } else if (after_star) {
            want = after_star;
            at = retry = g_utf8_next_char(retry);
        } else {
            return FALSE;
        }
    }
    return want[strspn(want, "*")] == '\0';
}

gboolean text_is_web_url(const char *text)
{
    if (!text || !(g_str_has_prefix(text, "https://") || g_str_has_prefix(text, "http://")))
        return FALSE;
    for (const char *at = text; *at; at++)
        if (!g_ascii_isgraph(*at) || strchr("<>\"'`\\(){}|^", *at))
            return FALSE;
    return TRUE;
}

char *text_shell_word(const char *word)
{
    gsize plain = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%");
    return *word && !word[plain] ? g_strdup(word) : g_shell_quote(word);
}

char *text_hash(const char *text, gsize digits)
{
    char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    hash[MIN(digits, strlen(hash))] = '\0';
    return hash;
}

static gsize edit_distance(const char *a, const char *b)
{
    gsize length = strlen(b);
    g_autofree gsize *row = g_new(gsize, length + 1);
    for (gsize j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        gsize diagonal = row[0]++;
        for (gsize j = 1; j <= length; j++) {
            gsize changed = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *text_closest(const char *word, const char *const *choices)
{
    const char *closest = NULL;
    gsize best = strlen(word) / 4 + 2;
    for (; *choices; choices++) {
        gsize distance = edit_distance(word, *choices);
        if (distance < best) {
            best = distance;
            closest = *choices;
        }
    }
    return closest;
}

int text_choice(const char *word, const char *const *choices)
{
    for (int i = 0; word && choices[i]; i++)
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;
    return -1;
}

const char *text_plural(gint64 count)
{
    return count == 1 ? "" : "s";
}

void text_replace(char **field, char *value)
{
    g_free(*field);
    *field = value;
}

const char *text_skip_space(const char *text)
{
    text = skip_bom(text);
    return text + strspn(text, " \t\r\n");
}
