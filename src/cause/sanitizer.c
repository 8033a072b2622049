/* Reports of the sanitizers, libFuzzer and Valgrind. */
#include "base/text.h"
#include "cause/path.h"
#include "cause/rule.h"
#include "cause/stack.h"
#include "cause/symbol.h"

#include <string.h>

static gboolean is_specific(const char *file)
{
    return file && !path_is_utility(file);
}

static gboolean refine_report(Clue *clue, const Hit *hit)
{
    static Pattern incidental =
        PATTERN(" (?:on (?:unknown )?address|at pc|on 0x|\\(pid=|\\(pc ).*");
    g_autofree char *finding = pattern_replace(&incidental, clue->cause->summary, "");
    g_auto(Stack) stack;
    stack_read(&stack, hit->block, hit->index + 1);
    clue_say(clue, "%s", finding);
    stack_describe(&stack, hit->block, clue);
    clue_quote(clue, hit->block, hit->index);
    clue_quote(clue, hit->block,
               block_find(hit->block, hit->index + 1, 3, WORDS(" of size ", " leak of ")));

    /* The function, and not the finding: ASan and HWASan have two names for one bad access. A
     * race has two functions, in either order. */
    clue->anywhere = is_specific(stack.caller.file) && !strstr(finding, "ThreadSanitizer");
    if (clue->anywhere)
        clue->key = g_strjoin(" ", stack.caller.file, stack.caller.function, NULL);
    else
        clue_key_words(clue, finding);
    return TRUE;
}

/* The closing line, for a report whose beginning was cut off. */
static gboolean refine_summary(Clue *clue, const Hit *hit)
{
    static Pattern place = PATTERN(" (?<file>\\S{1,500}?):(?<line>\\d++)(?::\\d++)?(?: in (.+)|$)");
    g_autofree char *function = pattern_capture(&place, hit->text, 3);
    clue_key_words(clue, clue->cause->summary);
    rule_read_place(clue, &place, hit->text);
    if (function) {
        g_autofree char *name = symbol_name(function);
        clue_say(clue, "%s in %s", clue->cause->summary, name);
        clue->anywhere = is_specific(clue->cause->file) && !strstr(hit->text, "ThreadSanitizer");
        if (clue->anywhere)
            text_replace(&clue->key, g_strjoin(" ", clue->cause->file, name, NULL));
    }
    return TRUE;
}

static gboolean refine_undefined_behaviour(Clue *clue, const Hit *hit)
{
    g_auto(Stack) stack;
    stack_read(&stack, hit->block, hit->index + 1);
    clue_quote(clue, hit->block, hit->index);
    stack_support(&stack, hit->block, clue);
    clue->anywhere = is_specific(clue->cause->file);
    return TRUE;
}

static gboolean refine_valgrind(Clue *clue, const Hit *hit)
{
    clue_quote_paragraph(clue, hit->block, hit->index, 4);
    return TRUE;
}

Rule sanitizer_rules[] = {
    {"Sanitizer: |libFuzzer: ",
     PATTERN("(?:ERROR|WARNING|FATAL): (?<summary>(?:\\w{1,40}Sanitizer|libFuzzer): .+)"),
     KIND_SANITIZER, RANK_DEATH, refine_report},
    {"Sanitizer: CHECK failed|Sanitizer CHECK failed",
     PATTERN("(?<summary>\\b\\w{1,40}Sanitizer:? CHECK failed: .{1,300}?)(?: \\(0x.*)?$"),
     KIND_SANITIZER, RANK_DEATH, NULL},
    {"Sanitizer has encountered|ubsan: ",
     PATTERN("^(?:==\\d++==)?(?<summary>\\w{1,40}Sanitizer has encountered a fatal error"
             "|ubsan: [a-z-]++(?=$| by 0x))"),
     KIND_SANITIZER, RANK_DEATH, NULL},
    {"runtime error: ", PATTERN(RULE_PLACE "(?<summary>runtime error: .+)"), KIND_SANITIZER,
     RANK_DEATH, refine_undefined_behaviour},
    {"SUMMARY: ",
     PATTERN("^SUMMARY: (?<summary>\\w{1,40}Sanitizer: .{1,200}?)"
             "(?: (?:\\(|\\S{1,500}:\\d).*)?$"),
     KIND_SANITIZER, RANK_DEATH, refine_summary},
    {"== Invalid |== Conditional jump|== Use of uninit|== Mismatched free|definitely lost in",
     PATTERN("^==\\d++== (?<summary>.+)"), KIND_SANITIZER, RANK_DEATH, refine_valgrind},
    {0},
};
