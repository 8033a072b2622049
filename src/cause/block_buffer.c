#include "cause/block_buffer.h"

#include "cause/rules/rules.h"
#include "cause/score.h"
#include "cause/signal.h"
#include "cause/test_name.h"

#define BUFFER_LINES (SCORE_LINES + 5 * BLOCK_CONTEXT_LINES)

void block_buffer_init(BlockBuffer *buffer)
{
    *buffer = (BlockBuffer){.block.lines = g_ptr_array_new_with_free_func(g_free), .command = -1};
}

void block_buffer_clear(BlockBuffer *buffer)
{
    block_clear(&buffer->block);
    g_clear_pointer(&buffer->best, candidate_free);
    g_clear_pointer(&buffer->trouble, candidate_free);
}

static void examine(BlockBuffer *buffer, int end)
{
    for (; buffer->examined < end; buffer->examined++)
        matcher_try_builtin(&buffer->block, buffer->examined, &buffer->uses, &buffer->best,
                            &buffer->trouble);
}

static void drop_oldest(BlockBuffer *buffer)
{
    examine(buffer, BUFFER_LINES - BLOCK_CONTEXT_LINES);
    int dropped = BUFFER_LINES - SCORE_LINES;
    g_ptr_array_remove_range(buffer->block.lines, 0, dropped);
    buffer->examined -= dropped;
    buffer->section = MAX(buffer->section - dropped, 0);
    if (buffer->command >= 0)
        buffer->command = MAX(buffer->command - dropped, 0);
}

/* The role of the last line, given that a caret follows it. */
static LineRole role_above_caret(const LogBlock *block)
{
    const char *note = block_text(block, block_length(block) - 2);
    return line_has_any(note, WORDS(": note: scanning from here", ": note: possible intended match",
                                    ": note: found here"))
               ? LINE_ECHO
               : LINE_QUOTED;
}

void block_buffer_append(BlockBuffer *buffer, const LogLine *line)
{
    GPtrArray *lines = buffer->block.lines;
    /* Older compilers, FileCheck and Python mark quoted source only by a caret below it. */
    if (lines->len > 0 && !line->after_blank && line->role == LINE_QUOTED &&
        line_is_caret(line->text))
        ((LogLine *)lines->pdata[lines->len - 1])->role = role_above_caret(&buffer->block);
    if (lines->len == BUFFER_LINES)
        drop_oldest(buffer);
    block_append(&buffer->block, line);
}

void block_buffer_start_command(BlockBuffer *buffer)
{
    int length = block_length(&buffer->block);
    for (int i = buffer->command; i >= 0 && i < length; i++)
        ((LogLine *)buffer->block.lines->pdata[i])->harmless = TRUE;
    buffer->command = length;
}

void block_buffer_drop_section(BlockBuffer *buffer)
{
    if (buffer->examined > buffer->section && buffer->best && buffer->best->rank != RANK_CUSTOM)
        g_clear_pointer(&buffer->best, candidate_free);
    g_ptr_array_set_size(buffer->block.lines, buffer->section);
    buffer->examined = MIN(buffer->examined, buffer->section);
    buffer->command = -1;
}

/* The tests of debuggers and run-time libraries run programs that crash on purpose. */
static gboolean may_crash_on_purpose(const LogBlock *block, const char *file)
{
    const LlvmSuite *suite = block->lit_test ? test_name_suite(block->lit_test) : NULL;
    if (!suite && file)
        suite = llvm_suite_of_file(file);
    return !suite || !suite->tests_compiler ||
           block_find(block, 0, block_length(block), WORDS("--crash")) >= 0;
}

/* After "2>&1 | FileCheck", a crash message appears only in what FileCheck shows of its input. */
static void examine_input(BlockBuffer *buffer, LineRole role, gboolean has_crashed)
{
    for (int i = 0; i < block_length(&buffer->block); i++) {
        LogLine *line = buffer->block.lines->pdata[i];
        if (line->role != role)
            continue;
        line->role = LINE_OUTPUT;
        g_autoptr(Candidate) candidate = NULL;
        matcher_try_builtin(&buffer->block, i, &buffer->uses, &candidate, &candidate);
        /* Tests of diagnostics provoke LLVM ERROR, which need not end in a signal. */
        if (candidate && candidate->rank == RANK_ABORT &&
            (has_crashed || !line_has_any(line->text, WORDS("LLVM ERROR", "error in backend"))))
            candidate_keep_better(&buffer->best, g_steal_pointer(&candidate));
    }
}

/* Whether a script or a configure run went on to something else between `best` and line `index`. */
static gboolean went_on(const Candidate *best, int index)
{
    for (const LogLine *line; (line = block_line(best->block, --index))->number > best->line;)
        if (line_is_trace(line) ||
            line_starts_with_any(line->text, WORDS("checking ", "Successfully ")))
            return TRUE;
    return FALSE;
}

/* Outside a test or a single command, the scorer's choice replaces a plain message. It replaces a
 * known tool's error only if the build went on from there to another error that a rule knows. */
static void apply_scorer(BlockBuffer *buffer)
{
    const LogBlock *block = &buffer->block;
    const Candidate *best = buffer->best;
    gboolean is_loose = best && !best->cause->test && !block_is_bounded(block);
    gboolean is_weak =
        !best || best->rank <= RANK_GUESS || (is_loose && best->rank == RANK_MESSAGE);
    /* Words like "failed" are common, so they count only where something has failed. */
    if ((!block_has_failed(block) && block->end == END_ORDINARY) ||
        !(is_weak || (is_loose && best->rank == RANK_ERROR && went_on(best, block_length(block)))))
        return;
    int index = score_choose(block);
    if (index >= 0 && best && best->line == block_line(block, index)->number) {
        buffer->best->scored = is_loose;
        return;
    }
    g_autoptr(Candidate) choice = NULL;
    matcher_try_builtin(block, index, &(RuleUses){0}, &choice, &choice);
    gboolean is_known = choice && choice->rank > RANK_GUESS;
    if (!is_weak && !(is_known && went_on(best, index)))
        return;
    if (!is_known)
        candidate_keep_better(
            &choice, index >= 0 ? message_read(block, index, RANK_GUESS)
                                : message_read(block, message_find_last(block), RANK_SYMPTOM));
    if (index >= 0)
        choice->scored = !block_is_bounded(block);
    if (index >= 0 && is_loose) {
        trace_set_outcome(best->match, "lost in its block to the scorer's choice");
        g_clear_pointer(&buffer->best, candidate_free);
    }
    candidate_keep_better(&buffer->best, g_steal_pointer(&choice));
}

Candidate *block_buffer_finish(BlockBuffer *buffer)
{
    const LogBlock *block = &buffer->block;
    if (block->lit_test)
        lit_mark_harmless_errors(&buffer->block);
    examine(buffer, block_length(block));
    g_autoptr(Candidate) trouble = g_steal_pointer(&buffer->trouble);
    if (!buffer->best || !buffer->best->cause->test)
        candidate_keep_better(&buffer->best, g_steal_pointer(&trouble));
    gboolean is_open = !buffer->best || buffer->best->rank < RANK_MISMATCH;
    if (is_open && block_has_failed(block))
        candidate_keep_better(&buffer->best, diff_find(block));
    apply_scorer(buffer);
    if (is_open) {
        candidate_keep_better(&buffer->best,
                              candidate_trace(signal_of_target(block), "exit code", NULL));
        candidate_keep_better(&buffer->best, unit_test_find_unfinished(block));
    }
    if (block->lit_test)
        lit_apply_outcome(block, &buffer->best);
    CandidateRank rank = buffer->best ? buffer->best->rank : RANK_NONE;
    if (rank == RANK_SIGNAL ||
        (rank == RANK_MISMATCH && !may_crash_on_purpose(block, buffer->best->cause->file))) {
        /* The dump comes first, because it also has the stack trace. */
        examine_input(buffer, LINE_INPUT, rank == RANK_SIGNAL);
        examine_input(buffer, LINE_ECHO, rank == RANK_SIGNAL);
    }
    return g_steal_pointer(&buffer->best);
}

void block_buffer_reset(BlockBuffer *buffer)
{
    g_ptr_array_set_size(buffer->block.lines, 0);
    buffer->examined = buffer->section = 0;
    buffer->command = -1;
}
