#include "cause/signal.h"

#include "base/text.h"
#include "cause/rules/rules.h"
#include "cause/score.h"
#include "cause/stack.h"

#include <string.h>

#define SHELL_SIGNAL_BASE 128
#define MAX_ACTIVITY_LINES 16
#define MAX_LINES_BEFORE_SIGNAL 4

/* These numbers are the same on every builder's system, except that SIGBUS is Linux's. */
static const struct {
    int number;
    const char *name, *words;
} signals[] = {
    {4, "SIGILL", "Illegal instruction"},
    {5, "SIGTRAP", "Trace/breakpoint trap"},
    {5, "SIGTRAP", "Trace/BPT trap"},
    {6, "SIGABRT", "Aborted"},
    {6, "SIGABRT", "Abort trap"},
    {7, "SIGBUS", "Bus error"},
    {8, "SIGFPE", "Floating point exception"},
    {9, "SIGKILL", "Killed"},
    {11, "SIGSEGV", "Segmentation fault"},
    {13, "SIGPIPE", "Broken pipe"},
};

static const struct {
    guint32 code;
    const char *words;
} exceptions[] = {
    {0x80000003, "breakpoint"},          {0xC0000005, "access violation"},
    {0xC000001D, "illegal instruction"}, {0xC0000094, "integer division by zero"},
    {0xC00000FD, "stack overflow"},      {0xC0000135, "DLL not found"},
    {0xC0000374, "heap corruption"},     {0xC0000409, "stack buffer overrun or abort"},
};

static char *name_exit_code(const char *code)
{
    gint64 number = g_ascii_strtoll(code, NULL, line_after(code, "0x") ? 16 : 10);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        if (number == -signals[i].number || number == SHELL_SIGNAL_BASE + signals[i].number)
            return g_strdup_printf("%s (%s)", signals[i].name, signals[i].words);
    guint32 status = (guint32)number;
    for (gsize i = 0; i < G_N_ELEMENTS(exceptions); i++)
        if (status == exceptions[i].code)
            return g_strdup_printf("exception 0x%08X (%s)", status, exceptions[i].words);
    return status >> 16 == 0xC000 ? g_strdup_printf("exception 0x%08X", status) : NULL;
}

gboolean signal_is_exit_code(const char *code)
{
    g_autofree char *name = name_exit_code(code);
    /* SIGPIPE only means that the next program in the pipeline has exited. */
    return name && !line_after(name, "SIGPIPE");
}

static char *name_in_line(const char *text)
{
    static Pattern code = PATTERN("(?:^Exception Code:|^exit:|exit status:?|exit code|(signal)) "
                                  "(-?(?:0x[0-9A-Fa-f]{1,8}|\\d{1,10}))\\b");
    g_autoptr(Match) match = pattern_match(&code, text);
    g_autofree char *is_signal = match ? pattern_group(match, 1) : NULL;
    g_autofree char *digits = match ? pattern_group(match, 2) : NULL;
    g_autofree char *number = digits ? g_strconcat(is_signal ? "-" : "", digits, NULL) : NULL;
    char *name = number ? name_exit_code(number) : NULL;
    if (name && is_signal)
        text_replace(&name, g_strdup_printf("signal %s, %s", digits, name));
    for (gsize i = 0; !name && i < G_N_ELEMENTS(signals); i++)
        if (strstr(text, signals[i].name) || strstr(text, signals[i].words))
            name = g_strdup_printf("%s (%s)", signals[i].name, signals[i].words);
    return name;
}

/* The parent process names the signal, below the stack trace. */
static char *find_name(const LogBlock *block, int index, int *found)
{
    for (*found = index; *found < block_length(block); (*found)++) {
        const LogLine *line = block_line(block, *found);
        gboolean is_frame =
            *line_unindented(line->text) == '#' && !line_after(line->text, "# error: ");
        if (line->role != LINE_OUTPUT || is_frame)
            continue;
        char *name = name_in_line(line->text);
        if (name)
            return name;
    }
    return block->exit_code ? name_exit_code(block->exit_code) : NULL;
}

int signal_find_activity(const LogBlock *block, int index)
{
    int dump = block_find(block, index, 4, WORDS("Stack dump:")), found = -1;
    for (int i = dump + 1; dump >= 0 && i <= dump + MAX_ACTIVITY_LINES; i++) {
        const char *text = block_text(block, i);
        if (!g_ascii_isdigit(*text) || text[strspn(text, G_CSET_DIGITS)] != '.')
            break;
        if (!line_has_any(text, WORDS("Program arguments:", "in compound statement", "<eof>")))
            found = i;
    }
    return found;
}

/* When a compiler crashes in a build, the source that it read matters more than its stack. */
static void locate_at_source(Candidate *candidate, const char *activity)
{
    static Pattern source = PATTERN(
        "^\\d++\\.\\s++(?:(?<file>(?:[A-Za-z]:)?[^:]++):(?<line>\\d++):\\d++[^:]*+: )?(.+)");
    g_autofree char *doing = pattern_capture(&source, activity, 3);
    if (doing)
        candidate_append(candidate, "; ", doing);
    rule_read_location(candidate, &source, activity);
}

/* Returns the last line that the program printed before line `index`, if that may say why it died,
 * or else -1. A program that aborts has usually just given its reason. */
static int find_last_message(const LogBlock *block, int index, gboolean has_aborted)
{
    for (int i = index - 1; i >= MAX(index - MAX_LINES_BEFORE_SIGNAL, 0); i--) {
        const LogLine *line = block_line(block, i);
        if (line_starts_with_any(line->text, WORDS("# `-", "--")) ||
            strstr(line->text, "FileCheck"))
            continue;
        gboolean is_message = line->role == LINE_OUTPUT && !line->harmless && *line->text != ' ' &&
                              *line->text != '#' && strchr(line->text, ' ');
        return is_message && (has_aborted || score_reads_like_error(block, i)) ? i : -1;
    }
    return -1;
}

void signal_describe(Candidate *candidate, int index)
{
    const LogBlock *block = candidate->block;
    int name_index = 0, activity = signal_find_activity(block, index);
    g_autofree char *name = find_name(block, index, &name_index);
    g_auto(StackTrace) stack;
    stack_read(&stack, block, index);
    candidate_set_summary(candidate, "crashed%s%s", name ? " with " : "", name ? name : "");
    stack_describe(&stack, candidate);
    if (activity >= 0 && !block_is_test(block))
        locate_at_source(candidate, block_text(block, activity));
    candidate_quote(candidate, activity);
    candidate_quote(candidate, name_index);
    /* Signal and frames differ between systems, so the test or target must tell crashes apart. */
    gboolean has_subject = block_has_failed(block) || block_is_test(block);
    signature_set_key(candidate, has_subject ? "" : candidate->cause->summary);

    /* Without a line of its own, the signal comes from the exit code, after all output. */
    int message = find_last_message(block, index > 0 ? index : block_length(block),
                                    name && strstr(name, "SIGABRT"));
    if (message >= 0 && (index > 0 || name_index == block_length(block))) {
        candidate_set_summary(candidate, "%s; %s", block_text(block, message),
                              candidate->cause->summary);
        candidate_quote(candidate, message);
    }
}

Candidate *signal_of_target(const LogBlock *block)
{
    if (!block->target || !block->exit_code || !signal_is_exit_code(block->exit_code))
        return NULL;
    /* No program sends itself SIGKILL; the kernel does when memory runs out. */
    g_autofree char *name = name_exit_code(block->exit_code);
    if (line_after(name, "SIGKILL")) {
        Candidate *candidate = candidate_new(block, KIND_INFRA, RANK_MACHINE);
        candidate_set_summary(candidate, "ended by %s", name);
        candidate->key_suffices = candidate->cause->generic = TRUE;
        return candidate;
    }
    Candidate *candidate = candidate_new(block, KIND_CRASH, RANK_SIGNAL);
    signal_describe(candidate, 0);
    return candidate;
}
