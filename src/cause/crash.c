/* A program died: assertions, UNREACHABLE, LLVM ERROR, verifiers, signals, GPU faults. */
#include "base/limits.h"
#include "base/text.h"
#include "cause/death.h"
#include "cause/path.h"
#include "cause/rule.h"
#include "cause/signature.h"
#include "cause/stack.h"
#include "cause/suite.h"

#include <string.h>

/* Whether a check in `file` is one that many unrelated mistakes run into. */
static gboolean is_common_ground(const char *file)
{
    if (!file || path_is_header(file) || strstr(file, "/test/"))
        return TRUE;
    /* macOS gives the file's name without its folder. */
    return line_starts_with_any(file, WORDS("llvm/lib/Support/", "llvm/lib/IR/", "mlir/lib/IR/",
                                            "APInt.", "Value.", "Type.", "Constants.",
                                            "Instructions.", "Operation."));
}

/* macOS and Windows may give only the name of the test's own file. */
static void complete_test_path(Cause *cause, const Block *block)
{
    g_autofree char *path = block->lit_test ? suite_test_file(block->lit_test) : NULL;
    if (path && g_strcmp0(cause->file, path_name(path)) == 0)
        text_replace(&cause->file, g_steal_pointer(&path));
}

static gboolean add_trace(Clue *clue, const Hit *hit)
{
    g_auto(Stack) stack;
    stack_read(&stack, hit->block, hit->index + 1);
    if (!clue->key)
        clue_key_words(clue, clue->cause->summary);
    clue_quote(clue, hit->block, hit->index);
    death_quote_activity(clue, hit->block, hit->index);
    stack_support(&stack, hit->block, clue);
    return TRUE;
}

/* The key leaves out the line: compilers disagree on it for a check that spans several. */
static gboolean identify_check(Clue *clue, const Hit *hit, const char *condition)
{
    g_autofree char *words = signature_words(condition);
    complete_test_path(clue->cause, hit->block);
    clue->key =
        g_strjoin(" ", words, clue->cause->file ? path_name(clue->cause->file) : NULL, NULL);
    clue->anywhere = !is_common_ground(clue->cause->file) && strchr(words, ' ');
    return add_trace(clue, hit);
}

static gboolean refine_assertion(Clue *clue, const Hit *hit)
{
    g_autofree char *condition = rule_group(hit->match, "summary");
    /* The message is at the end, and must survive the cut to a summary's length. */
    const char *message = strlen(condition) > LIMIT_SUMMARY_CHARS - strlen("Assertion failed: ")
                              ? g_strrstr(condition, "&& \"")
                              : NULL;
    clue_say(clue, "Assertion failed: %s%s", message ? "... " : "", message ? message : condition);
    return identify_check(clue, hit, condition);
}

static gboolean refine_check(Clue *clue, const Hit *hit)
{
    return identify_check(clue, hit, clue->cause->summary);
}

static gboolean refine_hardening(Clue *clue, const Hit *hit)
{
    g_autofree char *condition = rule_group(hit->match, "summary");
    clue_say(clue, "assertion %s", condition);
    return identify_check(clue, hit, condition);
}

/* libstdc++'s debug mode, which the builders with expensive checks use, wraps its message. */
static gboolean refine_debug_mode(Clue *clue, const Hit *hit)
{
    if (block_find(hit->block, hit->index - 1, -12, WORDS("In function:")) < 0 &&
        block_find(hit->block, hit->index + 1, 4, WORDS("Objects involved in the operation:")) < 0)
        return FALSE;
    g_autofree char *message = block_paragraph(hit->block, hit->index, 3);
    clue_say(clue, "%s", message + strlen("Error: "));
    return add_trace(clue, hit);
}

static gboolean refine_unreachable(Clue *clue, const Hit *hit)
{
    const Line *above = block_line(hit->block, hit->index - 1);
    gboolean has_message =
        above->role == LINE_OUTPUT && !block_line(hit->block, hit->index)->after_blank;
    const char *message = has_message ? above->text : "";
    clue_say(clue, "UNREACHABLE executed: %s", message);
    return identify_check(clue, hit, message);
}

/* The IR verifier prints a complaint, then the values that it is about, and only then gives up. */
static int find_complaint(const Block *block, int index)
{
    int found = -1;
    for (int i = index - 1; i > index - BLOCK_CONTEXT_LINES; i--) {
        const Line *line = block_line(block, i);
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

static gboolean refine_broken_module(Clue *clue, const Hit *hit)
{
    int complaint = find_complaint(hit->block, hit->index);
    if (complaint >= 0) {
        clue_say(clue, "%s", block_text(hit->block, complaint));
        clue_quote_paragraph(clue, hit->block, complaint, MIN(hit->index - complaint, 3));
    }
    return add_trace(clue, hit);
}

/* "LLVM ERROR: aborting" follows an error that was reported in the ordinary way. */
static gboolean refine_aborting(Clue *clue, const Hit *hit)
{
    /* flang puts the Fortran source and its own in front of the message. */
    static Pattern places = PATTERN("^(?:loc\\(.{1,500}?\\): )?(?:\\S++(?<=\\d:) )?");
    int error = block_find(hit->block, hit->index - 1, -10, WORDS("error: "));
    if (error >= 0) {
        const char *text = strstr(block_text(hit->block, error), "error: ") + strlen("error: ");
        g_autofree char *message = pattern_replace(&places, text, "");
        clue_say(clue, "%s", message);
        clue_quote(clue, hit->block, error);
    }
    return add_trace(clue, hit);
}

static gboolean refine_machine_verifier(Clue *clue, const Hit *hit)
{
    clue_quote(clue, hit->block, block_find(hit->block, hit->index, 5, WORDS("- instruction:")));
    clue_quote_paragraph(clue, hit->block, hit->index, CLUE_EXCERPT_LINES);
    return TRUE;
}

/* An llvm::Error that nobody handled, or an exception, has its text a line or two further on. */
static gboolean refine_unhandled(Clue *clue, const Hit *hit)
{
    int index = hit->index + 1;
    index += line_after(block_text(hit->block, index), "Unchecked Expected<T> contained") != NULL;
    const char *text = line_unindented(block_text(hit->block, index));
    if (line_after(text, "what():") || !line_after(clue->cause->summary, "terminat"))
        clue_say(clue, "%s %s", clue->cause->summary, text);
    return add_trace(clue, hit);
}

/* Every program that links the two options dies as it starts. */
static gboolean refine_option_clash(Clue *clue, const Hit *hit)
{
    clue->anywhere = TRUE;
    return add_trace(clue, hit);
}

static gboolean refine_gpu_fault(Clue *clue, const Hit *hit)
{
    (void)hit;
    clue_key_words(clue, "GPU fault");
    return TRUE;
}

static gboolean refine_death(Clue *clue, const Hit *hit)
{
    death_describe(clue, hit->block, hit->index);
    return TRUE;
}

static gboolean refine_exit_code(Clue *clue, const Hit *hit)
{
    return death_is_exit_code(clue->cause->summary) && refine_death(clue, hit);
}

Rule crash_rules[] = {
    /* Assertions of glibc, Windows, macOS and the BSDs, musl, bionic, LLVM libc, C++ libraries */
    {"Assertion `|Assertion '",
     PATTERN("^(?>(?:|.*?: )(?<file>(?:[A-Za-z]:)?[^:]{1,500}+):(?<line>\\d++): )"
             "(?>.*?Assertion [`'])(?<summary>.+)' failed"),
     KIND_CRASH, RANK_DEATH, refine_assertion},
    {"Assertion failed: (",
     PATTERN("^(?>.*?Assertion failed: \\()(?>(?<summary>.+?)\\), function )(?>.*?, file )"
             "(?<file>[^,]++), line (?<line>\\d++)"),
     KIND_CRASH, RANK_DEATH, refine_assertion},
    {"Assertion failed: ",
     PATTERN(
         "^(?>.*?Assertion failed: )(?<summary>.+?), file (?<file>[^,]++), line (?<line>\\d++)"),
     KIND_CRASH, RANK_DEATH, refine_assertion},
    {"Assertion failed: ",
     PATTERN("^Assertion failed: (?<summary>.+?)(?: \\((?<file>[^ :]{1,500}+): [^ ]{1,200}+ "
             "(?<line>\\d++)\\))?$"),
     KIND_CRASH, RANK_DEATH, refine_assertion},
    {"assertion \"", PATTERN(RULE_PLACE "(?>.*?assertion \")(?<summary>.+)\" failed"), KIND_CRASH,
     RANK_DEATH, refine_assertion},
    {": assertion |Hardening assertion",
     PATTERN(RULE_PLACE "(?:libc\\+\\+ Hardening )?assertion (?=.* failed)(?<summary>.+)"),
     KIND_CRASH, RANK_DEATH, refine_hardening},
    {"Assertion `|Assertion '", PATTERN("^(?>.*?Assertion [`'])(?<summary>.+)' failed"), KIND_CRASH,
     RANK_DEATH, refine_assertion},
    {": Assertion failed: '",
     PATTERN(RULE_PLACE "Assertion failed: '(?<summary>.+)' in function: "), KIND_CRASH, RANK_DEATH,
     refine_assertion},
    {") : Assertion failed: ", PATTERN(RULE_PLACE "Assertion failed: (?<summary>.+)"), KIND_CRASH,
     RANK_DEATH, refine_assertion},
    {"Error: ", PATTERN("^Error: (?<summary>.+)"), KIND_CRASH, RANK_DEATH, refine_debug_mode},
    {"Assertion failure at ",
     PATTERN("Assertion failure at (?<file>[^(]{1,500}+)\\((?<line>\\d++)\\): (?<summary>.+)"),
     KIND_CRASH, RANK_DEATH, refine_assertion},

    /* LLVM's and flang's own ways to stop */
    {"UNREACHABLE executed",
     PATTERN("UNREACHABLE executed(?: at (?<file>.{1,500}):(?<line>\\d++)!)?"), KIND_CRASH,
     RANK_DEATH, refine_unreachable},
    {"*** Bad machine code",
     PATTERN("^\\*\\*\\* (?<summary>Bad machine code: .+?)(?: \\*\\*\\*)?$"), KIND_CRASH,
     RANK_DEATH, refine_machine_verifier},
    {"Broken module found|Broken function",
     PATTERN("(?:LLVM ERROR|error in backend): (?<summary>Broken .+)"), KIND_CRASH, RANK_DEATH,
     refine_broken_module},
    {"input module is broken|does not verify as correct",
     PATTERN("(?<summary>input module is broken|assembly parsed, but does not verify)"), USUAL_KIND,
     RANK_ERROR, refine_broken_module},
    {"CommandLine Error: ",
     PATTERN("(?<summary>CommandLine Error: Option .{1,200} more than once!)"), KIND_CRASH,
     RANK_DEATH, refine_option_clash},
    {"LLVM ERROR: aborting", PATTERN("^LLVM ERROR: aborting$"), KIND_CRASH, RANK_DEATH,
     refine_aborting},
    {"LLVM ERROR: |error in backend: ",
     PATTERN("(?:^|: )(?<summary>(?:LLVM ERROR|error in backend): .+)"), KIND_CRASH, RANK_DEATH,
     add_trace},
    {"unhandled Error:|must be checked before|must be checked prior",
     PATTERN("^(?:Program aborted due to an unhandled Error:|Expected<T> must be checked.*)"),
     KIND_CRASH, RANK_DEATH, refine_unhandled},
    {"fatal internal error: ",
     PATTERN("^fatal internal error: (?<summary>.+?)"
             "(?: at (?<file>[^ (]{1,500}+)\\((?<line>\\d++)\\))?$"),
     KIND_CRASH, RANK_DEATH, refine_check},

    /* Other compilers and run-time libraries */
    {"nternal compiler error",
     PATTERN("(?:" RULE_PLACE
             ")?(?:fatal error )?(?<summary>(?:C1001: )?[Ii]nternal compiler error.*)"),
     KIND_CRASH, RANK_DEATH, NULL},
    {"terminate called|terminating due to|terminating with",
     PATTERN("^(?:libc\\+\\+abi[.\\w]*+: )?(?<summary>terminat(?:e called|ing (?:due|with)).+)"),
     KIND_CRASH, RANK_DEATH, refine_unhandled},
    {"double free|(): invalid |(): corrupted|(): unaligned|corrupted |smashing detected"
     "|overflow detected|pure virtual method|fatal Fortran runtime error|Fatal Python error"
     "|panic: ",
     PATTERN("^(?:\\w{1,20}\\(\\): (?:double free|invalid|corrupted|unaligned)|double free or"
             "|corrupted (?:size|double)|\\*\\*\\* (?:stack smashing|buffer overflow)"
             "|pure virtual method called|fatal Fortran runtime error|Fatal Python error|panic: )"),
     KIND_CRASH, RANK_DEATH, add_trace},
    {"Scudo ERROR: |malloc: *** error",
     PATTERN("(?<summary>Scudo ERROR: .+|malloc: \\*\\*\\* error .+)"), KIND_CRASH, RANK_DEATH,
     add_trace},
    {"Memory access fault by GPU|illegal memory access|illegal instruction was|HSA_STATUS_ERROR_"
     "|CUDA_ERROR_ILLEGAL|GPU Hang|unspecified launch failure|interrupted by hardware trap",
     PATTERN("(?<summary>Memory access fault by GPU[^(]{0,20}|an illegal (?:memory access"
             "|instruction) was encountered|HSA_STATUS_ERROR_(?:MEMORY|EXCEPTION|ILLEGAL).*"
             "|CUDA_ERROR_ILLEGAL\\w++|HW Exception by GPU.*|unspecified launch failure"
             "|execution interrupted by hardware trap.*)"),
     KIND_CRASH, RANK_DEATH, refine_gpu_fault},

    /* Deaths without a word */
    {"PLEASE submit a bug|Stack dump|Exception Code: |failed due to signal|received signal",
     PATTERN("^(?:PLEASE submit a bug|Stack dump|Exception Code: |Program received signal)"
             "|command failed due to signal"),
     KIND_CRASH, RANK_SIGNAL, refine_death},
    {"Segmentation fault|Abort|Illegal instruction|Bus error|Floating point exception|Trace/"
     "|by signal|with signal|uncaught target signal",
     PATTERN("(?:^|\\d |[:\\]] )(?:Segmentation fault|Aborted|Abort trap|Illegal instruction"
             "|Bus error|Floating point exception|Trace/\\w++ trap)(?:$|: \\d|  | \\(core| signal)"
             "|(?:terminated (?:with|by)|died with|uncaught target) signal \\d"),
     KIND_CRASH, RANK_SIGNAL, refine_death},
    {"exit status: |exit: |with exit code ",
     PATTERN("(?:command failed with exit (?:status:|code)|^exit:) "
             "(?<summary>-\\d++|0x[0-9a-fA-F]++|\\d{3,}+)"),
     KIND_CRASH, RANK_SIGNAL, refine_exit_code},
    {0},
};
