/* Crashes: assertions, UNREACHABLE, LLVM ERROR, verifiers, signals and GPU faults. */
#include "base/limits.h"
#include "base/text.h"
#include "cause/rules/rules.h"
#include "cause/signal.h"
#include "cause/stack.h"
#include "cause/test_name.h"

/* Whether many unrelated mistakes can fail the same check in `file`. */
static gboolean is_shared_code(const char *file)
{
    return !file || path_is_header(file) || llvm_is_test_file(file) || llvm_is_shared_code(file);
}

/* macOS and Windows may give only the name of the test's own file. */
static void complete_test_path(Cause *cause, const LogBlock *block)
{
    g_autofree char *path = block->lit_test ? test_name_to_file(block->lit_test) : NULL;
    if (path && g_strcmp0(cause->file, path_name(path)) == 0) {
        text_replace(&cause->file, g_steal_pointer(&path));
        g_clear_pointer(&cause->outside_path, g_free);
    }
}

static gboolean add_trace(Candidate *candidate, const RuleHit *hit)
{
    g_auto(StackTrace) stack;
    stack_read(&stack, hit->block, hit->index + 1);
    if (!candidate->key)
        signature_set_key(candidate, candidate->cause->summary);
    candidate_quote(candidate, hit->index);
    candidate_quote(candidate, signal_find_activity(hit->block, hit->index));
    stack_attach(&stack, candidate);
    return TRUE;
}

/* The key leaves out the line: compilers disagree on it for a check that spans several. */
static gboolean identify_check(Candidate *candidate, const RuleHit *hit, const char *condition)
{
    g_autofree char *words = signature_words(condition);
    complete_test_path(candidate->cause, hit->block);
    candidate->key = g_strjoin(
        " ", words, candidate->cause->file ? path_name(candidate->cause->file) : NULL, NULL);
    candidate->key_suffices = !is_shared_code(candidate->cause->file) && strchr(words, ' ');
    return add_trace(candidate, hit);
}

static gboolean refine_assertion(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *condition = rule_group(hit, "summary");
    /* The message is at the end, and must survive the cut to a summary's length. */
    const char *message = strlen(condition) > LIMIT_SUMMARY_CHARS - strlen("Assertion failed: ")
                              ? g_strrstr(condition, "&& \"")
                              : NULL;
    candidate_set_summary(candidate, "Assertion failed: %s%s", message ? "... " : "",
                          message ? message : condition);
    return identify_check(candidate, hit, condition);
}

static gboolean refine_check(Candidate *candidate, const RuleHit *hit)
{
    return identify_check(candidate, hit, candidate->cause->summary);
}

static gboolean refine_hardening(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *condition = rule_group(hit, "summary");
    candidate_set_summary(candidate, "assertion %s", condition);
    return identify_check(candidate, hit, condition);
}

/* libstdc++'s debug mode, which the builders with expensive checks use, wraps its message. */
static gboolean refine_debug_mode(Candidate *candidate, const RuleHit *hit)
{
    if (rule_find(hit, -12, WORDS("In function:", "/debug/")) < 0 &&
        rule_find(hit, 4, WORDS("Objects involved in the operation:")) < 0)
        return FALSE;
    g_autofree char *message = block_paragraph(hit->block, hit->index, 3);
    candidate_set_summary(candidate, "%s", message + strlen("Error: "));
    return add_trace(candidate, hit);
}

static gboolean refine_unreachable(Candidate *candidate, const RuleHit *hit)
{
    const LogLine *above = block_line(hit->block, hit->index - 1);
    gboolean has_message =
        above->role == LINE_OUTPUT && !block_line(hit->block, hit->index)->after_blank;
    const char *message = has_message ? above->text : "";
    candidate_set_summary(candidate, "UNREACHABLE executed: %s", message);
    return identify_check(candidate, hit, message);
}

/* The IR verifier prints its error, then the values concerned, and only then aborts. */
static int find_verifier_message(const LogBlock *block, int index)
{
    int found = -1;
    for (int i = index - 1; i > index - BLOCK_CONTEXT_LINES; i--) {
        const LogLine *line = block_line(block, i);
        if (line->role == LINE_COMMAND)
            break;
        if (line->role == LINE_OUTPUT && g_ascii_isalpha(*line->text) &&
            !line_starts_with_any(line->text, WORDS("ptr ", "label ", "i32 ", "i64 ", "in function",
                                                    "define ", "declare ")) &&
            (found < 0 || g_str_has_suffix(line->text, "!")))
            found = i;
    }
    return found;
}

static gboolean refine_broken_module(Candidate *candidate, const RuleHit *hit)
{
    int error_line = find_verifier_message(hit->block, hit->index);
    if (error_line >= 0) {
        candidate_set_summary(candidate, "%s", block_text(hit->block, error_line));
        candidate_quote_paragraph(candidate, error_line, MIN(hit->index - error_line, 3));
    }
    return add_trace(candidate, hit);
}

/* "LLVM ERROR: aborting" follows an error that was reported in the ordinary way. */
static gboolean refine_aborting(Candidate *candidate, const RuleHit *hit)
{
    /* flang puts the Fortran source and its own in front of the message. */
    static Pattern locations = PATTERN("^(?:loc\\(.{1,500}?\\): )?(?:\\S++(?<=\\d:) )?");
    int error = rule_find(hit, -10, WORDS("error: "));
    if (error >= 0) {
        const char *text = strstr(block_text(hit->block, error), "error: ") + strlen("error: ");
        g_autofree char *message = pattern_replace(&locations, text, "");
        candidate_set_summary(candidate, "%s", message);
        candidate_quote(candidate, error);
    }
    return add_trace(candidate, hit);
}

static gboolean refine_machine_verifier(Candidate *candidate, const RuleHit *hit)
{
    candidate_quote(candidate, block_find(hit->block, hit->index, 5, WORDS("- instruction:")));
    candidate_quote_paragraph(candidate, hit->index, CANDIDATE_EXCERPT_LINES);
    return TRUE;
}

/* An llvm::Error that nobody handled, or an exception, has its text a line or two further on. */
static gboolean refine_unhandled(Candidate *candidate, const RuleHit *hit)
{
    int index = hit->index + 1;
    index += line_after(block_text(hit->block, index), "Unchecked Expected<T> contained") != NULL;
    const char *text = block_unindented(hit->block, index);
    if (line_after(text, "what():") || !line_after(candidate->cause->summary, "terminat"))
        candidate_append(candidate, " ", text);
    return add_trace(candidate, hit);
}

/* An option that is registered twice aborts every program that links it. */
static gboolean refine_option_clash(Candidate *candidate, const RuleHit *hit)
{
    candidate->key_suffices = TRUE;
    return add_trace(candidate, hit);
}

static gboolean refine_gpu_fault(Candidate *candidate, G_GNUC_UNUSED const RuleHit *hit)
{
    signature_set_key(candidate, "GPU fault");
    return TRUE;
}

static gboolean refine_signal(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *code = rule_group(hit, "code");
    /* Tests print stack traces on purpose, but not from LLVM's signal handler. */
    if ((code && !signal_is_exit_code(code)) ||
        (block_is_test(hit->block) && line_after(line_unindented(hit->text), "#0 ") &&
         !strstr(hit->text, "PrintStackTrace")))
        return FALSE;
    signal_describe(candidate, hit->index);
    return TRUE;
}

BuiltinRule crash_rules[] = {
    /* Assertions of glibc, Windows, macOS and the BSDs, musl, bionic, LLVM libc, C++ libraries */
    {"Assertion `|Assertion '",
     PATTERN("^(?>(?:|.*?: )(?<file>(?:[A-Za-z]:)?[^:]{1,500}+):(?<line>\\d++): )"
             "(?>.*?Assertion [`'])(?<summary>.+)' failed"),
     KIND_CRASH, RANK_ABORT, refine_assertion},
    {"Assertion failed: (",
     PATTERN("^(?>.*?Assertion failed: \\()(?>(?<summary>.+?)\\), function )(?>.*?, file )"
             "(?<file>[^,]++), line (?<line>\\d++)"),
     KIND_CRASH, RANK_ABORT, refine_assertion},
    {"Assertion failed: ",
     PATTERN(
         "^(?>.*?Assertion failed: )(?<summary>.+?), file (?<file>[^,]++), line (?<line>\\d++)"),
     KIND_CRASH, RANK_ABORT, refine_assertion},
    {"Assertion failed: ",
     PATTERN("^Assertion failed: (?<summary>.+?)(?: \\((?<file>[^ :]{1,500}+): [^ ]{1,200}+ "
             "(?<line>\\d++)\\))?$"),
     KIND_CRASH, RANK_ABORT, refine_assertion},
    {"assertion \"", PATTERN(RULE_LOCATION "(?>.*?assertion \")(?<summary>.+)\" failed"),
     KIND_CRASH, RANK_ABORT, refine_assertion},
    {": assertion |Hardening assertion",
     PATTERN(RULE_LOCATION "(?:libc\\+\\+ Hardening )?assertion (?=.* failed)(?<summary>.+)"),
     KIND_CRASH, RANK_ABORT, refine_hardening},
    {"Assertion `|Assertion '", PATTERN("^(?>.*?Assertion [`'])(?<summary>.+)' failed"), KIND_CRASH,
     RANK_ABORT, refine_assertion},
    {": Assertion failed: '",
     PATTERN(RULE_LOCATION "Assertion failed: '(?<summary>.+)' in function: "), KIND_CRASH,
     RANK_ABORT, refine_assertion},
    {") : Assertion failed: ", PATTERN(RULE_LOCATION "Assertion failed: (?<summary>.+)"),
     KIND_CRASH, RANK_ABORT, refine_assertion},
    {"Error: ", PATTERN("^Error: (?<summary>.+)"), KIND_CRASH, RANK_ABORT, refine_debug_mode},
    {"Assertion failure at ",
     PATTERN("Assertion failure at (?<file>[^(]{1,500}+)\\((?<line>\\d++)\\): (?<summary>.+)"),
     KIND_CRASH, RANK_ABORT, refine_assertion},

    /* LLVM's and flang's own ways to stop */
    {"UNREACHABLE executed",
     PATTERN("UNREACHABLE executed(?: at (?<file>.{1,500}):(?<line>\\d++)!)?"), KIND_CRASH,
     RANK_ABORT, refine_unreachable},
    {"*** Bad machine code",
     PATTERN("^\\*\\*\\* (?<summary>Bad machine code: .+?)(?: \\*\\*\\*)?$"), KIND_CRASH,
     RANK_ABORT, refine_machine_verifier},
    {"Broken module found|Broken function",
     PATTERN("(?:LLVM ERROR|error in backend): (?<summary>Broken .+)"), KIND_CRASH, RANK_ABORT,
     refine_broken_module},
    {"input module is broken|does not verify as correct",
     PATTERN("(?<summary>input module is broken|assembly parsed, but does not verify)"),
     KIND_FROM_CONTEXT, RANK_ERROR, refine_broken_module},
    {"CommandLine Error: ",
     PATTERN("(?<summary>CommandLine Error: Option .{1,200} more than once!)"), KIND_CRASH,
     RANK_ABORT, refine_option_clash},
    {"LLVM ERROR: aborting", PATTERN("^LLVM ERROR: aborting$"), KIND_CRASH, RANK_ABORT,
     refine_aborting},
    {"LLVM ERROR: |error in backend: ",
     PATTERN("(?:^|: )(?<summary>(?:LLVM ERROR|error in backend): .+)"), KIND_CRASH, RANK_ABORT,
     add_trace},
    {"unhandled Error:|must be checked before|must be checked prior",
     PATTERN("^(?:Program aborted due to an unhandled Error:|Expected<T> must be checked.*)"),
     KIND_CRASH, RANK_ABORT, refine_unhandled},
    {"fatal internal error: ",
     PATTERN("^fatal internal error: (?<summary>.+?)"
             "(?: at (?<file>[^ (]{1,500}+)\\((?<line>\\d++)\\))?$"),
     KIND_CRASH, RANK_ABORT, refine_check},

    /* Other compilers and run-time libraries */
    {"nternal compiler error",
     PATTERN("(?:" RULE_LOCATION
             ")?(?:fatal error )?(?<summary>(?:C1001: )?[Ii]nternal compiler error.*)"),
     KIND_CRASH, RANK_ABORT, NULL},
    {"terminate called|terminating due to|terminating with",
     PATTERN("^(?:libc\\+\\+abi[.\\w]*+: )?(?<summary>terminat(?:e called|ing (?:due|with)).+)"),
     KIND_CRASH, RANK_ABORT, refine_unhandled},
    {"double free|(): invalid |(): corrupted|(): unaligned|corrupted |smashing detected"
     "|overflow detected|pure virtual method|fatal Fortran runtime error|Fatal Python error"
     "|panic: ",
     PATTERN("^(?:\\w{1,20}\\(\\): (?:double free|invalid|corrupted|unaligned)|double free or"
             "|corrupted (?:size|double)|\\*\\*\\* (?:stack smashing|buffer overflow)"
             "|pure virtual method called|fatal Fortran runtime error|Fatal Python error|panic: )"),
     KIND_CRASH, RANK_ABORT, add_trace},
    {"Scudo ERROR: |malloc: *** error",
     PATTERN("(?<summary>Scudo ERROR: .+|malloc: \\*\\*\\* error .+)"), KIND_CRASH, RANK_ABORT,
     add_trace},
    {"Memory access fault by GPU|illegal memory access|illegal instruction was|HSA_STATUS_ERROR_"
     "|CUDA_ERROR_ILLEGAL|GPU Hang|unspecified launch failure|interrupted by hardware trap",
     PATTERN("(?<summary>Memory access fault by GPU[^(]{0,20}|an illegal (?:memory access"
             "|instruction) was encountered|HSA_STATUS_ERROR_(?:MEMORY|EXCEPTION|ILLEGAL).*"
             "|CUDA_ERROR_ILLEGAL\\w++|HW Exception by GPU.*|unspecified launch failure"
             "|execution interrupted by hardware trap.*)"),
     KIND_CRASH, RANK_ABORT, refine_gpu_fault},

    /* Crashes without a message */
    {"PLEASE submit a bug|Stack dump|Exception Code: |failed due to signal|received signal|#0 0x|#0  0x",
     PATTERN("^(?:PLEASE submit a bug|Stack dump|Exception Code: |Program received signal| *+#0 )"
             "|command failed due to signal"),
     KIND_CRASH, RANK_SIGNAL, refine_signal},
    {"Segmentation fault|Abort|Illegal instruction|Bus error|Floating point exception|Trace/"
     "|by signal|with signal|uncaught target signal",
     PATTERN("(?:^|\\d |[:\\]] )(?:Segmentation fault|Aborted|Abort trap|Illegal instruction"
             "|Bus error|Floating point exception|Trace/\\w++ trap)(?:$|: \\d|  | \\(core| signal)"
             "|(?:terminated (?:with|by)|died with|uncaught target) signal \\d"),
     KIND_CRASH, RANK_SIGNAL, refine_signal},
    {"exit status: |exit: |with exit code ",
     PATTERN("(?:command failed with exit (?:status:|code)|^exit:) "
             "(?<code>-\\d++|0x[0-9a-fA-F]++|\\d{3,}+)"),
     KIND_CRASH, RANK_SIGNAL, refine_signal},
    {0},
};
