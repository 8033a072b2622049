#include "view/digest_model.h"

#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "view/phrase.h"
#include "view/sections.h"

#define SET_ASIDE_NAMED 5
#define SUBJECT_NAMED_CHARS 100

typedef struct {
    int prs[URGENCY_MACHINE + 1]; /* by their most urgent failure */
    int other_failures;           /* likely or unclear, in builds with no PR */
    int noise;                    /* reports */
} News;

static News gather_news(const View *view)
{
    News news = {0};
    EACH (const DigestPull, entry, view->digest->pulls)
        if (entry->pull->number)
            news.prs[failure_urgency(entry->failures->pdata[0])]++;
    EACH (const Failure, failure, view->digest->failures) {
        Urgency urgency = failure_urgency(failure);
        news.noise += urgency >= URGENCY_RECURRING ? (int)failure->reports->len : 0;
        news.other_failures += !failure->pull->number && urgency < URGENCY_RECURRING;
    }
    news.prs[URGENCY_HANDLED] += view->resolved ? (int)view->resolved->len : 0;
    return news;
}

static void add_news(GPtrArray *parts, int count, const char *singular, const char *plural)
{
    if (count)
        g_ptr_array_add(parts, g_strdup_printf("%d %s%s%s", count, parts->len ? "" : "PR",
                                               parts->len   ? ""
                                               : count == 1 ? " "
                                                            : "s ",
                                               count == 1 ? singular : plural));
}

static char *headline_of(const View *view, const News *news)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    add_news(parts, news->prs[URGENCY_ATTENTION], "needs attention", "need attention");
    add_news(parts, view->still_red ? view->still_red->prs : 0, "still red", "still red");
    add_news(parts, news->prs[URGENCY_UNCLEAR], "unclear", "unclear");
    add_news(parts, news->prs[URGENCY_HANDLED], "already handled", "already handled");
    if (news->other_failures)
        g_ptr_array_add(parts, g_strdup_printf("%d failure%s with no PR", news->other_failures,
                                               text_plural(news->other_failures)));
    if (parts->len)
        return list_join(parts, ", ");
    if (news->noise)
        return g_strdup_printf("nothing needs attention, %d recurring or machine failure%s",
                               news->noise, text_plural(news->noise));
    if (view->too_late)
        return phrase_count(view->too_late, "late report");
    return view->set_aside->len ? phrase_count(view->set_aside->len, "unreadable report")
                                : g_strdup("no failures reported");
}

static char *overview_of(const View *view)
{
    const Digest *digest = view->digest;
    g_autofree char *period = phrase_period(&digest->window, view->zone);
    if (!digest->reports)
        return g_strconcat("No failed builds reported, ", period, NULL);
    g_autofree char *builds = phrase_count(digest->reports, "failed build");
    g_autofree char *builders = phrase_count(digest->builders->len, "builder");
    return g_strdup_printf("%s on %s, %s", builds, builders, period);
}

static void add_set_aside_notes(GPtrArray *notes, const GPtrArray *mails)
{
    for (guint i = 0; i < MIN(mails->len, SET_ASIDE_NAMED); i++) {
        const SetAside *mail = mails->pdata[i];
        g_autofree char *subject = text_truncate(mail->subject, SUBJECT_NAMED_CHARS);
        g_ptr_array_add(
            notes, g_strdup_printf("Could not be read as a report, and was set aside: \"%s\"; %s.",
                                   subject, mail->problem));
    }
    if (mails->len > SET_ASIDE_NAMED)
        g_ptr_array_add(
            notes,
            g_strdup_printf("%u mails were set aside in all; \"botdigest status\" names them.",
                            mails->len));
}

static GPtrArray *notes_of(const View *view)
{
    GPtrArray *notes = list_new(g_free);
    add_set_aside_notes(notes, view->set_aside);
    if (view->too_late)
        g_ptr_array_add(
            notes, g_strdup_printf("%d report%s turned up more than a week late and %s not listed.",
                                   view->too_late, text_plural(view->too_late),
                                   view->too_late == 1 ? "is" : "are"));
    int duplicates = view->digest->duplicates;
    g_autofree char *dropped = duplicates ? g_strdup_printf("%d duplicate mail%s dropped. ",
                                                            duplicates, text_plural(duplicates))
                                          : g_strdup("");
    g_ptr_array_add(notes,
                    g_strconcat(dropped,
                                "The list hears only of single-commit builds that turn a builder "
                                "red, so silence does not mean green.",
                                NULL));
    return notes;
}

static void put_links(cJSON *model, const View *view)
{
    const Config *config = view->config;
    const Footer *footer = view->footer ? view->footer : &(Footer){0};
    json_take_text(model, "site_url", view_site_url(config, g_strdup("index.html")));
    json_put_text(model, "why", footer->why);
    json_put_text(model, "manage_url", footer->manage_url);
    json_put_text(model, "unsubscribe_url", footer->unsubscribe_url);
    json_put_text(model, "how_to_stop", footer->how_to_stop);
    json_put_text(model, "subscribe_url", view->footer ? NULL : config->subscriptions.url);
    const char *address = view->footer ? NULL : config->subscriptions.address;
    json_take_text(model, "subscribe_address", address ? address_as_typed(address, NULL) : NULL);
}

cJSON *view_model(const View *view)
{
    cJSON *model = json_digest(view->digest, view->set_aside);
    News news = gather_news(view);
    g_autofree char *headline = headline_of(view, &news);
    g_autofree char *days = phrase_days(&view->digest->window, view->zone);
    const char *prefix = view->config->digest.subject_prefix;
    json_take_text(model, "subject",
                   g_strconcat(prefix, *prefix ? " " : "", days, ": ", headline, NULL));
    json_put_text(model, "days", days);
    *headline = g_ascii_toupper(*headline);
    json_put_text(model, "headline", headline);
    json_take_text(model, "overview", overview_of(view));
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    json_put_strings(model, "warnings", view->warnings ? view->warnings : none);
    g_autoptr(GPtrArray) notes = notes_of(view);
    json_put_strings(model, "notes", notes);
    put_links(model, view);
    return model;
}

void view_set_detail(cJSON *model, const View *view, const Detail *detail)
{
    cJSON_DeleteItemFromObjectCaseSensitive(model, "sections");
    cJSON_DeleteItemFromObjectCaseSensitive(model, "left_out");
    sections_put(model, view, detail);
}

const char *view_subject(const cJSON *model)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(model, "subject"));
}
