#include "cause/block_splitter.h"

#include "base/text.h"
#include "cause/block_buffer.h"
#include "cause/marker.h"

#include <string.h>

typedef enum {
    IN_OUTPUT,
    BEFORE_COMMAND, /* the next line is a command line */
    BEFORE_SCRIPT,  /* lit puts a test's commands between two lines of "--" */
    IN_SCRIPT,
    IN_INPUT_DUMP, /* FileCheck repeats its input between "<<<<<<" and ">>>>>>" */
    IN_LIST,       /* lit's closing list of the tests that failed */
} SplitterState;

typedef struct {
    BlockBuffer buffer;
    LogBlock *block;
    SplitterState state;
    LitOutcome list_outcome;
    BlockHandler handler;
    gpointer data;
    gboolean stopped;
} BlockSplitter;

/* Ends a unit test, or the block, but stays within the lit test or the target. */
static void end_part(BlockSplitter *splitter)
{
    LogBlock *block = splitter->block;
    Candidate *candidate = block_buffer_finish(&splitter->buffer);
    if ((candidate || block_has_failed(block) || block->end == END_TOLERATED) &&
        !splitter->handler(block, candidate, splitter->data))
        splitter->stopped = TRUE;
    block_buffer_reset(&splitter->buffer);
    block->first_line = block->last_line;
    g_clear_pointer(&block->unit_test, g_free);
    block->unit_running = FALSE;
}

static void end_block(BlockSplitter *splitter, BlockEnd end)
{
    LogBlock *block = splitter->block;
    block->end = end;
    end_part(splitter);
    LogBlock next = {.lines = g_steal_pointer(&block->lines),
                     .trace = block->trace,
                     .first_line = block->last_line,
                     .last_line = block->last_line,
                     .step = g_steal_pointer(&block->step)};
    block_clear(block);
    *block = next;
    splitter->state = IN_OUTPUT;
}

static void list_test(BlockSplitter *splitter, const char *name, LitOutcome outcome)
{
    end_block(splitter, END_ORDINARY);
    splitter->block->lit_test = g_strdup(name);
    splitter->block->outcome = outcome;
    splitter->block->listed_only = TRUE;
}

static void start_unit_test(BlockSplitter *splitter, const char *name, gsize length)
{
    LogBlock *block = splitter->block;
    if (block->unit_test && strlen(block->unit_test) == length &&
        strncmp(block->unit_test, name, length) == 0)
        return;
    if (block->unit_test || !block_has_failed(block))
        end_part(splitter);
    block->unit_test = g_strndup(name, length);
    splitter->buffer.section = block_length(block);
}

/* The script of a unit test names the program and, unless it runs a whole shard, the test. */
static void read_script(BlockSplitter *splitter, const char *text)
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

/* Handles the markers that begin or end a block. Returns TRUE if the line is used up. */
static gboolean follow_outer_marker(BlockSplitter *splitter, Marker *marker, const LogLine *line)
{
    LogBlock *block = splitter->block;
    gboolean in_test_output = block->lit_test && !block->listed_only;
    switch (marker->type) {
    case MARKER_STEP:
    case MARKER_SUBSTEP:
        end_block(splitter, marker->type == MARKER_STEP ? END_OF_TEXT : END_ORDINARY);
        text_replace(&block->step, g_steal_pointer(&marker->name));
        /* The step's state may be the only mention of a timeout. */
        if (!strstr(line->text, "attempting to kill"))
            return TRUE;
        G_GNUC_FALLTHROUGH;
    case MARKER_STEP_TIMEOUT:
        end_block(splitter, END_ORDINARY);
        block_buffer_append(&splitter->buffer, line);
        end_block(splitter, END_ORDINARY);
        return TRUE;
    case MARKER_STEP_WARNINGS:
        end_block(splitter, END_TOLERATED);
        return TRUE;
    case MARKER_LIT_PASS:
        end_block(splitter, END_ORDINARY);
        return TRUE;
    case MARKER_LIT_FAILURE:
        list_test(splitter, marker->name, marker->outcome);
        return TRUE;
    case MARKER_LIT_BANNER:
        if (!block->listed_only || g_strcmp0(block->lit_test, marker->name) != 0)
            list_test(splitter, marker->name, OUTCOME_UNSTATED);
        block->listed_only = FALSE;
        return TRUE;
    case MARKER_LIT_END:
        /* Clang draws the same line around its request for a bug report. */
        if (!g_str_has_suffix(block_text(block, block_length(block) - 1), "diagnostic msg:"))
            end_block(splitter, END_STEP_FAILED);
        return TRUE;
    case MARKER_LIT_LIST:
        end_block(splitter, END_ORDINARY);
        splitter->state = IN_LIST;
        splitter->list_outcome = marker->outcome;
        return TRUE;
    case MARKER_FAILED_RECIPE:
        if (block_has_failed(block) || block->unit_test)
            return FALSE;
        /* If the block is empty, other jobs have separated this line from its output. */
        if (block_length(block) > 0) {
            block->target = g_steal_pointer(&marker->name);
            block->under_make = TRUE;
            end_block(splitter, END_STEP_FAILED);
        }
        return TRUE;
    case MARKER_PROGRESS:
    case MARKER_STEP_END:
    case MARKER_FAILED_TARGET:
        /* A test may run a build of its own. */
        if (in_test_output)
            return TRUE;
        end_block(splitter, marker->type == MARKER_PROGRESS ? END_ORDINARY : END_STEP_FAILED);
        block->target = g_steal_pointer(&marker->name);
        block->exit_code = g_steal_pointer(&marker->exit_code);
        splitter->state = block->target ? BEFORE_COMMAND : IN_OUTPUT;
        return TRUE;
    default:
        return FALSE;
    }
}

/* Handles the markers within a test's output, and sets the line's role. */
static void follow_inner_marker(BlockSplitter *splitter, Marker *marker, LogLine *line)
{
    BlockBuffer *buffer = &splitter->buffer;
    LogBlock *block = splitter->block;
    if (!block_has_failed(block) &&
        (line->framed || marker->type == MARKER_LIT_SECTION || marker->type == MARKER_LIT_RUN ||
         marker->type == MARKER_LIT_COMMAND_FAILED))
        block->unnamed_test = TRUE;
    switch (marker->type) {
    case MARKER_LIT_SCRIPT:
        splitter->state = block->lit_test ? BEFORE_SCRIPT : IN_OUTPUT;
        break;
    case MARKER_LIT_SECTION:
        buffer->section = block_length(block);
        break;
    case MARKER_LIT_RUN:
        block_buffer_drop_section(buffer);
        if (line->text[0] == '#')
            splitter->state = BEFORE_COMMAND;
        break;
    case MARKER_LIT_COMMAND:
        block_buffer_start_command(buffer);
        break;
    case MARKER_LIT_COMMAND_FAILED:
        buffer->command = -1;
        return;
    case MARKER_LIT_EXIT_CODE:
        text_replace(&block->exit_code, g_steal_pointer(&marker->name));
        break;
    case MARKER_UNIT_START:
        start_unit_test(splitter, marker->name, strlen(marker->name));
        block->unit_running = TRUE;
        break;
    case MARKER_UNIT_PASS:
        if (block->unit_test)
            block_buffer_drop_section(buffer);
        g_clear_pointer(&block->unit_test, g_free);
        block->unit_running = FALSE;
        break;
    case MARKER_UNIT_FAILURE:
        block->unit_running = FALSE;
        /* GoogleTest repeats this line in its summary. Here it names a test only if a failure is
         * above it, which means that the start of the test was cut off. */
        if (!block->unit_test && strchr(marker->name, '.') &&
            block_find(block, block_length(block) - 1, -BLOCK_CONTEXT_LINES,
                       WORDS(": Failure", ": FAILURE")) >= 0)
            block->unit_test = g_steal_pointer(&marker->name);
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

static void keep_input(BlockSplitter *splitter, const LogLine *line)
{
    const char *input = line_after(line->text + strspn(line->text, G_CSET_DIGITS " "), ": ");
    if (input)
        block_buffer_append(&splitter->buffer,
                            &(LogLine){.text = input, .number = line->number, .role = LINE_INPUT});
}

static gboolean is_message(const char *text)
{
    gsize word = strcspn(text, " ");
    return (word > 1 && text[word - 1] == ':') || line_after(text, "fatal error: ") ||
           line_has_any(text, WORDS(": error", ": fatal error"));
}

/* Handles a line whose meaning depends on the lines before it. Returns TRUE if it is used up. */
static gboolean follow_state(BlockSplitter *splitter, LogLine *line)
{
    SplitterState state = splitter->state;
    gboolean is_divider = strcmp(line->text, "--") == 0;
    splitter->state = IN_OUTPUT;
    if (state == IN_LIST && line_after(line->text, "  ") && strstr(line->text, " :: ")) {
        list_test(splitter, line_unindented(line->text), splitter->list_outcome);
        splitter->state = IN_LIST;
        return TRUE;
    }
    if (splitter->block->listed_only)
        end_block(splitter, END_ORDINARY);
    if (state == IN_INPUT_DUMP || strcmp(line->text, "<<<<<<") == 0) {
        /* lit may cut a long dump short of its end. */
        if (strcmp(line->text, ">>>>>>") != 0 && !is_divider && !line_after(line->text, "# `-"))
            splitter->state = IN_INPUT_DUMP;
        keep_input(splitter, line);
        return TRUE;
    }
    if (state == IN_SCRIPT || (state == BEFORE_SCRIPT && is_divider)) {
        if (state == BEFORE_SCRIPT || !is_divider)
            splitter->state = IN_SCRIPT;
        read_script(splitter, line->text);
        return TRUE;
    }
    /* A log that was cut down may lack ninja's command line. */
    if (is_divider ||
        (state == BEFORE_COMMAND && !(splitter->block->target && is_message(line->text))))
        line->role = LINE_COMMAND;
    return FALSE;
}

char *block_split_log(const char *log, gsize length, const GPtrArray *rules, GPtrArray *trace,
                      BlockHandler handler, gpointer data)
{
    BlockSplitter splitter = {.handler = handler, .data = data};
    BlockBuffer *buffer = &splitter.buffer;
    block_buffer_init(buffer);
    splitter.block = &buffer->block;
    splitter.block->trace = trace;

    LineReader reader;
    line_reader_init(&reader, log, length);
    for (LogLine line; !splitter.stopped && line_read(&reader, &line);) {
        splitter.block->last_line = line.number;
        g_auto(Marker) marker = marker_read(&line);
        if (!follow_outer_marker(&splitter, &marker, &line) && !follow_state(&splitter, &line)) {
            follow_inner_marker(&splitter, &marker, &line);
            block_buffer_append(buffer, &line);
        }
        /* The operator's rules see every line, whatever its role. */
        if (rules && !(buffer->best && buffer->best->rank == RANK_CUSTOM))
            candidate_keep_better(&buffer->best,
                                  matcher_try_custom(splitter.block, rules, &line, &buffer->uses));
    }
    end_block(&splitter, END_OF_TEXT);
    char *step = g_steal_pointer(&splitter.block->step);
    block_buffer_clear(buffer);
    return step;
}
