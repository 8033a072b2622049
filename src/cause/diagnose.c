#include "cause/diagnose.h"

#include "base/limits.h"
#include "base/text.h"
#include "cause/lineup.h"
#include "cause/path.h"
#include "cause/signature.h"
#include "cause/split.h"
#include "cause/suite.h"

#include <string.h>

/* When this many tests or targets have failed, the rest of the log adds nothing. */
#define MAX_FAILURES 1000

typedef struct {
    Lineup *lineup;
    guint failures;
} Diagnosis;

static Clue *admit_ignorance(const char *target)
{
    Clue *clue = clue_new(KIND_UNKNOWN, RANK_NONE);
    if (target)
        clue_say(clue, "the log does not show why %s failed", path_name(target));
    else
        clue_say(clue, "the log does not show why");
    return clue;
}

static void name_test(Cause *cause, const Block *block)
{
    if (!cause->test)
        cause->test = g_strdup(block->unit_test);
    if (!cause->test && block->lit_test)
        cause->test = suite_unit_case(block->lit_test);
    if (!cause->test)
        cause->test = g_strdup(block->lit_test);
    /* The excerpt may begin below the test's name. */
    if (!cause->test && cause->kind == KIND_TEST && cause->file)
        cause->test = suite_name_test(cause->file);
    if (!cause->test_file && cause->test && strstr(cause->test, " :: "))
        cause->test_file = suite_test_file(cause->test);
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

/* Fills in what comes from the block and not from the rule. */
static void complete(Clue *clue, const Block *block)
{
    Cause *cause = clue->cause;
    name_test(cause, block);
    cause->step = g_strdup(block->step);
    if (cause->kind != KIND_INFRA)
        cause->reproduce = suite_reproduce(block);
    if (cause->kind == KIND_UNKNOWN && (!cause->test || suite_is_shard(cause->test)))
        cause->scope = SCOPE_BUILD;
    signature_assign(clue, block);
    tidy_summary(cause);
    /* Patterns match bytes, so what they capture may end inside a character. */
    char **captured[] = {&cause->test, &cause->file, &cause->test_file, &cause->reproduce};
    for (gsize i = 0; i < G_N_ELEMENTS(captured); i++)
        if (*captured[i])
            text_replace(captured[i], g_utf8_make_valid(*captured[i], -1));
}

static gboolean take_block(const Block *block, Clue *found, gpointer data)
{
    Diagnosis *diagnosis = data;
    g_autoptr(Clue) clue = found;
    if ((!clue || block->listed_only) && lineup_explains(diagnosis->lineup, block->lit_test))
        return TRUE;
    if (!clue)
        clue = admit_ignorance(block->target);
    complete(clue, block);
    gboolean counts = block_has_failed(block) || clue->cause->test || clue->rank == RANK_CUSTOM;
    lineup_add(diagnosis->lineup, block, clue);
    diagnosis->failures += counts;
    return diagnosis->failures < MAX_FAILURES;
}

GPtrArray *diagnose_log(const char *log, gsize length, const GPtrArray *rules)
{
    g_autoptr(Lineup) lineup = lineup_new();
    Diagnosis diagnosis = {.lineup = lineup};
    g_autofree char *last_step = split_log(log, length, rules, take_block, &diagnosis);
    GPtrArray *causes = lineup_finish(lineup);
    if (causes->len == 0) {
        g_autoptr(Clue) clue = admit_ignorance(NULL);
        complete(clue, &(Block){.step = last_step});
        g_ptr_array_add(causes, g_steal_pointer(&clue->cause));
    }
    return causes;
}
