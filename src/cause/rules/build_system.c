/* Build systems: CMake, ninja, make, bazel, gn, Meson and configure scripts. */
#include "cause/rules/rules.h"

#define MAX_MESSAGE_LINES 6
#define MAX_STACK_LINES 30

/* CMake prints paths relative to the folder that it was pointed at. */
static void locate_cmake_file(Candidate *candidate, const char *text)
{
    static Pattern location =
        PATTERN("^(?:CMake Error (?:at|in) |  )(\\S.{0,500}?):(\\d*+)(?: \\(|:?$)");
    g_autoptr(Match) match = pattern_match(&location, text);
    g_autofree char *path = match ? pattern_group(match, 1) : NULL;
    if (!path)
        return;
    gboolean is_relative = g_ascii_isalpha(*path) && path[1] != ':';
    /* The install scripts are generated in the build folder. */
    if (strcmp(path_name(path), "cmake_install.cmake") == 0)
        return;
    g_autofree char *relative = llvm_relative_path(path);
    g_autofree char *rooted =
        g_strconcat(is_relative && !relative ? LLVM_CMAKE_FOLDER : "", path, NULL);
    candidate_set_location(candidate, rooted, pattern_number(match, 2));
}

static gboolean refine_cmake(Candidate *candidate, const RuleHit *hit)
{
    const LogBlock *block = hit->block;
    g_autofree char *opening = rule_group(hit, "summary");
    g_autoptr(GString) message = g_string_new(opening);
    int end = hit->index + 1;
    for (; *block_text(block, end) == ' ' && end <= hit->index + MAX_MESSAGE_LINES; end++) {
        /* Later paragraphs are advice, unless a colon leads on to them. */
        if (block_line(block, end)->after_blank && g_str_has_suffix(message->str, "."))
            break;
        g_string_append_printf(message, " %s", block_unindented(block, end));
        candidate_quote(candidate, end);
        if (g_str_has_suffix(block_text(block, end - 1), "source file:"))
            break;
    }
    if (message->len > 0)
        candidate_set_summary(candidate, "%s", message->str);

    char *advice = strstr(candidate->cause->summary, "  Possible reasons include:");
    if (advice)
        *advice = '\0';

    locate_cmake_file(candidate, hit->text);
    g_autofree char *words = signature_words(message->str);
    candidate->key = g_strjoin(" ", words, candidate->cause->file, NULL);
    candidate->key_suffices = candidate->cause->file != NULL;

    /* The mistake is more often in the CMakeLists.txt that called a module than in the module. */
    int stack = block_find(block, end, MAX_STACK_LINES, WORDS("Call Stack (", "CMake Error"));
    if (!strstr(hit->text, "CMakeLists.txt") && line_after(block_text(block, stack), "Call Stack"))
        locate_cmake_file(candidate, block_text(block, block_find(block, stack, MAX_STACK_LINES,
                                                                  WORDS("CMakeLists.txt:"))));
    return TRUE;
}

static gboolean refine_bazel(Candidate *candidate, const RuleHit *hit)
{
    static Pattern action = PATTERN("^(?:Compiling|Linking) (?<file>\\S++) failed: (.+)");
    g_autofree char *message = g_strdup(candidate->cause->summary);
    g_autofree char *reason = pattern_capture(&action, message, 2);
    if (line_after(message, "Linking "))
        candidate->cause->kind = KIND_LINK;
    else if (!strstr(message, " failed: "))
        candidate->cause->kind = KIND_CONFIGURE;
    /* The tool's own error follows such a line. */
    if (line_has_any(message, WORDS("(Exit ", "error executing")))
        candidate->rank = RANK_GUESS;
    rule_read_location(candidate, &action, message);
    if (reason)
        candidate_set_summary(candidate, "%s", reason);
    if (strstr(rule_text(hit, 1), "missing dependency declarations"))
        candidate_append(candidate, " ", rule_text(hit, 2));
    candidate_quote_paragraph(candidate, hit->index, 3);
    return TRUE;
}

/* The missing file identifies the fault, because the target that needs it differs by build. */
static gboolean refine_missing_input(Candidate *candidate, G_GNUC_UNUSED const RuleHit *hit)
{
    candidate->key_suffices = TRUE;
    return TRUE;
}

BuiltinRule build_system_rules[] = {
    {"CMake Error", PATTERN("^CMake Error(?: \\(dev\\))?(?: (?:at|in) .+|: ?(?<summary>.*))$"),
     KIND_CONFIGURE, RANK_FAILURE, refine_cmake},
    {"missing and no known rule", PATTERN("^ninja: error: (?<summary>'(?<key>[^']++)'.+)"),
     KIND_CONFIGURE, RANK_ERROR, refine_missing_input},
    {"No rule to make target",
     PATTERN("(?<summary>No rule to make target [`'](?<key>[^']{1,500}+)'.*)"), KIND_CONFIGURE,
     RANK_ERROR, refine_missing_input},
    {".  Stop.", PATTERN(RULE_LOCATION "\\*\\*\\* (?<summary>.+)\\.  Stop\\.$"), KIND_CONFIGURE,
     RANK_ERROR, NULL},
    {"rebuilding 'build.ninja'", PATTERN("subcommand failed"), KIND_CONFIGURE, RANK_NONE, NULL},
    {"ninja: error: |ninja: fatal: |configure: error: ",
     PATTERN("^(?:ninja|configure): (?:error|fatal): (?<summary>.+)"), KIND_CONFIGURE, RANK_ERROR,
     NULL},
    {"meson.build:", PATTERN(RULE_LOCATION "ERROR: (?<summary>.+)"), KIND_CONFIGURE, RANK_ERROR,
     NULL},
    {"ERROR at //", PATTERN("^ERROR at /(?<file>[^:]++):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_CONFIGURE, RANK_ERROR, NULL},
    {"BUILD.bazel:|/BUILD:|.bzl:",
     PATTERN("^ERROR: (?<file>(?:[A-Za-z]:)?[^:]++):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_bazel},
    {0},
};
