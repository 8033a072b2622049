#include "edition/size_limit.h"

#include "base/error.h"

#include <string.h>

#define FEW_ROWS 8
#define FEW_FULL 3
#define FEW_NAMES 40
#define SMALLEST_ENTRY_BYTES 60

typedef struct {
    const Context *context;
    const View *view;
    Draft draft;
    MailFormat format;
    gsize budget;
    cJSON *model;
    char *best; /* the last mail that fitted; failing that, the last one made */
    gboolean found;
    GError *error;
} SizeSearch;

static char *render(SizeSearch *search, MailFormat unwanted, const char *name)
{
    if (search->format == unwanted || search->error)
        return NULL;
    return templates_render(search->context->templates, name, search->model, &search->error);
}

static gboolean fits(SizeSearch *search, const Room *room)
{
    view_fill(search->model, search->view, room);
    g_autofree char *text = render(search, FORMAT_HTML, "digest.txt");
    g_autofree char *html = render(search, FORMAT_TEXT, "digest.html");
    if (search->error)
        return TRUE; /* ends the search */
    search->draft.text = text;
    search->draft.html = html;
    g_autofree char *mail = compose_mail(search->context->config, &search->draft);
    search->draft.text = search->draft.html = NULL;
    gboolean small_enough = strlen(mail) <= search->budget;
    if (small_enough || !search->found) {
        g_free(search->best);
        search->best = g_steal_pointer(&mail);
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

char *size_limit_compose(const Context *context, const View *view, const Draft *draft,
                         MailFormat format, gsize budget, GError **error)
{
    g_autoptr(cJSON) model = view_model(view);
    SizeSearch search = {.context = context,
                         .view = view,
                         .draft = *draft,
                         .format = format,
                         .budget = budget,
                         .model = model};
    search.draft.subject = view_subject(model);
    find_largest_room(&search);
    g_autofree char *mail = search.best;
    if (!error_propagate(error, search.error))
        return NULL;
    if (!search.found)
        g_warning("the mail to %s is over its size limit even when empty; shorten the templates",
                  draft->to);
    return g_steal_pointer(&mail);
}
