#include "cause/death.h"

#include "base/text.h"
#include "cause/rule.h"
#include "cause/stack.h"

#include <string.h>

#define SHELL_SIGNAL_BASE 128
#define MAX_ACTIVITY_LINES 16

/* Only the numbers that mean the same on every builder's system, and Linux's SIGBUS. */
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

gboolean death_is_exit_code(const char *code)
{
    g_autofree char *name = name_exit_code(code);
    /* SIGPIPE only means that the next program in the pipeline gave up. */
    return name && !line_after(name, "SIGPIPE");
}

static char *name_in_line(const char *text)
{
    static Pattern code = PATTERN("(?:^Exception Code:|^exit:|exit status:?|exit code|(signal)) "
                                  "(-?(?:0x[0-9A-Fa-f]{1,8}|\\d{1,10}))\\b");
    g_autoptr(GMatchInfo) match = pattern_match(&code, text);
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

/* The signal comes below the stack trace, from whoever waited for the program. */
static char *find_name(const Block *block, int index, int *found)
{
    for (*found = index; *found < block_length(block); (*found)++) {
        const Line *line = block_line(block, *found);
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

/* The innermost of the numbered lines that names a pass or a function; -1 if there is none. */
static int find_activity(const Block *block, int index)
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

void death_quote_activity(Clue *clue, const Block *block, int index)
{
    clue_quote(clue, block, find_activity(block, index));
}

/* A compiler that dies while building: the source that it read matters more than its frames. */
static void blame_source(Clue *clue, const char *activity)
{
    static Pattern source = PATTERN(
        "^\\d++\\.\\s++(?:(?<file>(?:[A-Za-z]:)?[^:]++):(?<line>\\d++):\\d++[^:]*+: )?(.+)");
    g_autofree char *doing = pattern_capture(&source, activity, 3);
    if (doing)
        clue_say(clue, "%s; %s", clue->cause->summary, doing);
    rule_read_place(clue, &source, activity);
}

void death_describe(Clue *clue, const Block *block, int index)
{
    int name_index = 0, activity = find_activity(block, index);
    g_autofree char *name = find_name(block, index, &name_index);
    g_auto(Stack) stack;
    stack_read(&stack, block, index);
    clue_say(clue, "crashed%s%s", name ? " with " : "", name ? name : "");
    stack_describe(&stack, block, clue);
    if (activity >= 0 && !block_is_test(block))
        blame_source(clue, block_text(block, activity));
    clue_quote(clue, block, activity);
    clue_quote(clue, block, name_index);
    /* Signal and frames differ between systems, so the test or target must tell crashes apart. */
    gboolean has_subject = block_has_failed(block) || block_is_test(block);
    clue_key_words(clue, has_subject ? "" : clue->cause->summary);
}

Clue *death_of_target(const Block *block)
{
    if (!block->target || !block->exit_code || !death_is_exit_code(block->exit_code))
        return NULL;
    /* No program sends itself SIGKILL; the kernel does when memory runs out. */
    g_autofree char *name = name_exit_code(block->exit_code);
    if (line_after(name, "SIGKILL")) {
        Clue *clue = clue_new(KIND_INFRA, RANK_MACHINE);
        clue_say(clue, "ended by %s", name);
        clue->anywhere = clue->cause->generic = TRUE;
        return clue;
    }
    Clue *clue = clue_new(KIND_CRASH, RANK_SIGNAL);
    death_describe(clue, block, 0);
    return clue;
}
