#include "job/fit.h"

#include "base/error.h"

#include <string.h>

#define FEW_ROWS 8
#define FEW_FULL 3
#define FEW_NAMES 40
#define SMALLEST_ENTRY_BYTES 60

typedef struct {
    const Job *job;
    const View *view;
    Draft draft;
    MailFormat format;
    gsize budget;
    cJSON *model;
    char *best; /* the last mail that fitted; failing that, the last one made */
    gboolean found;
    GError *error;
} Fitting;

static char *render(Fitting *fitting, MailFormat unwanted, const char *name)
{
    if (fitting->format == unwanted || fitting->error)
        return NULL;
    return templates_render(fitting->job->templates, name, fitting->model, &fitting->error);
}

static gboolean fits(Fitting *fitting, const Detail *detail)
{
    view_set_detail(fitting->model, fitting->view, detail);
    g_autofree char *text = render(fitting, FORMAT_HTML, "digest.txt");
    g_autofree char *html = render(fitting, FORMAT_TEXT, "digest.html");
    if (fitting->error)
        return TRUE; /* ends the search */
    fitting->draft.text = text;
    fitting->draft.html = html;
    g_autofree char *mail = compose_mail(fitting->job->config, &fitting->draft);
    fitting->draft.text = fitting->draft.html = NULL;
    gboolean small_enough = strlen(mail) <= fitting->budget;
    if (small_enough || !fitting->found) {
        g_free(fitting->best);
        fitting->best = g_steal_pointer(&mail);
    }
    fitting->found = fitting->found || small_enough;
    return small_enough;
}

/* If `detail` fits, raises `knob`, one of its members, as far towards `most` as still fits. */
static gboolean turn_up(Fitting *fitting, Detail *detail, int *knob, int most)
{
    if (!fits(fitting, detail))
        return FALSE;
    for (int good = *knob; good < most && !fitting->error;) {
        *knob = good + (most - good + 1) / 2;
        if (fits(fitting, detail))
            good = *knob;
        else
            most = *knob - 1;
    }
    return TRUE;
}

static void search(Fitting *fitting)
{
    const View *view = fitting->view;
    int failures = (int)view->digest->failures->len;
    int room = (int)MIN(fitting->budget / SMALLEST_ENTRY_BYTES, G_MAXINT);
    int names = view->footer ? G_MAXINT : FEW_NAMES;
    int least_rows = view->own_builders ? FEW_ROWS : 0;

    /* `room` changes no mail that could fit; it only spares rendering one that cannot. */
    if (fits(fitting, &(Detail){room, G_MAXINT, G_MAXINT, G_MAXINT}))
        return;
    Detail detail = {room, G_MAXINT, FEW_ROWS, names};
    if (turn_up(fitting, &detail, &detail.rows, (int)view->digest->builders->len))
        return;
    detail = (Detail){room, FEW_FULL, FEW_ROWS, names};
    if (turn_up(fitting, &detail, &detail.full, failures))
        return;
    detail = (Detail){1, FEW_FULL, least_rows, names};
    if (turn_up(fitting, &detail, &detail.entries, room))
        return;
    detail = (Detail){1, 0, 0, 0};
    if (!turn_up(fitting, &detail, &detail.names, view->digest->prs))
        fits(fitting, &(Detail){0, 0, 0, 0});
}

char *fit_mail(const Job *job, const View *view, const Draft *draft, MailFormat format,
               gsize budget, GError **error)
{
    g_autoptr(cJSON) model = view_model(view);
    Fitting fitting = {.job = job,
                       .view = view,
                       .draft = *draft,
                       .format = format,
                       .budget = budget,
                       .model = model};
    fitting.draft.subject = view_subject(model);
    search(&fitting);
    g_autofree char *mail = fitting.best;
    if (!error_pass_on(error, fitting.error))
        return NULL;
    if (!fitting.found)
        g_warning("the mail to %s is over its size limit even when empty; shorten the templates",
                  draft->to);
    return g_steal_pointer(&mail);
}
