/* Text from outside, made safe to keep and show. Results are newly allocated. */
#pragma once

#include <glib.h>

#define TEXT_BOM "\xEF\xBB\xBF" /* the byte order mark that Windows puts before UTF-8 */

/* The one place where bytes become text: valid UTF-8 with LF line ends, and no NULs or byte order
 * mark. The bytes are UTF-8 unless `charset` names another known charset. Nothing is guessed, so a
 * byte that is invalid in UTF-8 becomes U+FFFD. */
char *text_decode(const char *bytes, gsize length, const char *charset);

/* Fails with ERROR_DATA at the first line of the file `name` that is not UTF-8. */
gboolean text_check_utf8(const char *bytes, gsize length, const char *name, GError **error);

/* Reads a UTF-8 file of at most `limit` bytes through text_decode. Fails with ERROR_NO_INPUT,
 * ERROR_IO or ERROR_DATA. */
char *text_read_file(const char *path, gsize limit, GError **error);

/* Valid UTF-8 without terminal escapes, NULs, control or bidirectional characters. Tabs and line
 * feeds stay, CRLF becomes LF, and a no-break space becomes a space. A negative `length` means up
 * to the NUL. */
char *text_clean(const char *bytes, gssize length);

/* text_clean, with each run of white space as one space and none at the ends. NULL stays NULL. */
char *text_one_line(const char *text);

/* At most `characters` characters, ending in "..." if cut. */
char *text_truncate(const char *text, gsize characters);

/* The terminal columns that the first `length` bytes take. */
gsize text_width(const char *text, gsize length);

/* Whether `pattern`, with * and ?, matches all of `text` in any letter case. NULL never does. */
gboolean text_matches(const char *pattern, const char *text);

/* The two steps of text_matches, for trying many patterns on many texts. */
char *text_fold(const char *text);
gboolean text_matches_folded(const char *folded_pattern, const char *folded_text);

/* Whether `text` is an http(s) URL that is safe to print as a link in every format. */
gboolean text_is_web_url(const char *text);

/* `word` as one shell word, quoted only if it has to be. */
char *text_shell_word(const char *word);

/* The first `digits` (at most 64) hex digits of the SHA-256 of `text`. */
char *text_hash(const char *text, gsize digits);

/* The element of the NULL-terminated `choices` that `word` most likely misspells, or NULL.
 * Borrowed. */
const char *text_closest(const char *word, const char *const *choices);

/* The index of `word`, in any letter case, in the NULL-terminated `choices`; -1 if absent. */
int text_choice(const char *word, const char *const *choices);

/* "s" unless `count` is 1. Borrowed. */
const char *text_plural(gint64 count);

/* Frees *field and puts `value` there. Takes `value`. */
void text_replace(char **field, char *value);

/* Returns `text` from its first visible character on. The result is borrowed. */
const char *text_skip_space(const char *text);
