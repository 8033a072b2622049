#include "cause/candidate.h"

#include "base/list.h"
#include "base/text.h"
#include "cause/path.h"

#include <string.h>

/* Indexed by CandidateRank. */
static const char *const rank_names[] = {"none",   "symptom", "guess",   "mismatch", "message",
                                         "result", "error",   "section", "failure",  "signal",
                                         "abort",  "outcome", "machine", "disk",     "custom"};

Candidate *candidate_new(const LogBlock *block, CauseKind kind, CandidateRank rank)
{
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){.block = block, .cause = cause_new(kind), .rank = rank};
    return candidate;
}

void candidate_free(Candidate *candidate)
{
    g_clear_pointer(&candidate->cause, cause_free);
    g_free(candidate->key);
    g_free(candidate);
}

void candidate_set_summary(Candidate *candidate, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_replace(&candidate->cause->summary, path_shorten_all(g_strstrip(text)));
}

void candidate_append(Candidate *candidate, const char *separator, const char *text)
{
    candidate_set_summary(candidate, "%s%s%s", candidate->cause->summary, separator, text);
}

void candidate_set_location(Candidate *candidate, const char *path, gint64 line)
{
    g_autofree char *file = path_portable(line_unindented(path));
    /* "<stdin>" and "YAML" are no files. */
    gboolean is_file = *file && *file != '<' && strpbrk(path, "./\\");
    text_replace(&candidate->cause->file, is_file ? g_steal_pointer(&file) : NULL);
    text_replace(&candidate->cause->outside_path,
                 is_file ? path_outside(line_unindented(path)) : NULL);
    candidate->cause->line = is_file && line > 0 && line <= G_MAXINT ? (int)line : 0;
}

void candidate_quote_text(Candidate *candidate, const char *text)
{
    if (candidate->cause->excerpt->len >= CANDIDATE_EXCERPT_LINES || !*text || line_is_caret(text))
        return;
    g_autofree char *shortened = path_shorten_all(text);
    g_autofree char *cut = text_truncate(shortened, TRACE_LINE_CHARS);
    list_add_string_once(candidate->cause->excerpt, cut);
}

void candidate_quote(Candidate *candidate, int index)
{
    candidate_quote_text(candidate, block_text(candidate->block, index));
}

void candidate_quote_paragraph(Candidate *candidate, int from, int count)
{
    for (int i = from; i < from + count; i++) {
        const LogLine *line = block_line(candidate->block, i);
        if (line->role == LINE_COMMAND || (i > from && line->after_blank))
            break;
        candidate_quote(candidate, i);
    }
}

Candidate *candidate_trace(Candidate *candidate, const char *rule, const LogLine *line)
{
    if (!candidate)
        return NULL;
    candidate->line = line ? line->number : 0;
    if (candidate->block->trace)
        candidate->match =
            trace_add(candidate->block->trace, rule, candidate->line,
                      line ? line->text : candidate->cause->summary, rank_names[candidate->rank]);
    trace_set_outcome(candidate->match,
                      "ignored: the build survived it, or FileCheck was meant to read it");
    return candidate;
}

void candidate_keep_better(Candidate **best, Candidate *candidate)
{
    g_autoptr(Candidate) loser = candidate;
    if (candidate && (!*best || candidate->rank > (*best)->rank)) {
        loser = *best;
        *best = candidate;
    }
    if (loser && loser->rank == (*best)->rank)
        trace_set_outcome(loser->match, "lost in its block to an earlier match of the same rank");
    else if (loser)
        trace_set_outcome(loser->match, "lost in its block to the higher rank \"%s\"",
                          rank_names[(*best)->rank]);
}
