#include "cause/diagnose.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/text.h"
#include "cause/block_splitter.h"
#include "cause/path.h"
#include "cause/ranking.h"
#include "cause/signature.h"
#include "cause/test_name.h"

#include <string.h>

/* When this many tests or targets have failed, the rest of the log adds nothing. */
#define MAX_FAILURES 1000

typedef struct {
    CauseRanking *ranking;
    guint failures;
} Diagnosis;

static Candidate *unknown_cause(const LogBlock *block)
{
    Candidate *candidate = candidate_new(block, KIND_UNKNOWN, RANK_NONE);
    candidate->shows_nothing = TRUE;
    if (block->target)
        candidate_set_summary(candidate, "the log does not show why %s failed",
                              path_name(block->target));
    else
        candidate_set_summary(candidate, "the log does not show why");
    return candidate_trace(candidate, "no rule", NULL);
}

static void name_test(Cause *cause, const LogBlock *block)
{
    if (!cause->test)
        cause->test = g_strdup(block->unit_test);
    if (!cause->test && block->lit_test)
        cause->test = test_name_unit_case(block->lit_test);
    if (!cause->test)
        cause->test = g_strdup(block->lit_test);
    /* The excerpt may begin below the test's name. */
    if (!cause->test && cause->kind == KIND_TEST && cause->file)
        cause->test = test_name_from_file(cause->file);
    if (!cause->test && block->unnamed_test)
        cause->test = test_name_from_commands(block);
    if (!cause->test_file && cause->test && strstr(cause->test, " :: "))
        cause->test_file = test_name_to_file(cause->test);
}

/* A change can exhaust the machine that compiles it, so the source file of a failed object matters.
 * CMake calls the object of DIR/A.cpp "DIR/CMakeFiles/NAME.dir/A.cpp.o". */
static void name_source(Candidate *candidate)
{
    static Pattern object =
        PATTERN("^(.*?)(?:CMakeFiles[/\\\\][^/\\\\]++[/\\\\](.*))?\\.(?:o|obj)$");
    const char *target = candidate->block->target;
    g_autofree char *source =
        pattern_test(&object, target) ? pattern_replace(&object, target, "\\1\\2") : NULL;
    if (source && strchr(path_name(source), '.'))
        candidate->cause->file = path_portable(source);
}

/* An error in a header belongs to the file that included it, which the command or the chain of
 * includes names. Failing that, the object's place in the build folder may show it. */
static char *find_source(const Candidate *candidate)
{
    static Pattern named = PATTERN(
        "(?:included from|^ ++from| [-/]c(?: --)?) (\\S{1,500}" LLVM_COMPILED ")(?:[:( ]|$)");
    static Pattern object = PATTERN(
        "^(?|(?:.*-bins/|(?:tools/(?:clang/tools/(?=extra))?|projects/))(.*?)|()(?=lib/.*/LLVM\\w*+\\.dir/))"
        "(.*?)CMakeFiles/[^/]++/(.*)\\.(?:o|obj)$");
    const LogBlock *block = candidate->block;
    for (int i = block_length(block); i-- > 0;) {
        const LogLine *line = block_line(block, i);
        g_autofree char *path =
            line->number < candidate->line ? pattern_capture(&named, line->text, 1) : NULL;
        /* Outside a target's own output, an earlier line may be of another command. */
        if (path && block_is_bounded(block))
            return llvm_relative_path(path);
    }
    g_autofree char *target = g_strdelimit(g_strdup(block->target ? block->target : ""), "\\", '/');
    if (!pattern_test(&object, target))
        return NULL;
    g_autofree char *source = pattern_replace(&object, target, "\\1\\2\\3");
    if (line_after(target, "lib/"))
        return g_strconcat("llvm/", source, NULL);
    if (line_after(source, "extra/"))
        return g_strconcat("clang-tools-", source, NULL);
    return llvm_project_of(source) ? g_steal_pointer(&source) : NULL;
}

static void tidy_summary(Cause *cause)
{
    g_autofree char *summary = text_one_line(cause->summary);
    gsize length = strlen(summary);
    if (length > 1 && summary[length - 1] == ':')
        summary[length - 1] = '\0';
    text_replace(&cause->summary, text_truncate(*summary ? summary : cause_kind_names[cause->kind],
                                                LIMIT_SUMMARY_CHARS));
}

/* Fills in the fields that come from the block and not from the rule. */
static void complete(Candidate *candidate)
{
    const LogBlock *block = candidate->block;
    Cause *cause = candidate->cause;
    name_test(cause, block);
    if (candidate->shows_nothing)
        cause->kind = KIND_UNKNOWN;
    cause->step = g_strdup(block->step);
    if (cause->kind != KIND_INFRA)
        cause->reproduce = test_name_reproduce(block);
    if (candidate->shows_nothing && (!cause->test || test_name_is_shard(cause->test)))
        cause->scope = SCOPE_BUILD;
    signature_assign(candidate);
    /* A build error would accuse the author, and KIND_UNKNOWN would deny that there is a reason. */
    if (cause->kind == KIND_UNKNOWN && !candidate->shows_nothing)
        cause->kind = KIND_TEST;
    /* This comes after the signature, because machine trouble is the same in every file. */
    if (cause->kind == KIND_INFRA && !cause->file)
        name_source(candidate);
    if (cause->kind == KIND_COMPILE || cause_generated_file(cause))
        cause->source = find_source(candidate);
    tidy_summary(cause);
    /* Patterns match bytes, so what they capture may end inside a character. */
    char **captured[] = {&cause->test, &cause->file, &cause->source, &cause->test_file,
                         &cause->reproduce};
    for (gsize i = 0; i < G_N_ELEMENTS(captured); i++)
        if (*captured[i])
            text_replace(captured[i], g_utf8_make_valid(*captured[i], -1));
}

static void add_block(Diagnosis *diagnosis, const LogBlock *block, Candidate *found)
{
    g_autoptr(Candidate) candidate = found;
    if ((!candidate || block->listed_only) &&
        ranking_explains(diagnosis->ranking, block->lit_test)) {
        trace_set_outcome(candidate ? candidate->match : NULL,
                          "dropped: its test has a cause already");
        return;
    }
    if (!candidate)
        candidate = unknown_cause(block);
    complete(candidate);
    gboolean counts =
        block_has_failed(block) || candidate->cause->test || candidate->rank == RANK_CUSTOM;
    ranking_add(diagnosis->ranking, candidate);
    diagnosis->failures += counts;
}

static gboolean take_block(const LogBlock *block, Candidate *found, gpointer data)
{
    Diagnosis *diagnosis = data;
    if (found || block_has_failed(block))
        add_block(diagnosis, block, found);
    if (block->end == END_TOLERATED)
        ranking_tolerate_step(diagnosis->ranking, block->step);
    return diagnosis->failures < MAX_FAILURES;
}

GPtrArray *diagnose_log(const char *log, gsize length, const GPtrArray *rules)
{
    return diagnose_with_trace(log, length, rules, NULL);
}

GPtrArray *diagnose_with_trace(const char *log, gsize length, const GPtrArray *rules,
                               GPtrArray *trace)
{
    g_autoptr(CauseRanking) ranking = ranking_new();
    Diagnosis diagnosis = {.ranking = ranking};
    g_autofree char *last_step = block_split_log(log, length, rules, trace, take_block, &diagnosis);
    GPtrArray *causes = ranking_finish(ranking);
    if (causes->len == 0) {
        LogBlock empty = {.step = last_step, .trace = trace};
        g_autoptr(Candidate) candidate = unknown_cause(&empty);
        complete(candidate);
        trace_set_outcome(candidate->match, "main cause: there is no other");
        g_ptr_array_add(causes, g_steal_pointer(&candidate->cause));
    }
    return causes;
}
