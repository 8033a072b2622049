/* Build systems: CMake, ninja, make, bazel, gn, Meson and configure scripts. */
#include "cause/path.h"
#include "cause/rule.h"
#include "cause/signature.h"

#include <string.h>

#define MAX_MESSAGE_LINES 6
#define MAX_STACK_LINES 30

/* CMake prints paths relative to the folder that it was pointed at, which is llvm/. */
static void place_cmake_file(Clue *clue, const char *text)
{
    static Pattern place =
        PATTERN("^(?:CMake Error (?:at|in) |  )(\\S.{0,500}?):(\\d*+)(?: \\(|:?$)");
    g_autoptr(GMatchInfo) match = pattern_match(&place, text);
    g_autofree char *path = match ? pattern_group(match, 1) : NULL;
    if (!path)
        return;
    gboolean is_relative = g_ascii_isalpha(*path) && path[1] != ':';
    /* The install scripts are generated in the build folder. */
    if (strcmp(path_name(path), "cmake_install.cmake") == 0)
        return;
    g_autofree char *relative = path_in_repository(path);
    g_autofree char *rooted =
        g_strconcat(is_relative && !relative ? "llvm-project/llvm/" : "", path, NULL);
    clue_place(clue, rooted, pattern_number(match, 2));
}

static gboolean refine_cmake(Clue *clue, const Hit *hit)
{
    const Block *block = hit->block;
    g_autofree char *opening = rule_group(hit->match, "summary");
    g_autoptr(GString) message = g_string_new(opening);
    int end = hit->index + 1;
    for (; *block_text(block, end) == ' ' && end <= hit->index + MAX_MESSAGE_LINES; end++) {
        /* Later paragraphs are advice, unless a colon leads on to them. */
        if (block_line(block, end)->after_blank && g_str_has_suffix(message->str, "."))
            break;
        g_string_append_printf(message, " %s", line_unindented(block_text(block, end)));
        clue_quote(clue, block, end);
        if (g_str_has_suffix(block_text(block, end - 1), "source file:"))
            break;
    }
    if (message->len > 0)
        clue_say(clue, "%s", message->str);

    char *advice = strstr(clue->cause->summary, "  Possible reasons include:");
    if (advice)
        *advice = '\0';

    place_cmake_file(clue, hit->text);
    g_autofree char *words = signature_words(message->str);
    clue->key = g_strjoin(" ", words, clue->cause->file, NULL);
    clue->anywhere = clue->cause->file != NULL;

    /* The mistake is more often in the CMakeLists.txt that called a module than in the module. */
    int stack = block_find(block, end, MAX_STACK_LINES, WORDS("Call Stack (", "CMake Error"));
    if (!strstr(hit->text, "CMakeLists.txt") && line_after(block_text(block, stack), "Call Stack"))
        place_cmake_file(clue, block_text(block, block_find(block, stack, MAX_STACK_LINES,
                                                            WORDS("CMakeLists.txt:"))));
    return TRUE;
}

static gboolean refine_bazel(Clue *clue, const Hit *hit)
{
    static Pattern culprit = PATTERN("^(?:Compiling|Linking) (?<file>\\S++) failed: (.+)");
    g_autofree char *message = g_strdup(clue->cause->summary);
    g_autofree char *reason = pattern_capture(&culprit, message, 2);
    if (line_after(message, "Linking "))
        clue->cause->kind = KIND_LINK;
    else if (!strstr(message, " failed: "))
        clue->cause->kind = KIND_CONFIGURE;
    /* The tool's own error follows such a line. */
    if (line_has_any(message, WORDS("(Exit ", "error executing")))
        clue->rank = RANK_GUESS;
    rule_read_place(clue, &culprit, message);
    if (reason)
        clue_say(clue, "%s", reason);
    if (strstr(block_text(hit->block, hit->index + 1), "missing dependency declarations"))
        clue_say(clue, "%s %s", clue->cause->summary, block_text(hit->block, hit->index + 2));
    clue_quote_paragraph(clue, hit->block, hit->index, 3);
    return TRUE;
}

/* What is missing is named in the message; who needs it differs from build to build. */
static gboolean refine_missing_input(Clue *clue, const Hit *hit)
{
    g_autofree char *input = rule_group(hit->match, "input");
    clue_key_words(clue, input);
    clue->anywhere = TRUE;
    return TRUE;
}

Rule builder_rules[] = {
    {"CMake Error", PATTERN("^CMake Error(?: \\(dev\\))?(?: (?:at|in) .+|: ?(?<summary>.*))$"),
     KIND_CONFIGURE, RANK_FAILURE, refine_cmake},
    {"missing and no known rule", PATTERN("^ninja: error: (?<summary>'(?<input>[^']++)'.+)"),
     KIND_CONFIGURE, RANK_ERROR, refine_missing_input},
    {"No rule to make target",
     PATTERN("(?<summary>No rule to make target [`'](?<input>[^']{1,500}+)'.*)"), KIND_CONFIGURE,
     RANK_ERROR, refine_missing_input},
    {".  Stop.", PATTERN(RULE_PLACE "\\*\\*\\* (?<summary>.+)\\.  Stop\\.$"), KIND_CONFIGURE,
     RANK_ERROR, NULL},
    {"rebuilding 'build.ninja'", PATTERN("subcommand failed"), KIND_CONFIGURE, RANK_NONE, NULL},
    {"ninja: error: |ninja: fatal: |configure: error: ",
     PATTERN("^(?:ninja|configure): (?:error|fatal): (?<summary>.+)"), KIND_CONFIGURE, RANK_ERROR,
     NULL},
    {"meson.build:", PATTERN(RULE_PLACE "ERROR: (?<summary>.+)"), KIND_CONFIGURE, RANK_ERROR, NULL},
    {"ERROR at //", PATTERN("^ERROR at /(?<file>[^:]++):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_CONFIGURE, RANK_ERROR, NULL},
    {"BUILD.bazel:|/BUILD:|.bzl:",
     PATTERN("^ERROR: (?<file>(?:[A-Za-z]:)?[^:]++):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_bazel},
    {0},
};
