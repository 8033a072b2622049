/* Reports of the sanitizers, libFuzzer and Valgrind. */
#include "base/text.h"
#include "cause/rules/rules.h"
#include "cause/stack.h"
#include "cause/symbol.h"

static gboolean refine_report(Candidate *candidate, const RuleHit *hit)
{
    static Pattern addresses = PATTERN(" (?:on (?:unknown )?address|at pc|on 0x|\\(pid=|\\(pc ).*");
    g_autofree char *message = pattern_replace(&addresses, candidate->cause->summary, "");
    g_auto(StackTrace) stack;
    stack_read(&stack, hit->block, hit->index + 1);
    candidate_set_summary(candidate, "%s", message);
    stack_describe(&stack, candidate);
    candidate_quote(candidate, hit->index);
    candidate_quote(candidate, rule_find(hit, 3, WORDS(" of size ", " leak of ")));

    /* The key is the function, because ASan and HWASan name one bad access differently. A race has
     * two functions in either order, so its key is the message. */
    candidate->key_suffices =
        !path_is_utility(stack.caller.file) && !strstr(message, "ThreadSanitizer");
    if (candidate->key_suffices)
        candidate->key = g_strjoin(" ", stack.caller.file, stack.caller.function, NULL);
    else
        signature_set_key(candidate, message);
    return TRUE;
}

/* Reads the closing line of a report whose beginning was cut off. */
static gboolean refine_summary(Candidate *candidate, const RuleHit *hit)
{
    static Pattern location =
        PATTERN(" (?<file>\\S{1,500}?):(?<line>\\d++)(?::\\d++)?(?: in (.+)|$)");
    g_autofree char *function = pattern_capture(&location, hit->text, 3);
    signature_set_key(candidate, candidate->cause->summary);
    rule_read_location(candidate, &location, hit->text);
    if (function) {
        g_autofree char *name = symbol_name(function);
        candidate_append(candidate, " in ", name);
        candidate->key_suffices =
            !path_is_utility(candidate->cause->file) && !strstr(hit->text, "ThreadSanitizer");
        if (candidate->key_suffices)
            text_replace(&candidate->key, g_strjoin(" ", candidate->cause->file, name, NULL));
    }
    return TRUE;
}

static gboolean refine_undefined_behaviour(Candidate *candidate, const RuleHit *hit)
{
    g_auto(StackTrace) stack;
    stack_read(&stack, hit->block, hit->index + 1);
    candidate_quote(candidate, hit->index);
    stack_attach(&stack, candidate);
    candidate->key_suffices = !path_is_utility(candidate->cause->file);
    return TRUE;
}

static gboolean refine_valgrind(Candidate *candidate, const RuleHit *hit)
{
    candidate_quote_paragraph(candidate, hit->index, 4);
    return TRUE;
}

BuiltinRule sanitizer_rules[] = {
    {"Sanitizer: |libFuzzer: ",
     PATTERN("(?:ERROR|WARNING|FATAL): (?<summary>(?:\\w{1,40}Sanitizer|libFuzzer): .+)"),
     KIND_SANITIZER, RANK_ABORT, refine_report},
    {"Sanitizer: CHECK failed|Sanitizer CHECK failed",
     PATTERN("(?<summary>\\b\\w{1,40}Sanitizer:? CHECK failed: .{1,300}?)(?: \\(0x.*)?$"),
     KIND_SANITIZER, RANK_ABORT, NULL},
    {"Sanitizer has encountered|ubsan: ",
     PATTERN("^(?:==\\d++==)?(?<summary>\\w{1,40}Sanitizer has encountered a fatal error"
             "|ubsan: [a-z-]++(?=$| by 0x))"),
     KIND_SANITIZER, RANK_ABORT, NULL},
    {"runtime error: ", PATTERN(RULE_LOCATION "(?<summary>runtime error: .+)"), KIND_SANITIZER,
     RANK_ABORT, refine_undefined_behaviour},
    {"SUMMARY: ",
     PATTERN("^SUMMARY: (?<summary>\\w{1,40}Sanitizer: .{1,200}?)"
             "(?: (?:\\(|\\S{1,500}:\\d).*)?$"),
     KIND_SANITIZER, RANK_ABORT, refine_summary},
    {"== Invalid |== Conditional jump|== Use of uninit|== Mismatched free|definitely lost in",
     PATTERN("^==\\d++== (?<summary>.+)"), KIND_SANITIZER, RANK_ABORT, refine_valgrind},
    {0},
};
