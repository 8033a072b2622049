#include "model/note.h"

#include "base/list.h"
#include "base/pattern.h"

#include <string.h>

#define LINE_BYTES_MAX 80

const char *const note_action_names[] = {"claim",    "not-mine", "caused-by", "flake",
                                         "fixed-by", "issue",    "undo",      NULL};

/* People copy the quotes from our mail, and end a sentence with a stop. */
#define WHOLE(words) PATTERN("(?i)^(?:/botdigest +)?[\"']?(?:" words ")[.!]*[\"']?[.!]*\\z")
#define NUMBERED ":? *(?:PR *)?#?([1-9]\\d{0,8})"

gboolean note_parse(const char *line, Statement *statement)
{
    static Pattern spellings[] = {
        [NOTE_CLAIM] = WHOLE("claim|(?:I'?m |I am )?(?:on[ -]it|looking(?: into it)?)"),
        [NOTE_NOT_MINE] = WHOLE("(?:it'?s |it is )?not[ _-]mine"),
        [NOTE_CAUSED_BY] = WHOLE("caused[ _-]by" NUMBERED),
        [NOTE_FLAKE] = WHOLE("(?:it'?s |it is )?(?:(?:a )?flake|flake?y)"),
        [NOTE_FIXED_BY] = WHOLE("fixed[ _-]by" NUMBERED),
        [NOTE_ISSUE] = WHOLE("issue" NUMBERED),
        [NOTE_UNDO] = WHOLE("undo"),
    };
    for (gsize i = 0; strlen(line) <= LINE_BYTES_MAX && i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Match) match = pattern_match(&spellings[i], line);
        if (match) {
            *statement = (Statement){(NoteAction)i, (int)pattern_number(match, 1)};
            return TRUE;
        }
    }
    return FALSE;
}

void note_free(Note *note)
{
    g_free(note->person);
    g_free(note->by);
    g_free(note->pull);
    g_free(note->cause);
    g_free(note);
}

int note_compare(gconstpointer a, gconstpointer b)
{
    const Note *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    return order ? order : COMPARE(first->id, second->id);
}
