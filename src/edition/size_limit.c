#include "edition/size_limit.h"

#include "base/error.h"
#include "view/digest_model.h"

#include <string.h>

#define FEW_ROWS 8
#define FEW_FULL 3
#define FEW_NAMES 40
#define SMALLEST_ENTRY_BYTES 60

typedef struct {
    const Context *context;
    const Recipient *recipient;
    const View *view;
    const MailContent *content;
    gsize budget;
    ComposedMail *mail; /* the last one made */
    GError *error;
} SizeSearch;

/* A template that fails ends the search, so from then on everything counts as fitting. */
static gboolean fits(SizeSearch *search, const Room *room)
{
    if (search->error)
        return TRUE;
    view_fill(search->content->model, search->view, room);
    g_clear_pointer(&search->mail, envelope_mail_free);
    search->mail =
        envelope_compose(search->context, search->recipient, search->content, &search->error);
    return !search->mail || strlen(search->mail->bytes) <= search->budget;
}

/* If `room` fits, raises `amount`, one of its members, as far towards `most` as still fits. The
 * last mail is then made with that amount. */
static gboolean bisect_room(SizeSearch *search, Room *room, int *amount, int most)
{
    if (!fits(search, room))
        return FALSE;
    int good = *amount;
    while (good < most) {
        *amount = good + (most - good + 1) / 2;
        if (fits(search, room))
            good = *amount;
        else
            most = *amount - 1;
    }
    if (*amount == good)
        return TRUE;
    *amount = good;
    return fits(search, room);
}

static void find_largest_room(SizeSearch *search)
{
    const View *view = search->view;
    int failures = (int)view->digest->incidents->len;
    int most = (int)MIN(search->budget / SMALLEST_ENTRY_BYTES, G_MAXINT);
    int names = search->recipient->is_list ? FEW_NAMES : G_MAXINT;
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
    if (!bisect_room(search, &room, &room.names, view->digest->prs) &&
        !fits(search, &(Room){0, 0, 0, 0}))
        g_warning("the mail to %s is over its size limit even when empty; shorten the templates",
                  search->recipient->address);
}

gsize size_limit_of(const Config *config, const Recipient *recipient)
{
    return recipient->is_list ? config->digest.list_max_size : config->digest.max_size;
}

ComposedMail *size_limit_fit(const Context *context, const Recipient *recipient, const View *view,
                             const MailContent *content, GError **error)
{
    SizeSearch search = {context, recipient, view, content,
                         .budget = size_limit_of(context->config, recipient)};
    find_largest_room(&search);
    return error_propagate(error, search.error) ? search.mail : NULL;
}
