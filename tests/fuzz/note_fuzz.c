/* A line that may be a note. */
#include "fuzz.h"
#include "model/note.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *line = g_strndup(size ? (const char *)data : "", size);
    Statement statement, again;
    if (!note_parse(line, &statement))
        return 0;
    NoteAction action = statement.action;
    g_assert_true((statement.value > 0) ==
                  (action == NOTE_CAUSED_BY || action == NOTE_FIXED_BY || action == NOTE_ISSUE));
    g_autofree char *plain =
        statement.value ? g_strdup_printf("%s %d", note_action_names[action], statement.value)
                        : g_strdup(note_action_names[action]);
    g_assert_true(note_parse(plain, &again) && again.action == action &&
                  again.value == statement.value);
    return 0;
}
