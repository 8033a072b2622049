#include "view/digest_model.h"

#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "model/site_path.h"
#include "view/builder_scope.h"
#include "view/caveats.h"
#include "view/good.h"
#include "view/headline.h"
#include "view/json_model.h"
#include "view/links.h"
#include "view/load.h"
#include "view/noise.h"
#include "view/phrase.h"
#include "view/revert_card.h"
#include "view/sections.h"

#define SET_ASIDE_NAMED 5
#define EARLIER_NAMED 5
#define PRESENT_REACH (2 * DAY) /* an older digest is not read for the state of the builders */
#define SUBJECT_NAMED_CHARS 100

/* An edition also carries late reports, and those since a new rule's floor. Returns how many there
 * are, and sets *earliest. */
static int count_from_before(const Digest *digest, gint64 *earliest)
{
    int count = 0;
    *earliest = digest->window.since;
    EACH (const Failure, failure, digest->failures) {
        *earliest = MIN(*earliest, failure_first_report(failure)->time);
        EACH (const Report, report, failure->reports)
            count += report->time < digest->window.since;
    }
    return count;
}

static char *describe_days(const View *view)
{
    if (view->only_open)
        return g_strdup("Open breakages");
    gint64 earliest = 0;
    count_from_before(view->digest, &earliest);
    Window covered = view->digest->window;
    /* Mail from just before the cut-off is often late, and is not worth a longer subject. */
    if (earliest < covered.since - HOUR)
        covered.since = earliest;
    return phrase_days(&covered, view->zone);
}

static const char *describe_no_report(const View *view)
{
    if (view->only_open)
        return caveats_cast_doubt(view) ? "No known breakage " : "No breakage ";
    g_autoptr(GPtrArray) states = builder_scope_list(view, SCOPE_ANY);
    EACH (const BuilderState, state, states)
        if (builder_scope_count(view, state).failed)
            return "No matching report, ";
    return "No failed builds reported, ";
}

static char *overview_of(const View *view)
{
    const Digest *digest = view->digest;
    g_autofree char *period = view->only_open ? moment_format(digest->selection->as_of, view->zone,
                                                              "open on %-d %b %Y at %H:%M %Z")
                                              : phrase_period(&digest->window, view->zone);
    g_autofree char *filter = !view->filtered ? NULL
                              : view->filter  ? filter_describe(view->filter)
                                              : g_strdup("your rules");
    g_autofree char *only = g_strconcat(filter ? ", only for " : "", filter, NULL);
    Unlisted unlisted = view->only_open ? (Unlisted){0} : builder_scope_unlisted(view, NULL);
    if (!digest->reports && !unlisted.all)
        return g_strconcat(describe_no_report(view), period, only, NULL);
    if (view->only_open && view->config->buildbot.watch) /* the builders are counted apart */
        return g_strconcat("Breakages ", period, only, NULL);
    g_autofree char *builds = phrase_count(digest->reports + unlisted.all, "failed build");
    g_autofree char *builders = phrase_count(digest->builders->len + unlisted.builders, "builder");
    gint64 earliest = 0;
    int before = count_from_before(digest, &earliest);
    g_autofree char *since = moment_format(earliest, view->zone, "%-d %b %H:%M");
    g_autofree char *back =
        before ? g_strdup_printf(", with %d from before that, back to %s", before, since) : NULL;
    g_autofree char *rest = builder_scope_describe(&unlisted);
    return g_strconcat(builds, " on ", builders, ", ", period, back ? back : "", only,
                       rest ? "; " : NULL, rest, NULL);
}

/* Takes `note`, which may be NULL. */
static void add_note(cJSON *notes, char *note)
{
    if (note)
        cJSON_AddItemToArray(notes, cJSON_CreateString(note));
    g_free(note);
}

static void add_set_aside_notes(cJSON *notes, const GPtrArray *mails)
{
    for (guint i = 0; i < MIN(mails->len, SET_ASIDE_NAMED); i++) {
        const SetAside *mail = mails->pdata[i];
        g_autofree char *subject = text_truncate(mail->subject, SUBJECT_NAMED_CHARS);
        add_note(notes,
                 g_strdup_printf("Could not be read as a report, and was set aside: \"%s\"; %s.",
                                 subject, mail->problem));
    }
    if (mails->len > SET_ASIDE_NAMED)
        add_note(notes,
                 g_strdup_printf("%u mails were set aside in all; \"botdigest status\" names them.",
                                 mails->len));
}

static void put_warnings_and_notes(cJSON *model, const View *view)
{
    cJSON *notes = caveats_put_messages(model, view);
    add_set_aside_notes(notes, view->set_aside);
    if (view->too_late)
        add_note(notes,
                 g_strdup_printf("%d report%s turned up more than a week late and %s not listed.",
                                 view->too_late, text_plural(view->too_late),
                                 view->too_late == 1 ? "is" : "are"));
    int duplicates = view->brief ? 0 : view->digest->duplicates;
    if (duplicates)
        add_note(notes, g_strdup_printf("%d duplicate mail%s dropped.", duplicates,
                                        text_plural(duplicates)));
    add_note(notes, builder_scope_silence(view));
}

/* The site's page of the day, if the digest covers exactly that day; or else its front page. */
static char *page_of(const View *view)
{
    const Window *window = &view->digest->window;
    GTimeZone *zone = view->config->digest.timezone;
    gboolean is_one_day = window->since == moment_on_day(window->since, zone, 0, 0) &&
                          window->until == moment_on_day(window->since, zone, 1, 0);
    return is_one_day && view->digest->reports ? site_path_day(window->since, zone)
                                               : g_strdup("index.html");
}

static void put_links(cJSON *model, const View *view)
{
    const Config *config = view->config;
    json_take_text(model, "period_url", links_site_url(config, page_of(view)));
    /* Subscribers share a model, so envelope_compose sets these four for each. */
    json_put_text(model, "why", NULL);
    json_put_text(model, "manage_url", NULL);
    json_put_text(model, "unsubscribe_url", NULL);
    json_put_text(model, "how_to_stop", NULL);
    json_put_text(model, "subscribe_url", view->is_personal ? NULL : config->subscriptions.url);
    const char *address = view->is_personal ? NULL : config->subscriptions.address;
    json_take_text(model, "subscribe_address", address ? address_as_typed(address, NULL) : NULL);
}

/* Where the builders stand now, for a reader who asks about no more than builders. */
static void put_standing(cJSON *model, const View *view)
{
    const Selection *selection = view->digest->selection;
    g_autoptr(GPtrArray) builders = builder_scope_list(view, SCOPE_WHOLE);
    if (view->is_personal || !builders->len ||
        window_end(&selection->window) < selection->now - PRESENT_REACH)
        return;
    StatusContext context = builder_status_context(view);
    context.clock.names_zone = TRUE;
    json_take_text(model, "red_builders", builder_status_count(&context, builders));
    json_put(model, "good", good_new(&context, builders));
}

cJSON *view_model(const View *view)
{
    cJSON *model = json_digest(view);
    g_autofree char *headline = headline_of(view);
    g_autofree char *days = describe_days(view);
    const char *prefix = view->config->digest.subject_prefix;
    json_take_text(model, "subject",
                   g_strconcat(prefix, *prefix ? " " : "", days, ": ", headline, NULL));
    json_put_text(model, "days", days);
    json_put_flag(model, "brief", view->brief);
    *headline = g_ascii_toupper(*headline);
    json_put_text(model, "headline", headline);
    json_take_text(model, "overview", overview_of(view));
    put_warnings_and_notes(model, view);
    revert_card_put_all(model, view);
    put_links(model, view);
    put_standing(model, view);
    return model;
}

static cJSON *link_to_topic(const Config *config, const Topic *topic)
{
    const Incident *lead = outline_lead(topic);
    const Pull *pull = topic->pull;
    /* In a list, the first of several PRs is enough to find the rest. */
    EACH (const Sighting, sighting, lead->sightings)
        if (!pull && sighting->pull->number)
            pull = sighting->pull;
    const Report *report = lead->reports->pdata[0];
    cJSON *link = cJSON_CreateObject();
    json_take_text(link, "label", pull ? phrase_pull(pull) : g_strdup(report->builder));
    char *page = links_site_url(config, site_path_incident(lead->id));
    json_take_text(link, "url",
                   page ? page : g_strdup(pull && pull->url ? pull->url : report->url));
    return link;
}

static void put_open_earlier(cJSON *model, const View *view, int names)
{
    cJSON *earlier = NULL, *links = NULL;
    int count = 0, named = 0;
    EACH (const Topic, topic, view->outline->topics) {
        if (topic->section != SECTION_EARLIER)
            continue;
        /* The list hears again only of those that are likely. */
        gboolean is_wanted = view->filtered || !view->brief || named < EARLIER_NAMED ||
                             outline_lead(topic)->verdict == VERDICT_LIKELY;
        if (count++ >= names || !is_wanted)
            continue;
        if (!earlier) {
            earlier = json_put_object(model, "open_earlier");
            links = json_put_array(earlier, "links");
        }
        cJSON *link = link_to_topic(view->config, topic);
        json_put_flag(link, "first", ++named == 1);
        cJSON_AddItemToArray(links, link);
    }
    if (earlier)
        json_put_number(earlier, "more", count - named);
}

void view_fill(cJSON *model, const View *view, const Room *room)
{
    static const char *const keys[] = {"sections", "left_out", "noise", "open_earlier"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(model, keys[i]);
    sections_put(model, view, room);
    put_open_earlier(model, view, room->names);
    g_autoptr(GPtrArray) lines = noise_lines(view, room->names);
    if (view->brief && lines->len)
        json_put_strings(json_put_object(model, "noise"), "lines", lines);
}

cJSON *view_load(const Context *context, const DigestRequest *request, GError **error)
{
    gboolean only_open = request->only_open;
    /* JSON lists only what has a report in the window. */
    LoadRequest reports = {request->window, .with_open = only_open || !request->as_json};
    if (only_open)
        reports.window.since = request->window.until;
    g_autoptr(Selection) loaded = load_reports(context, &reports, error);
    if (!loaded)
        return NULL;
    const Filter *filter = request->filter;
    g_autoptr(Digest) digest = digest_filter(loaded, only_open ? SPAN_OPEN : SPAN_WINDOW, filter);
    g_autoptr(Digest) earlier = only_open ? NULL : digest_filter(loaded, SPAN_EARLIER, filter);
    g_autoptr(Outline) outline = outline_new(digest, earlier, NULL);
    View view = {.digest = digest,
                 .outline = outline,
                 .config = context->config,
                 .zone = context->config->digest.timezone,
                 .by = request->by,
                 .brief = !request->full && context->config->digest.detail == DETAIL_BRIEF,
                 .set_aside = loaded->set_aside,
                 .filtered = filter && !filter_is_empty(filter),
                 .filter = filter,
                 .only_open = only_open,
                 .caveats = request->caveats};
    if (request->as_json)
        return json_digest(&view);
    cJSON *model = view_model(&view);
    view_fill(model, &view, &ROOM_FOR_ALL);
    return model;
}
