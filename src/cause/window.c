#include "cause/window.h"

#include "cause/death.h"
#include "cause/diff.h"
#include "cause/fallback.h"
#include "cause/lit.h"
#include "cause/suite.h"

#define WINDOW_LINES (5 * BLOCK_CONTEXT_LINES)

void window_init(Window *window)
{
    *window = (Window){.block.lines = g_ptr_array_new_with_free_func(g_free), .command = -1};
}

void window_clear(Window *window)
{
    block_clear(&window->block);
    g_clear_pointer(&window->best, clue_free);
}

static void examine(Window *window, int end)
{
    for (; window->examined < end; window->examined++)
        rule_try_builtin(&window->block, window->examined, &window->budget, &window->best);
}

static void slide(Window *window)
{
    examine(window, WINDOW_LINES - BLOCK_CONTEXT_LINES);
    int dropped = window->examined - BLOCK_CONTEXT_LINES;
    g_ptr_array_remove_range(window->block.lines, 0, dropped);
    window->examined -= dropped;
    window->section = MAX(window->section - dropped, 0);
    if (window->command >= 0)
        window->command = MAX(window->command - dropped, 0);
}

void window_append(Window *window, const Line *line)
{
    GPtrArray *lines = window->block.lines;
    /* Older compilers, FileCheck and Python quote source text with only a caret to show it. */
    if (lines->len > 0 && !line->after_blank && line->role == LINE_QUOTED &&
        line_is_caret(line->text))
        ((Line *)lines->pdata[lines->len - 1])->role = LINE_QUOTED;
    if (lines->len == WINDOW_LINES)
        slide(window);
    block_append(&window->block, line);
}

void window_start_command(Window *window)
{
    int length = block_length(&window->block);
    for (int i = window->command; i >= 0 && i < length; i++)
        ((Line *)window->block.lines->pdata[i])->harmless = TRUE;
    window->command = length;
}

void window_drop_section(Window *window)
{
    if (window->examined > window->section && window->best && window->best->rank != RANK_CUSTOM)
        g_clear_pointer(&window->best, clue_free);
    g_ptr_array_set_size(window->block.lines, window->section);
    window->examined = MIN(window->examined, window->section);
    window->command = -1;
}

static gboolean may_expect_death(const Block *block)
{
    return !block->lit_test || !suite_tests_compiler(block->lit_test) ||
           block_find(block, 0, block_length(block), WORDS("--crash")) >= 0;
}

/* After "2>&1 | FileCheck", a dying program's last words are in FileCheck's dump of its input. */
static void examine_input(Window *window, gboolean has_died)
{
    for (int i = 0; i < block_length(&window->block); i++) {
        Line *line = window->block.lines->pdata[i];
        if (line->role != LINE_INPUT)
            continue;
        line->role = LINE_OUTPUT;
        g_autoptr(Clue) clue = NULL;
        rule_try_builtin(&window->block, i, &window->budget, &clue);
        /* Tests of diagnostics provoke LLVM ERROR, which need not end in a signal. */
        if (clue && clue->rank == RANK_DEATH &&
            (has_died || !line_has_any(line->text, WORDS("LLVM ERROR", "error in backend"))))
            clue_keep_better(&window->best, g_steal_pointer(&clue));
    }
}

Clue *window_conclude(Window *window)
{
    const Block *block = &window->block;
    if (block->lit_test)
        lit_excuse_errors(&window->block);
    examine(window, block_length(block));
    if (!window->best || window->best->rank < RANK_MISMATCH) {
        clue_keep_better(&window->best, block_has_failed(block) ? diff_find(block) : NULL);
        clue_keep_better(&window->best, fallback_guess(block));
        clue_keep_better(&window->best, death_of_target(block));
    }
    if (block->lit_test)
        lit_weigh_outcome(block, &window->best);
    Rank rank = window->best ? window->best->rank : RANK_NONE;
    if (rank == RANK_SIGNAL || (rank == RANK_MISMATCH && !may_expect_death(block)))
        examine_input(window, rank == RANK_SIGNAL);
    return g_steal_pointer(&window->best);
}

void window_reset(Window *window)
{
    g_ptr_array_set_size(window->block.lines, 0);
    window->examined = window->section = 0;
    window->command = -1;
}

void window_try_custom(Window *window, const GPtrArray *rules, const char *text)
{
    if (window->best && window->best->rank == RANK_CUSTOM)
        return;
    clue_keep_better(&window->best, rule_try_custom(rules, text));
}
