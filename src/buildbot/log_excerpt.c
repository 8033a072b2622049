/* A block is kept if it is a failed test or target, or if a rule matches in it. Of a long block,
 * only its markers and the text near its start, its match and its end are kept, and all that the
 * scorer read if that made the choice. */
#include "buildbot/log_excerpt.h"

#include "base/limits.h"
#include "cause/block_splitter.h"
#include "cause/marker.h"
#include "cause/score.h"

#include <string.h>

#define BUFFER_BYTES (2 * MIB)
#define SMALL_LOG_BYTES (64 * KIB) /* is kept whole */
#define OPEN_END_BYTES (256 * KIB) /* kept while more is to come: a failure may start there */
#define KEPT_END_BYTES (16 * KIB)
#define CONTEXT_BYTES (16 * KIB)
/* Each kind of text has its own room, so that noise cannot crowd out a failure. */
#define FAILURE_BYTES (512 * KIB)
#define DOUBTFUL_BYTES (128 * KIB)
#define STEP_MARKER_BYTES (64 * KIB)

struct LogExcerpt {
    char *heading;
    const GPtrArray *rules;
    GString *text;
    gboolean full;
};

typedef struct {
    guint32 offset;
    guint8 marker; /* a MarkerType */
    guint8 passed; /* it belongs to a unit test that passed */
    guint8 kept;
} ExcerptLine;

typedef struct {
    ExcerptLine *lines; /* numbered from 1, and followed by one for the end of the text */
    gsize count;
    gsize failure_room, doubtful_room;
    gboolean full;
} LineChoice;

static gsize line_bytes(const ExcerptLine *line)
{
    return line[1].offset - line->offset;
}

static void index_lines(LineChoice *choice, const GString *text)
{
    for (gsize i = 0; i < text->len; i++)
        choice->count += text->str[i] == '\n';
    choice->lines = g_new0(ExcerptLine, choice->count + 2);
    for (gsize i = 0, number = 1; i < text->len; i++)
        if (text->str[i] == '\n')
            choice->lines[++number].offset = i + 1;
}

/* Also keeps the markers of steps, which say whose a later block is and whether it is tolerated. */
static void read_markers(LineChoice *choice, const GString *text)
{
    gsize room = STEP_MARKER_BYTES, unit_start = 0;
    LineReader reader;
    line_reader_init(&reader, text->str, text->len);
    for (LogLine read; line_read(&reader, &read);) {
        g_auto(Marker) marker = marker_read(&read);
        ExcerptLine *line = &choice->lines[read.number];
        line->marker = marker.type;
        if ((marker.type == MARKER_STEP || marker.type == MARKER_SUBSTEP ||
             marker.type == MARKER_STEP_WARNINGS) &&
            line_bytes(line) <= room) {
            room -= line_bytes(line);
            line->kept = TRUE;
        }
        for (gsize i = unit_start; marker.type == MARKER_UNIT_PASS && i && i <= read.number; i++)
            choice->lines[i].passed = TRUE;
        if (marker.type)
            unit_start = marker.type == MARKER_UNIT_START ? read.number : 0;
    }
}

static gboolean is_near(const ExcerptLine *line, const ExcerptLine *other)
{
    return line < other ? other->offset - line[1].offset < CONTEXT_BYTES
                        : line->offset < other[1].offset + CONTEXT_BYTES;
}

static gboolean is_needed(const ExcerptLine *line, const ExcerptLine *first,
                          const ExcerptLine *match, const ExcerptLine *scored,
                          const ExcerptLine *last)
{
    return line == match ||
           (!line->passed && (line->marker || line >= scored || is_near(line, first) ||
                              is_near(line, match) || is_near(line, last)));
}

static gboolean keep_block(const LogBlock *block, Candidate *found, gpointer data)
{
    LineChoice *choice = data;
    g_autoptr(Candidate) candidate = found;
    gboolean has_failed = block_has_failed(block);
    if (!candidate && !has_failed)
        return TRUE;
    ExcerptLine *first = &choice->lines[MAX(block->first_line, 1)];
    const ExcerptLine *last = &choice->lines[block->last_line];
    gsize matched = candidate ? candidate->line : 0;
    const ExcerptLine *match = matched ? &choice->lines[matched] : first;
    /* The choice depends on which line is the first of its class, so the losers must stay too. */
    gboolean is_scored = candidate && candidate->scored;
    const ExcerptLine *scored =
        is_scored ? &choice->lines[block_line(block, score_start(block))->number] : last;
    gsize bytes = 0;
    for (const ExcerptLine *line = first; line <= last; line++)
        if (!line->kept && is_needed(line, first, match, scored, last))
            bytes += line_bytes(line);

    gboolean is_failure = has_failed || is_scored || candidate->rank >= RANK_RESULT;
    gsize *room = is_failure ? &choice->failure_room : &choice->doubtful_room;
    if (bytes > *room) {
        choice->full |= is_failure;
        return TRUE;
    }
    *room -= bytes;
    for (ExcerptLine *line = first; line <= last; line++)
        line->kept |= is_needed(line, first, match, scored, last);
    return TRUE;
}

static void shorten(LogExcerpt *excerpt, gsize end_bytes)
{
    GString *text = excerpt->text;
    LineChoice choice = {.failure_room = FAILURE_BYTES, .doubtful_room = DOUBTFUL_BYTES};
    index_lines(&choice, text);
    read_markers(&choice, text);
    g_free(block_split_log(text->str, text->len, excerpt->rules, NULL, keep_block, &choice));

    gsize length = 0;
    for (const ExcerptLine *line = choice.lines + 1; line <= choice.lines + choice.count; line++) {
        if (line->kept || (!line->passed && text->len - line->offset <= end_bytes)) {
            memmove(text->str + length, text->str + line->offset, line_bytes(line));
            length += line_bytes(line);
        }
    }
    g_string_truncate(text, length);
    excerpt->full = choice.full;
    g_free(choice.lines);
}

LogExcerpt *log_excerpt_new(const char *heading, const GPtrArray *rules)
{
    LogExcerpt *excerpt = g_new(LogExcerpt, 1);
    *excerpt = (LogExcerpt){g_strdup(heading), rules, g_string_new(NULL), FALSE};
    log_excerpt_add(excerpt, heading, strlen(heading));
    return excerpt;
}

void log_excerpt_free(LogExcerpt *excerpt)
{
    g_free(excerpt->heading);
    g_string_free(excerpt->text, TRUE);
    g_free(excerpt);
}

void log_excerpt_add(LogExcerpt *excerpt, const char *line, gsize length)
{
    g_string_append_len(excerpt->text, line, (gssize)MIN(length, LIMIT_LINE_BYTES));
    g_string_append_c(excerpt->text, '\n');
    if (excerpt->text->len >= BUFFER_BYTES)
        shorten(excerpt, OPEN_END_BYTES);
}

gboolean log_excerpt_is_full(const LogExcerpt *excerpt)
{
    return excerpt->full;
}

void log_excerpt_skip(LogExcerpt *excerpt)
{
    /* A heading ends whatever test or target was open, so none is blamed for what follows. */
    log_excerpt_add(excerpt, excerpt->heading, strlen(excerpt->heading));
}

GBytes *log_excerpt_finish(LogExcerpt *excerpt)
{
    if (excerpt->text->len > SMALL_LOG_BYTES)
        shorten(excerpt, KEPT_END_BYTES);
    return g_bytes_new(excerpt->text->str, excerpt->text->len);
}
