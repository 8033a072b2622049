/* The page behind the link for notes on one incident. */
#include "base/error.h"
#include "base/list.h"
#include "notes/author.h"
#include "notes/give.h"
#include "store/incidents.h"
#include "subscribe/web_page.h"
#include "view/card.h"

#include <stdlib.h>

static const char *incident_of(const WebPage *page)
{
    return web_request_field(page->query, "note") + TOKEN_LENGTH;
}

static gboolean read_statement(GHashTable *form, Statement *statement, GError **error)
{
    const char *action = web_request_field(form, "action");
    g_autofree char *value = g_strstrip(g_strdup(web_request_field(form, "value")));
    g_autofree char *line = g_strjoin(" ", action, value, NULL);
    if (note_parse(action, statement)) {
        if (statement->action == NOTE_UNDO)
            statement->value = (int)strtol(value, NULL, 10);
        return TRUE;
    }
    return note_parse(line, statement) ||
           error_set(error, ERROR_DATA,
                     "choose one of the answers; one that names a PR or an issue needs its number");
}

static gboolean post(WebPage *page, GError **error)
{
    NoteRequest request = {
        .time = page->context->now, .incident = incident_of(page), .reader = page->subscriber};
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) noted = read_statement(page->form, &request.statement, &fault)
                                     ? give_note(page->context, &request, &fault)
                                     : NULL;
    if (noted)
        web_page_set(page, "done", request.statement.action == NOTE_UNDO ? "undo" : "note");
    else if (give_is_refusal(fault))
        web_page_refuse(page, fault->message);
    else
        return error_propagate(error, g_steal_pointer(&fault));
    return TRUE;
}

static void put_choices(WebPage *page, const Incident *incident)
{
    g_auto(NoteAuthor) author =
        author_by_subscription(page->context->store, page->subscriber, NULL);
    g_autoptr(GPtrArray) suspects = incident_suspects(incident);
    gboolean is_suspect = FALSE;
    EACH (const Pull, change, suspects)
        is_suspect |= author_owns(&author, change);
    const Note *last = author_last_note(&author, incident, G_MAXINT64);
    const char *done = web_request_field(page->query, "done");
    json_put_text(page->model, "by", author.label);
    json_put_flag(page->model, "is_suspect", is_suspect);
    json_put_known_number(page->model, "last_note", last ? last->id : 0);
    json_put_text(page->model, "notice",
                  g_str_equal(done, "undo")           ? "Your note is taken back."
                  : g_str_equal(done, "note") && last ? "Thank you. Your note is below."
                                                      : NULL);
}

static void show(WebPage *page)
{
    const Context *context = page->context;
    g_autofree char *id = incidents_find(context->store, incident_of(page));
    g_autoptr(Selection) selection = selection_new(context->store, &WINDOW_ALL, context->now);
    const Incident *incident = selection_incident(selection, id);
    if (!incident) {
        page->status = page->status == HTTP_SEE_OTHER ? page->status : HTTP_NOT_FOUND;
        web_page_notice(page, "This incident is not known",
                        "Its reports are too old to be kept, or are being judged again just now.");
        return;
    }
    GTimeZone *zone = subscriptions_preferences(context, page->subscriber).zone;
    Window today = {moment_on_day(context->now, zone, 0, 0), context->now, TRUE};
    CardContext cards = {
        context->config, selection, {zone, &today, selection->as_of, TRUE}, .names = 0};
    json_put(page->model, "card", card_new(&cards, incident));
    put_choices(page, incident);
    web_page_show(page, "subscribe/note.html", "What do you know of this failure?");
}

const WebRoute note_route = {"note", TOKEN_NOTE, post, show};
