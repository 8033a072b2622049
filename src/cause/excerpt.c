#include "cause/excerpt.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "cause/line.h"
#include "cause/path.h"

#include <string.h>

#define OUTPUT_LINES 11
#define FURTHER_MESSAGES 2
#define SCRIPT_LINES 3
#define LINE_CHARS 300
#define COMMAND_CHARS 2000
#define PROBE_BYTES 100

typedef struct {
    char *text;
    LineRole role;
    gboolean is_picked;
} Line;

/* The output of one test or build command. */
typedef struct {
    const GPtrArray *lines; /* Line * */
    guint start, end;
    guint error; /* the first line that shows the cause */
    int room;
} LogSection;

static void line_free(Line *line)
{
    g_free(line->text);
    g_free(line);
}

static GPtrArray *read_lines(const char *log)
{
    static Pattern include = PATTERN("(?<= -[IL])(?=/)");
    GPtrArray *lines = list_new(line_free);
    g_autofree LineReader *reader = g_new(LineReader, 1);
    line_reader_init(reader, log, strlen(log));
    for (LogLine line; line_read(reader, &line);) {
        g_autofree char *spaced = pattern_replace(&include, line.text, " ");
        Line read = {path_shorten_all(spaced), line.role, FALSE};
        g_ptr_array_add(lines, g_memdup2(&read, sizeof read));
    }
    return lines;
}

static Line *line_at(const LogSection *section, guint index)
{
    return section->lines->pdata[index];
}

static gboolean shows_cause(const Line *line, const Cause *cause)
{
    EACH (const char, proof, cause->excerpt) {
        const char *words = line_unindented(proof);
        if (memmem(line->text, strlen(line->text), words, MIN(strlen(words), PROBE_BYTES)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_bound(const Line *line)
{
    return line_is_progress(line->text) ||
           line_starts_with_any(line->text, WORDS("********************", "FAILED: ", "Step ",
                                                  "ninja: build stopped", "PASS: "));
}

/* Tests often fail in the same words, so the search starts at this test's heading. */
static gboolean find_section(LogSection *section, const Cause *cause)
{
    guint count = section->lines->len, at = 0;
    g_autofree char *heading = g_strconcat("TEST '", cause->test, "' ", NULL);
    for (guint i = count; cause->test && i-- > 0;)
        at = strstr(line_at(section, i)->text, heading) ? i : at;
    while (at < count && !shows_cause(line_at(section, at), cause))
        at++;
    if (at == count)
        return FALSE;
    section->error = section->start = at;
    while (section->start && !is_bound(line_at(section, section->start)))
        section->start--;
    for (section->end = at + 1; section->end < count; section->end++)
        if (is_bound(line_at(section, section->end)))
            break;
    return TRUE;
}

static gboolean is_in_script(const Line *line)
{
    return line_after(line->text, ": 'RUN: ") != NULL;
}

/* lit names each RUN line as it starts it, in one of several forms, so the last one has failed. An
 * old lit also lists the whole script. Returns NULL if no RUN line was started. */
static Line *find_run_line(const LogSection *section)
{
    static Pattern run = PATTERN("RUN: at line (\\d+)");
    Line *found = NULL;
    g_autofree char *last = NULL;
    for (guint i = section->end; i-- > section->start;) {
        const Line *line = line_at(section, i);
        g_autofree char *number = pattern_capture(&run, line->text, 1);
        if (!number || (last ? !g_str_equal(number, last) : is_in_script(line)))
            continue;
        text_replace(&last, g_steal_pointer(&number));
        Line *command =
            line_at(section, i + (line_after(line->text, "# RUN: ") && i + 1 < section->end));
        if (!found || strlen(command->text) > strlen(found->text))
            found = command;
    }
    return found;
}

/* Returns Line *: the command that failed, or the first few of a script that does not tell which.
 */
static GPtrArray *find_commands(const LogSection *section)
{
    GPtrArray *commands = g_ptr_array_new();
    Line *found = find_run_line(section);
    if (!found && line_after(line_at(section, section->start)->text, "FAILED: ") &&
        section->start + 1 < section->error)
        found = line_at(section, section->start + 1);
    for (guint i = section->error; !found && i-- > section->start;)
        if (line_starts_with_any(line_at(section, i)->text,
                                 WORDS("+ ", "$ ", "# executed command: ", "GTEST_OUTPUT=")))
            found = line_at(section, i);
    if (found)
        g_ptr_array_add(commands, found);
    for (guint i = section->start; !found && i < section->error; i++)
        if (is_in_script(line_at(section, i)) && commands->len < SCRIPT_LINES)
            g_ptr_array_add(commands, line_at(section, i));
    return commands;
}

static void pick(LogSection *section, guint index)
{
    Line *line = line_at(section, index);
    if (section->room > 0 && !line->is_picked) {
        line->is_picked = TRUE;
        section->room--;
    }
}

/* Picks a message and the source that it quotes. Returns whether it quotes any. */
static gboolean pick_with_source(LogSection *section, guint index)
{
    pick(section, index);
    guint last = index;
    if (index + 2 < section->end && line_is_caret(line_at(section, index + 2)->text))
        last = index + 2;
    while (last + 1 < section->end && line_at(section, last + 1)->role == LINE_QUOTED)
        last++;
    for (guint i = index + 1; i <= last; i++)
        pick(section, i);
    return last > index;
}

/* Whether it only frames output, or is a frame that every stack trace has. */
static gboolean is_filler(const Line *line)
{
    return line->role == LINE_COMMAND || g_str_equal(line->text, "--") ||
           line_has_any(line->text, WORDS("PrintStackTrace", "SignalHandler", "PLEASE submit",
                                          "Stack dump:", "Command Output (", "libc.so",
                                          "pthread_kill", "__libc_start", " raise ", " abort "));
}

/* A crash may show only in a test's exit code, and then its stack stands above that. */
static guint find_start_of_test(const LogSection *section)
{
    for (guint i = section->error; i-- > section->start;)
        if (line_after(line_at(section, i)->text, "[ RUN      ] "))
            return i;
    return section->error;
}

static void pick_output(LogSection *section, const Cause *cause)
{
    gboolean quotes_source = FALSE;
    int further = 0;
    /* An indented message has its heading above it. */
    if (section->error > section->start + 1 && *line_at(section, section->error)->text == ' ' &&
        !is_filler(line_at(section, section->error - 1)))
        pick(section, section->error - 1);
    for (guint i = section->error; i < section->end; i++) {
        const Line *line = line_at(section, i);
        /* FileCheck's dump of its input repeats the error. */
        if (line_starts_with_any(line->text, WORDS("Input file: ", "Input was:")))
            break;
        if (line->is_picked || (line->role == LINE_QUOTED && i > section->error))
            continue;
        if (shows_cause(line, cause) ||
            (line_has_any(line->text, WORDS("note: possible intended match", ": error: ")) &&
             further++ < FURTHER_MESSAGES))
            quotes_source |= pick_with_source(section, i);
    }
    /* Any other message goes on: with values, a stack or the rest of its text. */
    for (guint i = find_start_of_test(section); !quotes_source && i < section->end; i++)
        if (!is_filler(line_at(section, i)))
            pick(section, i);
}

GPtrArray *excerpt_lines(const char *log, const Cause *cause)
{
    GPtrArray *picked = list_new(g_free);
    g_autoptr(GPtrArray) lines = read_lines(log ? log : "");
    LogSection section = {lines, .room = OUTPUT_LINES};
    if (!find_section(&section, cause)) {
        EACH (const char, line, cause->excerpt)
            g_ptr_array_add(picked, g_strdup(line));
        return picked;
    }
    pick_output(&section, cause);
    g_autoptr(GPtrArray) commands = find_commands(&section);
    EACH (Line, command, commands) {
        g_ptr_array_add(picked, text_truncate(command->text, COMMAND_CHARS));
        command->is_picked = FALSE;
    }
    for (guint i = section.start; i < section.end; i++)
        if (line_at(&section, i)->is_picked)
            g_ptr_array_add(picked, text_truncate(line_at(&section, i)->text, LINE_CHARS));
    return picked;
}
