#include "cause/symbol.h"

#include "cause/line.h"

#include <string.h>

/* Reads the "4llvm3sys" of "_ZN4llvm3sysE...", and stops at anything harder. */
static char *demangle(const char *mangled)
{
    GString *name = g_string_new(NULL);
    const char *at = mangled + strspn(mangled, "NKLTVIS"), *end = at + strlen(at);
    gsize last = 0;
    gboolean nested = memchr(mangled, 'N', at - mangled) != NULL;
    while (g_ascii_isdigit(*at) && (nested || name->len == 0)) {
        char *word = NULL;
        guint64 length = g_ascii_strtoull(at, &word, 10);
        if (length > (guint64)(end - word))
            break;
        if (!line_after(word, "_GLOBAL__N")) {
            g_string_append_printf(name, "%s%.*s", name->len ? "::" : "", (int)length, word);
            last = length;
        }
        at = word + length;
    }
    /* A constructor or destructor has the name of its class. */
    if (nested && last > 0 && (*at == 'C' || *at == 'D') && g_ascii_isdigit(at[1])) {
        g_autofree char *class_name = g_strdup(name->str + name->len - last);
        g_string_append_printf(name, "::%s%s", *at == 'D' ? "~" : "", class_name);
    }
    if (name->len == 0 || !g_utf8_validate(name->str, -1, NULL))
        g_string_printf(name, "_Z%s", mangled);
    return g_string_free(name, FALSE);
}

/* Returns the length of the decoration at `at`, which is no part of the name, or 0. */
static gsize measure_decoration(const char *at)
{
    for (const char *const *decoration =
             WORDS("(anonymous namespace)::", "`anonymous namespace'::", "{anonymous}::",
                   "decltype(auto)", "__declspec(dllimport)", "[abi:cxx11]");
         *decoration; decoration++)
        if (line_after(at, *decoration))
            return strlen(*decoration);
    return 0;
}

/* Returns the name. Its template arguments and an operator's parameters go to `arguments`. */
static char *read_name(const char *text, GString *arguments)
{
    const char *mangled = line_after(text + (line_after(text, "__Z") != NULL), "_Z");
    if (mangled)
        return demangle(mangled);

    GString *name = g_string_new(NULL);
    int depth = 0;
    for (const char *at = text; *at && (depth > 0 || *at != '(' || measure_decoration(at));) {
        gsize skipped = measure_decoration(at);
        const char *sign = depth == 0 ? line_after(at, "operator") : NULL;
        if (sign && !g_ascii_isalnum(*sign) && *sign != '_') {
            const char *end = line_after(sign, "()") ? sign + 2 : sign + strcspn(sign, "(");
            g_string_append_len(name, at, end - at);
            g_string_append_len(arguments, end, (gssize)strcspn(end, ")"));
            break;
        }
        if (skipped > 0) {
            at += skipped;
            continue;
        }
        if (depth > 0)
            g_string_append_c(arguments, *at);
        else if (strchr(" *&", *at))
            g_string_truncate(arguments, 0);
        if (*at == '<')
            depth++;
        else if (depth > 0)
            depth -= *at == '>';
        else if (strchr(" *&", *at))
            g_string_truncate(name, 0); /* all before was the type, or "vtable for" */
        else if (*at != '"')
            g_string_append_c(name, *at);
        at++;
    }
    return g_string_free(name, FALSE);
}

char *symbol_name(const char *text)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    return read_name(text, arguments);
}

char *symbol_identity(const char *text)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autofree char *name = read_name(text, arguments);
    GString *identity = g_string_new(name);
    g_auto(GStrv) words = g_strsplit_set(arguments->str, " ,<>()*&", -1);
    /* Built-in types and those of the C++ library are spelt differently on each system. */
    for (char **word = words; *word; word++)
        if (g_ascii_isalpha(**word) && strstr(*word, "::") && !line_after(*word, "std::"))
            g_string_append_printf(identity, " %s", *word);
    return g_string_free(identity, FALSE);
}
