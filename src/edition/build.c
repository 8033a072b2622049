#include "edition/build.h"

#include "base/list.h"
#include "edition/size_limit.h"
#include "store/outbox.h"
#include "subscribe/links.h"

#define STILL_RED_LIMIT WEEK

typedef struct {
    const Recipient *recipient;
    gint64 cutoff;
    GHashTable *carried;
    int too_late;
} EditionFilter;

gint64 edition_floor(const Recipient *recipient)
{
    gint64 floor = G_MAXINT64;
    EACH (const Rule, rule, recipient->rules)
        floor = MIN(floor, rule->floor);
    return floor;
}

static gboolean was_carried(const EditionFilter *choice_state, const Report *report)
{
    return g_hash_table_contains(choice_state->carried, GSIZE_TO_POINTER(report->serial));
}

static Choice match_rules(const Recipient *recipient, const Report *report, const Failure *failure)
{
    Choice choice = CHOICE_SKIP;
    EACH (const Rule, rule, recipient->rules)
        if (report->time >= rule->floor &&
            filter_matches(rule->filter, report, failure->pull, failure->verdict))
            choice = MAX(choice, filter_has(rule->filter, FILTER_AUTHOR) ? CHOICE_TAKE_AS_OWN
                                                                         : CHOICE_TAKE);
    return choice;
}

static Choice choose_new(const Report *report, const Failure *failure, gpointer data)
{
    EditionFilter *choice_state = data;
    const Recipient *recipient = choice_state->recipient;
    gboolean too_late = report->time < recipient->last_cutoff - DELIVERED_LATE_LIMIT;
    if (was_carried(choice_state, report) || (too_late && report->serial <= recipient->seen_report))
        return CHOICE_SKIP;
    Choice choice = match_rules(recipient, report, failure);
    choice_state->too_late += too_late && choice != CHOICE_SKIP;
    return too_late ? CHOICE_SKIP : choice;
}

static Choice choose_still_red(const Report *report, const Failure *failure, gpointer data)
{
    const EditionFilter *choice_state = data;
    if (!was_carried(choice_state, report) || failure->verdict >= VERDICT_RECURRING ||
        failure_first_report(failure)->time < choice_state->cutoff - STILL_RED_LIMIT ||
        match_rules(choice_state->recipient, report, failure) == CHOICE_SKIP)
        return CHOICE_SKIP;
    EACH (const Report, other, failure->reports)
        if (other->recovery.state == RECOVERY_RED && was_carried(choice_state, other))
            return CHOICE_TAKE;
    return CHOICE_SKIP;
}

static gboolean shows_resolution(const Digest *digest, const Pull *pull)
{
    EACH (const Failure, failure, digest->failures)
        if (failure->pull == pull && failure->verdict < VERDICT_RECURRING)
            return TRUE;
    return FALSE;
}

/* Ends the watch on each PR that has been resolved. Returns those that no other entry tells of. */
static GPtrArray *take_resolved_pulls(const Context *context, const EditionPeriod *period,
                                      const Recipient *recipient, const Digest *digest,
                                      const Digest *still_red)
{
    GPtrArray *resolved = g_ptr_array_new();
    g_autoptr(GArray) watched = delivered_watched(context->store, recipient->id);
    for (guint i = 0; i < watched->len; i++) {
        Pull *pull = evidence_pull(period->analysis->evidence, g_array_index(watched, int, i));
        if (!pull || pull->resolution == RESOLUTION_UNRESOLVED)
            continue;
        delivered_unwatch(context->store, recipient->id, pull->number);
        if (!shows_resolution(digest, pull) && !shows_resolution(still_red, pull))
            g_ptr_array_add(resolved, pull);
    }
    return resolved;
}

static void record_delivered(const Context *context, const EditionPeriod *period,
                             const Recipient *recipient, const Digest *digest)
{
    EACH (const Failure, failure, digest->failures) {
        EACH (const Report, report, failure->reports)
            delivered_add_report(context->store, recipient->id, report);
        if (failure->pull->number && failure->verdict == VERDICT_LIKELY &&
            failure->pull->resolution == RESOLUTION_UNRESOLVED)
            delivered_watch(context->store, recipient->id, failure->pull->number, period->cutoff);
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
                if (filter_matches(filter, report, failure->pull, failure->verdict))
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
    EditionFilter choice_state = {recipient, period->cutoff, carried, 0};
    Window window = {recipient->last_cutoff, period->cutoff, FALSE};
    g_autoptr(Digest) digest = digest_choose(period->analysis, &window, choose_new, &choice_state);
    g_autoptr(Digest) still_red =
        digest_choose(period->analysis, &window, choose_still_red, &choice_state);
    g_autoptr(GPtrArray) resolved =
        take_resolved_pulls(context, period, recipient, digest, still_red);
    g_autoptr(GPtrArray) set_aside = new_set_aside(period, recipient);
    if (!digest->reports && !still_red->reports && !resolved->len && !choice_state.too_late &&
        !set_aside->len)
        return TRUE;

    record_delivered(context, period, recipient, digest);
    Preferences defaults = config_preferences(context->config);
    g_autoptr(GHashTable) own_builders = own_builders_in(digest, recipient);
    View view = {
        .digest = digest,
        .config = context->config,
        .zone = recipient_schedule(&recipient->preferences, &defaults).zone,
        .by = recipient->is_list ? context->config->digest.by : BY_PR,
        .set_aside = set_aside,
        .still_red = still_red,
        .resolved = resolved,
        .warnings = period->warnings,
        .too_late = choice_state.too_late,
        .own_builders = own_builders,
    };
    return queue_mail(context, period, recipient, &view, error);
}
