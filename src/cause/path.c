#include "cause/path.h"

#include "cause/line.h"

#include <string.h>

/* "/usr/bin/ld" is kept whole. A deeper path probably names a builder's own folders. */
#define SHORT_PATH_SEPARATORS 3

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

char *path_portable(const char *path)
{
    char *relative = llvm_relative_path(path);
    return relative ? relative : g_strdup(path_name(path));
}

char *path_outside(const char *path)
{
    const char *root = g_ascii_isalpha(path[0]) && path[1] == ':' ? path + 2 : path;
    g_autofree char *relative = llvm_relative_path(path);
    if (relative || (*root != '/' && *root != '\\'))
        return NULL;
    return g_strdelimit(g_utf8_make_valid(path, -1), "\\", '/');
}

static gboolean is_long(const char *path)
{
    int separators = 0;
    for (; *path; path++)
        separators += *path == '/' || *path == '\\';
    return separators > SHORT_PATH_SEPARATORS;
}

/* Returns the start of the absolute or "../" path whose first separator is at `separator`, or NULL
 * if there is none. The start is never before `from`. */
static const char *find_start(const char *text, const char *from, const char *separator)
{
    const char *start = separator;
    gboolean has_drive = start - from >= 2 && start[-1] == ':' && g_ascii_isalpha(start[-2]) &&
                         (start - 2 == text || !g_ascii_isalnum(start[-3]));
    if (has_drive || (start - from >= 2 && line_after(start - 2, "..")))
        start -= 2;
    gboolean at_word =
        start == text || !g_ascii_isgraph(start[-1]) || strchr("'\"`=([<?:", start[-1]);
    return at_word && separator[1] != '/' && (start < separator || *separator == '/') ? start
                                                                                      : NULL;
}

char *path_shorten_all(const char *text)
{
    GString *shortened = g_string_sized_new(strlen(text));
    const char *copied = text;
    for (const char *at = text; (at = strpbrk(at, "/\\"));) {
        const char *start = find_start(text, copied, at++);
        if (!start)
            continue;
        while (g_ascii_isgraph(*at) && (g_ascii_isalnum(*at) || !strchr("'\"`:,;()<>[]|?", *at)))
            at++;
        g_autofree char *path = g_strndup(start, at - start);
        g_autofree char *relative = llvm_relative_path(path);
        gboolean keep = !is_long(path) || !*path_name(path);
        g_string_append_len(shortened, copied, start - copied);
        g_string_append(shortened, relative ? relative : keep ? path : path_name(path));
        copied = at;
    }
    g_string_append(shortened, copied);
    return g_string_free(shortened, FALSE);
}

gboolean path_is_utility(const char *path)
{
    return !path || !strchr(path, '/') || llvm_is_utility_code(path);
}

gboolean path_is_header(const char *path)
{
    const char *extension = strrchr(path_name(path), '.');
    return !extension || g_strv_contains(WORDS(".h", ".hpp", ".inc", ".def", ".tcc"), extension);
}
