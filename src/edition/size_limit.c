#include "edition/size_limit.h"

#include "base/error.h"
#include "view/digest_model.h"

#include <string.h>

#define FEW_ROWS 8
#define FEW_FULL 3
#define FEW_NAMES 40
#define SMALLEST_ENTRY_BYTES 60

typedef struct {
    const Envelope *envelope;
    const View *view;
    const MailContent *content;
    gsize budget;
    ComposedMail *best; /* the last mail that fitted; failing that, the last one made */
    Room best_room;
    gboolean model_is_best;
    gboolean found;
    GError *error;
} SizeSearch;

static gboolean fits(SizeSearch *search, const Room *room)
{
    view_fill(search->content->model, search->view, room);
    g_autoptr(ComposedMail) mail =
        envelope_compose(search->envelope, search->content, &search->error);
    if (!mail)
        return TRUE; /* ends the search */
    gboolean small_enough = strlen(mail->bytes) <= search->budget;
    search->model_is_best = small_enough || !search->found;
    if (search->model_is_best) {
        g_clear_pointer(&search->best, envelope_mail_free);
        search->best = g_steal_pointer(&mail);
        search->best_room = *room;
    }
    search->found = search->found || small_enough;
    return small_enough;
}

/* If `room` fits, raises `amount`, one of its members, as far towards `most` as still fits. */
static gboolean bisect_room(SizeSearch *search, Room *room, int *amount, int most)
{
    if (!fits(search, room))
        return FALSE;
    for (int good = *amount; good < most && !search->error;) {
        *amount = good + (most - good + 1) / 2;
        if (fits(search, room))
            good = *amount;
        else
            most = *amount - 1;
    }
    return TRUE;
}

static void find_largest_room(SizeSearch *search)
{
    const View *view = search->view;
    int failures = (int)view->digest->incidents->len;
    int most = (int)MIN(search->budget / SMALLEST_ENTRY_BYTES, G_MAXINT);
    int names = view->footer ? G_MAXINT : FEW_NAMES;
    int least_rows = view->own_builders ? FEW_ROWS : 0;

    /* `most` changes no mail that could fit; it only spares rendering one that cannot. */
    if (fits(search, &(Room){most, G_MAXINT, G_MAXINT, G_MAXINT}))
        return;
    Room room = {most, G_MAXINT, FEW_ROWS, names};
    if (bisect_room(search, &room, &room.rows, (int)view->digest->builders->len))
        return;
    room = (Room){most, FEW_FULL, FEW_ROWS, names};
    if (bisect_room(search, &room, &room.full, failures))
        return;
    room = (Room){1, FEW_FULL, least_rows, names};
    if (bisect_room(search, &room, &room.entries, most))
        return;
    room = (Room){1, 0, 0, 0};
    if (!bisect_room(search, &room, &room.names, view->digest->prs))
        fits(search, &(Room){0, 0, 0, 0});
}

ComposedMail *size_limit_fit(const Envelope *envelope, const View *view, const MailContent *content,
                             gsize budget, GError **error)
{
    SizeSearch search = {envelope, view, content, .budget = budget};
    find_largest_room(&search);
    g_autoptr(ComposedMail) mail = search.best;
    if (!error_propagate(error, search.error))
        return NULL;
    if (!search.model_is_best)
        view_fill(content->model, view, &search.best_room);
    if (!search.found)
        g_warning("the mail to %s is over its size limit even when empty; shorten the templates",
                  envelope->recipient->address);
    return g_steal_pointer(&mail);
}
