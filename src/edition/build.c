#include "edition/build.h"

#include "base/list.h"
#include "edition/size_limit.h"
#include "store/outbox.h"
#include "subscribe/links.h"

/* A builder that Buildbot has not confirmed as red for this long no longer makes an edition. */
#define RED_NEWS_LIMIT WEEK

typedef struct {
    const Recipient *recipient;
    gint64 cutoff;
    GHashTable *carried;
    int *too_late; /* the count of the reports that came too late to be listed */
} EditionFilter;

gint64 edition_floor(const Recipient *recipient)
{
    gint64 floor = G_MAXINT64;
    EACH (const Rule, rule, recipient->rules)
        floor = MIN(floor, rule->floor);
    return floor;
}

static gboolean was_carried(const EditionFilter *wanted, const Report *report)
{
    return g_hash_table_contains(wanted->carried, GSIZE_TO_POINTER(report->serial));
}

static Choice match_rules(const Recipient *recipient, const Report *report, const Failure *failure)
{
    Choice choice = CHOICE_SKIP;
    EACH (const Rule, rule, recipient->rules)
        if (report->time >= rule->floor)
            choice = MAX(choice, digest_match(rule->filter, report, failure));
    return choice;
}

static Choice choose_new(const Report *report, const Failure *failure, gconstpointer data)
{
    const EditionFilter *wanted = data;
    const Recipient *recipient = wanted->recipient;
    gboolean too_late = report->time < recipient->last_cutoff - DELIVERED_LATE_LIMIT;
    if (was_carried(wanted, report) || (too_late && report->serial <= recipient->seen_report))
        return CHOICE_SKIP;
    Choice choice = match_rules(recipient, report, failure);
    *wanted->too_late += too_late && choice != CHOICE_SKIP;
    return too_late ? CHOICE_SKIP : choice;
}

static Choice choose_earlier(const Report *report, const Failure *failure, gconstpointer data)
{
    const EditionFilter *wanted = data;
    const Recipient *recipient = wanted->recipient;
    const Incident *incident = failure_incident(failure);
    gboolean is_outdated = incident->health.red && !incident->closed_by &&
                           incident->health.red_seen < wanted->cutoff - RED_NEWS_LIMIT;
    return incident_is_breakage(incident) && report->time < recipient->last_cutoff && !is_outdated
               ? match_rules(recipient, report, failure)
               : CHOICE_SKIP;
}

/* Breakages that are merely still open do not make an edition. */
static gboolean has_news(const Outline *outline)
{
    return outline->topics->len &&
           ((const Topic *)outline->topics->pdata[0])->section != SECTION_EARLIER;
}

/* A PR is watched from the edition that calls it likely until the one that tells of its end. */
static void record_delivered(const Context *context, const EditionPeriod *period,
                             const Recipient *recipient, const Digest *digest,
                             const Outline *outline)
{
    EACH (const Failure, failure, digest->failures)
        EACH (const Report, report, failure->reports)
            delivered_add_report(context->store, recipient->id, report);
    EACH (const Topic, topic, outline->topics) {
        const Pull *pull = topic->pull;
        if (!pull || pull->repository || topic->section >= SECTION_INHERITED)
            continue;
        if (outline_awaits_commit(outline, pull))
            delivered_watch(context->store, recipient->id, pull->number, period->cutoff);
        else
            delivered_unwatch(context->store, recipient->id, pull->number);
    }
}

/* The builders that a rule follows for their own sake; NULL if there are none. */
static GHashTable *own_builders_in(const Digest *digest, const Recipient *recipient)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Rule, rule, recipient->rules) {
        const Filter *filter = rule->filter;
        if (filter_has(filter, FILTER_AUTHOR) ||
            !(filter_has(filter, FILTER_BUILDER) || filter_has(filter, FILTER_WORKER)))
            continue;
        EACH (const Failure, failure, digest->failures)
            EACH (const Report, report, failure->reports)
                if (digest_match(filter, report, failure) != CHOICE_SKIP)
                    g_hash_table_add(names, report->builder);
    }
    return g_hash_table_size(names) ? g_steal_pointer(&names) : NULL;
}

static gboolean gets_everything(const Recipient *recipient)
{
    EACH (const Rule, rule, recipient->rules)
        if (filter_is_empty(rule->filter))
            return TRUE;
    return FALSE;
}

/* No filter can tell whose an unreadable mail is, so those who get everything hear of it. */
static GPtrArray *new_set_aside(const EditionPeriod *period, const Recipient *recipient)
{
    GPtrArray *mails = g_ptr_array_new();
    if (gets_everything(recipient))
        EACH (SetAside, mail, period->analysis->evidence->set_aside)
            if (mail->time >= edition_floor(recipient) &&
                (mail->serial > recipient->seen_set_aside || mail->time >= recipient->last_cutoff))
                g_ptr_array_add(mails, mail);
    return mails;
}

static char *angled(const char *first, const char *second)
{
    if (first && second)
        return g_strdup_printf("<%s>, <%s>", first, second);
    return first || second ? g_strdup_printf("<%s>", first ? first : second) : NULL;
}

/* A subscriber's is signed, because a bounce that names it can suspend the address. */
static char *message_id_of(const Context *context, const EditionPeriod *period,
                           const Recipient *recipient)
{
    g_autofree char *label = moment_format(period->cutoff, NULL, "digest.%Y%m%dT%H%MZ");
    g_autofree char *identity = g_strconcat(label, " ", recipient->address, " ",
                                            recipient->is_list ? "" : period->token_key, NULL);
    return compose_message_id(context->config, label, identity);
}

static gboolean queue_mail(const Context *context, const EditionPeriod *period,
                           const Recipient *recipient, View *view, GError **error)
{
    const Config *config = context->config;
    g_auto(Footer) footer =
        recipient->is_list ? (Footer){0} : links_footer(config, recipient, period->token_key);
    view->footer = recipient->is_list ? NULL : &footer;
    g_autofree char *domain = compose_domain(config);
    g_autofree char *list_id = g_strdup_printf("<botdigest.%s>", domain);
    g_autofree char *unsubscribe = angled(footer.unsubscribe_url, footer.unsubscribe_mail);
    g_autofree char *archive = angled(config->site.url, NULL);
    gboolean one_click =
        footer.unsubscribe_url && g_str_has_prefix(footer.unsubscribe_url, "https://");
    // clang-format off
    const char *headers[] = {
        "List-Id", list_id,
        "List-Post", "NO",
        "List-Archive", archive,
        "List-Unsubscribe", unsubscribe,
        "List-Unsubscribe-Post", one_click ? "List-Unsubscribe=One-Click" : NULL,
        NULL,
    };
    // clang-format on
    g_autofree char *message_id = message_id_of(context, period, recipient);
    Draft draft = {.to = recipient->is_list ? config->digest.to : recipient->address,
                   .reply_to = config->digest.reply_to,
                   .message_id = message_id,
                   .date = context->now,
                   .headers = headers};
    Preferences defaults = config_preferences(config);
    g_autofree char *mail = size_limit_compose(
        context, view, &draft, recipient_format(&recipient->preferences, &defaults),
        recipient->is_list ? config->digest.list_max_size : config->digest.max_size, error);
    view->footer = NULL;
    if (mail)
        outbox_add(context->store, recipient->id, recipient->address, message_id, mail,
                   context->now);
    return mail != NULL;
}

gboolean edition_build(const Context *context, const EditionPeriod *period,
                       const Recipient *recipient, GError **error)
{
    g_autoptr(GHashTable) carried = delivered_reports(context->store, recipient->id);
    if (!delivered_close_period(context->store, recipient, period->cutoff, &period->marks))
        return TRUE;
    int too_late = 0;
    EditionFilter wanted = {recipient, period->cutoff, carried, &too_late};
    const Analysis *analysis = period->analysis;
    Window window = {recipient->last_cutoff, period->cutoff, FALSE};
    g_autoptr(Digest) digest =
        digest_choose(analysis, analysis->failures, &window, choose_new, &wanted);
    g_autoptr(Digest) earlier =
        digest_choose(analysis, analysis->failures, &window, choose_earlier, &wanted);
    g_autoptr(GArray) watched = delivered_watched(context->store, recipient->id);
    g_autoptr(Outline) outline = outline_new(digest, earlier, watched);
    g_autoptr(GPtrArray) set_aside = new_set_aside(period, recipient);
    if (!has_news(outline) && !too_late && !set_aside->len)
        return TRUE;

    record_delivered(context, period, recipient, digest, outline);
    Preferences defaults = config_preferences(context->config);
    g_autoptr(GHashTable) own_builders = own_builders_in(digest, recipient);
    View view = {
        .digest = digest,
        .outline = outline,
        .config = context->config,
        .zone = recipient_schedule(&recipient->preferences, &defaults).zone,
        .by = recipient->is_list ? context->config->digest.by : BY_PR,
        .brief = context->config->digest.detail == DETAIL_BRIEF,
        .set_aside = set_aside,
        .filtered = !gets_everything(recipient),
        .warnings = period->warnings,
        .too_late = too_late,
        .own_builders = own_builders,
    };
    return queue_mail(context, period, recipient, &view, error);
}
