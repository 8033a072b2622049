#include "cause/split.h"

#include "base/text.h"
#include "cause/mark.h"
#include "cause/window.h"

#include <string.h>

typedef enum {
    IN_OUTPUT,
    BEFORE_COMMAND, /* the next line is a command line */
    BEFORE_SCRIPT,  /* lit puts a test's commands between two lines of "--" */
    IN_SCRIPT,
    IN_INPUT_DUMP, /* FileCheck repeats its input between "<<<<<<" and ">>>>>>" */
    IN_LIST,       /* of tests that failed */
} Place;

typedef struct {
    Window window;
    Block *block;
    Place place;
    Outcome list_outcome;
    SplitHandler handler;
    gpointer data;
    gboolean stopped;
} Splitter;

/* Ends a unit test, or the block, but stays within the lit test or the target. */
static void end_part(Splitter *splitter)
{
    Block *block = splitter->block;
    Clue *clue = window_conclude(&splitter->window);
    if ((clue || block_has_failed(block)) && !splitter->handler(block, clue, splitter->data))
        splitter->stopped = TRUE;
    window_reset(&splitter->window);
    g_clear_pointer(&block->unit_test, g_free);
}

static void end_block(Splitter *splitter, BlockEnd end)
{
    Block *block = splitter->block;
    block->end = end;
    end_part(splitter);
    g_clear_pointer(&block->target, g_free);
    g_clear_pointer(&block->lit_test, g_free);
    g_clear_pointer(&block->program, g_free);
    g_clear_pointer(&block->exit_code, g_free);
    block->outcome = OUTCOME_FAILED;
    block->end = END_ORDINARY;
    block->listed_only = block->under_make = FALSE;
    splitter->place = IN_OUTPUT;
}

static void list_test(Splitter *splitter, const char *name, Outcome outcome)
{
    end_block(splitter, END_ORDINARY);
    splitter->block->lit_test = g_strdup(name);
    splitter->block->outcome = outcome;
    splitter->block->listed_only = TRUE;
}

static void start_unit_test(Splitter *splitter, const char *name, gsize length)
{
    Block *block = splitter->block;
    if (block->unit_test && strlen(block->unit_test) == length &&
        strncmp(block->unit_test, name, length) == 0)
        return;
    if (block->unit_test || !block_has_failed(block))
        end_part(splitter);
    block->unit_test = g_strndup(name, length);
    splitter->window.section = block_length(block);
}

/* The script of a unit test names the program and, unless it runs a whole shard, the test. */
static void read_script(Splitter *splitter, const char *text)
{
    const char *filter = strstr(text, " --gtest_filter=");
    if (filter) {
        const char *name = strchr(filter, '=') + 1;
        start_unit_test(splitter, name, strcspn(name, " "));
        text_replace(&splitter->block->program, g_strndup(text, filter - text));
    } else if (line_after(text, "GTEST_OUTPUT=") && strchr(text, ' ')) {
        text_replace(&splitter->block->program, g_strdup(strrchr(text, ' ') + 1));
    }
}

/* Follows the marks that begin or end a block. TRUE if nothing more is to be done with the line. */
static gboolean follow_outer_mark(Splitter *splitter, Mark *mark, const Line *line)
{
    Block *block = splitter->block;
    gboolean in_test_output = block->lit_test && !block->listed_only;
    switch (mark->type) {
    case MARK_STEP:
    case MARK_SUBSTEP:
        end_block(splitter, mark->type == MARK_STEP ? END_OF_TEXT : END_ORDINARY);
        text_replace(&block->step, g_steal_pointer(&mark->name));
        /* The state may be the only word of a timeout. */
        if (!strstr(line->text, "attempting to kill"))
            return TRUE;
        G_GNUC_FALLTHROUGH;
    case MARK_STEP_TIMEOUT:
        end_block(splitter, END_ORDINARY);
        window_append(&splitter->window, line);
        end_block(splitter, END_ORDINARY);
        return TRUE;
    case MARK_LIT_PASS:
        end_block(splitter, END_ORDINARY);
        return TRUE;
    case MARK_LIT_FAILURE:
        list_test(splitter, mark->name, mark->outcome);
        return TRUE;
    case MARK_LIT_BANNER:
        if (!block->listed_only || g_strcmp0(block->lit_test, mark->name) != 0)
            list_test(splitter, mark->name, OUTCOME_UNSTATED);
        block->listed_only = FALSE;
        return TRUE;
    case MARK_LIT_END:
        /* Clang draws the same line around its request for a bug report. */
        if (!g_str_has_suffix(block_text(block, block_length(block) - 1), "diagnostic msg:"))
            end_block(splitter, END_GAVE_UP);
        return TRUE;
    case MARK_LIT_LIST:
        end_block(splitter, END_ORDINARY);
        splitter->place = IN_LIST;
        splitter->list_outcome = mark->outcome;
        return TRUE;
    case MARK_FAILED_RECIPE:
        if (block_has_failed(block) || block->unit_test)
            return FALSE;
        /* With nothing above it, the line is about output that other jobs have interrupted. */
        if (block_length(block) > 0) {
            block->target = g_steal_pointer(&mark->name);
            block->under_make = TRUE;
            end_block(splitter, END_GAVE_UP);
        }
        return TRUE;
    case MARK_PROGRESS:
    case MARK_STEP_END:
    case MARK_FAILED_TARGET:
        /* A test may run a build of its own. */
        if (in_test_output)
            return TRUE;
        end_block(splitter, mark->type == MARK_STEP_END ? END_GAVE_UP : END_ORDINARY);
        block->target = g_steal_pointer(&mark->name);
        block->exit_code = g_steal_pointer(&mark->exit_code);
        splitter->place = block->target ? BEFORE_COMMAND : IN_OUTPUT;
        return TRUE;
    default:
        return FALSE;
    }
}

/* Follows the marks within a test's output, and gives the line its role. */
static void follow_inner_mark(Splitter *splitter, Mark *mark, Line *line)
{
    Window *window = &splitter->window;
    Block *block = splitter->block;
    switch (mark->type) {
    case MARK_LIT_SCRIPT:
        splitter->place = block->lit_test ? BEFORE_SCRIPT : IN_OUTPUT;
        break;
    case MARK_LIT_SECTION:
        window->section = block_length(block);
        break;
    case MARK_LIT_RUN:
        window_drop_section(window);
        if (line->text[0] == '#')
            splitter->place = BEFORE_COMMAND;
        break;
    case MARK_LIT_COMMAND:
        window_start_command(window);
        break;
    case MARK_LIT_COMMAND_FAILED:
        window->command = -1;
        return;
    case MARK_LIT_EXIT_CODE:
        text_replace(&block->exit_code, g_steal_pointer(&mark->name));
        break;
    case MARK_UNIT_START:
        start_unit_test(splitter, mark->name, strlen(mark->name));
        break;
    case MARK_UNIT_PASS:
        if (block->unit_test)
            window_drop_section(window);
        g_clear_pointer(&block->unit_test, g_free);
        break;
    case MARK_UNIT_FAILURE:
        /* Unless its start was cut off, a test that is not running is in the closing list. */
        if (!block->unit_test && strchr(mark->name, '.') &&
            block_find(block, block_length(block) - 1, -BLOCK_CONTEXT_LINES,
                       WORDS(": Failure", ": FAILURE")) >= 0)
            block->unit_test = g_steal_pointer(&mark->name);
        if (block->unit_test)
            end_part(splitter);
        break;
    default:
        /* Frameworks indent the values that they compare, and those may be any text. */
        if (block->unit_test && line->text[0] == ' ')
            line->role = LINE_QUOTED;
        return;
    }
    line->role = LINE_COMMAND;
}

static void keep_input(Splitter *splitter, const char *text)
{
    const char *input = line_after(text + strspn(text, G_CSET_DIGITS " "), ": ");
    if (input)
        window_append(&splitter->window, &(Line){.text = input, .role = LINE_INPUT});
}

static gboolean is_message(const char *text)
{
    gsize word = strcspn(text, " ");
    return (word > 1 && text[word - 1] == ':') ||
           line_has_any(text, WORDS(": error", ": fatal error"));
}

/* Reads a line whose meaning comes from those before it. FALSE if it is ordinary output. */
static gboolean follow_place(Splitter *splitter, Line *line)
{
    Place place = splitter->place;
    gboolean is_rule = strcmp(line->text, "--") == 0;
    splitter->place = IN_OUTPUT;
    if (place == IN_LIST && line_after(line->text, "  ") && strstr(line->text, " :: ")) {
        list_test(splitter, line_unindented(line->text), splitter->list_outcome);
        splitter->place = IN_LIST;
        return TRUE;
    }
    if (splitter->block->listed_only)
        end_block(splitter, END_ORDINARY);
    if (place == IN_INPUT_DUMP || strcmp(line->text, "<<<<<<") == 0) {
        /* lit may cut a long dump short of its end. */
        if (strcmp(line->text, ">>>>>>") != 0 && !is_rule && !line_after(line->text, "# `-"))
            splitter->place = IN_INPUT_DUMP;
        keep_input(splitter, line->text);
        return TRUE;
    }
    if (place == IN_SCRIPT || (place == BEFORE_SCRIPT && is_rule)) {
        if (place == BEFORE_SCRIPT || !is_rule)
            splitter->place = IN_SCRIPT;
        read_script(splitter, line->text);
        return TRUE;
    }
    /* A log that was cut down may lack ninja's command line. */
    if (is_rule ||
        (place == BEFORE_COMMAND && !(splitter->block->target && is_message(line->text))))
        line->role = LINE_COMMAND;
    return FALSE;
}

char *split_log(const char *log, gsize length, const GPtrArray *rules, SplitHandler handler,
                gpointer data)
{
    Splitter splitter = {.handler = handler, .data = data};
    Window *window = &splitter.window;
    window_init(window);
    splitter.block = &window->block;

    g_auto(LineReader) reader = {.at = log, .end = log + length};
    for (Line line; !splitter.stopped && line_read(&reader, &line);) {
        g_auto(Mark) mark = mark_read(&line);
        if (!follow_outer_mark(&splitter, &mark, &line) && !follow_place(&splitter, &line)) {
            follow_inner_mark(&splitter, &mark, &line);
            window_append(window, &line);
        }
        if (rules)
            window_try_custom(window, rules, line.text);
    }
    end_block(&splitter, END_OF_TEXT);
    char *step = g_steal_pointer(&splitter.block->step);
    window_clear(window);
    return step;
}
