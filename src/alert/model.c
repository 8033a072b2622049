#include "alert/model.h"

#include "alert/role.h"
#include "base/list.h"
#include "base/text.h"
#include "cause/excerpt.h"
#include "model/site_path.h"
#include "store/builders.h"
#include "store/commits.h"
#include "subscribe/subscriptions.h"
#include "view/builder_status.h"
#include "view/card.h"
#include "view/links.h"
#include "view/log.h"
#include "view/revert_card.h"

#define SUBJECT_CHARS 110
#define HOST_CHARS 120
#define NAMED 3

AlertWriter alert_model_writer(const Context *context, const News *news, const Recipient *reader)
{
    GTimeZone *zone = subscriptions_preferences(context, reader).zone;
    return (AlertWriter){
        context, news, reader, zone, {moment_on_day(context->now, zone, 0, 0), context->now, TRUE}};
}

static CardContext context_of(const AlertWriter *writer)
{
    const Selection *selection = writer->news->selection;
    return (CardContext){writer->context->config,
                         selection,
                         {writer->zone, &writer->today, selection->as_of, TRUE},
                         .names = 0};
}

/* Takes `news`. */
static void put_subject(cJSON *model, const AlertWriter *writer, char *news)
{
    g_autofree char *whole = news;
    g_autofree char *headline = text_truncate(whole, SUBJECT_CHARS);
    const char *prefix = writer->context->config->digest.subject_prefix;
    json_take_text(model, "subject", g_strconcat(prefix, *prefix ? " " : "", headline, NULL));
}

/* What it takes to understand one failed build, and to repeat it. */
static void put_build(cJSON *model, const AlertWriter *writer, const Report *report,
                      const Incident *incident)
{
    Store *store = writer->context->store;
    const Cause *cause = report_cause(report, incident->lead->cause->id);
    cause = cause ? cause : report_main_cause(report);
    const BuilderState *builder = selection_builder(writer->news->selection, report->builder);
    const char *cmake = builder && incident_is_breakage(incident) ? builder->cmake : NULL;
    g_autofree char *log = log_showing(store, report->serial, cause);
    g_autoptr(GPtrArray) excerpt = excerpt_lines(log, cause);
    g_autofree char *written = report->worker ? builders_host_of(store, report->worker) : NULL;
    g_autofree char *host = text_one_line(written);
    cJSON *build = json_put_object(model, "build");
    json_put_text(build, "builder", report->builder);
    json_take_text(build, "host", host && *host ? text_truncate(host, HOST_CHARS) : NULL);
    json_put_text(build, "url", report->log_url ? report->log_url : report->url);
    json_put_strings(build, "excerpt", excerpt);
    json_put_flag(build, "has_excerpt", excerpt->len > 0);
    json_put_text(build, "cmake", cmake);
    json_put_text(build, "reproduce", cause->reproduce);
    json_put_flag(build, "can_repeat",
                  incident_is_breakage(incident) && (cmake || cause->reproduce));
}

static void put_still_open(cJSON *model, const CardContext *context, const GPtrArray *incidents,
                           guint first)
{
    guint count = incidents->len - MIN(first, incidents->len);
    cJSON *open = json_put_array(model, "still_open");
    for (guint i = 0; i < MIN(count, NAMED); i++) {
        cJSON *card = card_new(context, incidents->pdata[first + i]);
        json_put_flag(card, "is_first", i == 0);
        cJSON_AddItemToArray(open, card);
    }
    json_put_number(model, "more_open", count - MIN(count, NAMED));
}

static char *label_of(const Truth *truth)
{
    return truth->topic ? phrase_pull_name(truth->topic) : NULL;
}

static char *describe_reopening(const AlertWriter *writer, const Incident *incident,
                                const AlertRecord *told, const char *what)
{
    g_autoptr(Commit) fix =
        told->closing ? commits_get(writer->context->store, told->closing) : NULL;
    if (!fix)
        return g_strdup_printf("The failure in %s is not over after all.", what);
    g_autofree char *name = phrase_commit(incident->lead->pull, fix);
    g_autofree char *number = pull_name_of(NULL, pull_number_of_commit(incident->lead->pull, fix));
    const Pull *pull = selection_pull(writer->news->selection, number);
    /* The revert of a direct push is not recorded. */
    const char *fate = pull->outcome.reverts->len ? "was reverted"
                       : *number || finding_find(incident->lead->findings, FINDING_OUTLASTED)
                           ? "did not fix it"
                           : "was reverted, or did not fix it";
    return g_strdup_printf("The failure in %s is open again: %s %s.", what, name, fate);
}

/* How an open breakage differs from what the reader was told. */
static char *describe_change(const AlertWriter *writer, const Truth *truth, const AlertRecord *told)
{
    const Incident *lead = truth_lead(truth), *known = news_incident_of(writer->news, told);
    g_autofree char *what = phrase_what_broke(lead->lead->cause), *label = label_of(truth);
    if (known != lead) {
        g_autofree char *before = known ? phrase_what_broke(known->lead->cause) : NULL;
        return known && incident_is_over(known)
                   ? g_strdup_printf("The failure in %s is over, but there is one in %s.", before,
                                     what)
                   : g_strdup_printf("There is another failure, in %s.", what);
    }
    if (told->word == WORD_OVER || told->word == WORD_ENDED)
        return describe_reopening(writer, lead, told, what);
    if (truth->word == WORD_LIKELY)
        return g_strdup_printf("The failure in %s now points to %s.", what,
                               label ? label : "one of the blamed commits");
    if (told->word != WORD_LIKELY)
        return g_strdup_printf("The failure in %s may be a real breakage after all.", what);
    g_autofree char *accused = told->topic ? phrase_pull_name(told->topic) : g_strdup("anything");
    return g_strdup_printf(
        "The cause of the failure in %s is no longer clear. Check before you revert %s.", what,
        accused);
}

static char *describe_breakage(const Truth *truth, const Report *shown)
{
    const Cause *cause = truth_lead(truth)->lead->cause;
    g_autofree char *what = phrase_what_broke(cause), *label = label_of(truth);
    gboolean is_likely = truth->word == WORD_LIKELY;
    if (!label || (truth->role == ROLE_OWNER && !is_likely))
        return g_strdup_printf("%s fails in %s: %s", shown->builder, what, cause->summary);
    return g_strdup_printf("%s %s %s%s%s: %s", label, is_likely ? "broke" : "may have broken", what,
                           truth->role == ROLE_OWNER ? " on " : "",
                           truth->role == ROLE_OWNER ? shown->builder : "", cause->summary);
}

static cJSON *model_of_breakage(const AlertWriter *writer, const Truth *truth,
                                const AlertRecord *told)
{
    const Incident *lead = truth_lead(truth);
    CardContext context = context_of(writer);
    g_autoptr(GHashTable) own = context.own_builders =
        role_own_builders(writer->reader, lead, lead->reports);
    /* If a breakage has come back, its last build shows why. */
    const Report *shown = own ? report_first_on(lead->reports, own)
                          : told && (told->word == WORD_ENDED || told->word == WORD_OVER)
                              ? lead->reports->pdata[lead->reports->len - 1]
                              : lead->lead->reports->pdata[0];
    cJSON *model = cJSON_CreateObject(), *card = card_new(&context, lead);
    card_set_form(card, FORM_SHORT);
    json_put_flag(card, "in_alert", TRUE);
    if (truth->role != ROLE_AUTHOR || truth->word != WORD_LIKELY || !truth->change ||
        truth->change->outcome.resolution == RESOLUTION_REVERTED)
        json_set_text(card, "commit", NULL);
    json_put(model, "breakage", card);
    json_put_text(model, "incident_url", json_text(card, "history_url"));
    json_put_flag(model, "can_reply", writer->context->config->subscriptions.address != NULL);
    json_put_flag(model, "is_suspect", truth->role == ROLE_AUTHOR);
    put_build(model, writer, shown, lead);
    put_still_open(model, &context, truth->incidents, 1);
    put_subject(model, writer, describe_breakage(truth, shown));
    g_autofree char *label = label_of(truth);
    if (told)
        json_take_text(model, "news", describe_change(writer, truth, told));
    else if (truth->word == WORD_MAYBE && truth->role >= ROLE_COLLEAGUE)
        json_take_text(
            model, "news",
            g_strdup_printf("A second build has confirmed this failure, and %s may have caused it.",
                            label));
    return model;
}

static cJSON *model_of_reverts(const AlertWriter *writer, const Truth *truth,
                               const GPtrArray *together)
{
    CardContext context = context_of(writer);
    cJSON *model = cJSON_CreateObject(), *cards = json_put_array(model, "pulls");
    g_autoptr(GPtrArray) pulls = g_ptr_array_new();
    EACH (const Truth, other, together) {
        cJSON_AddItemToArray(cards, revert_card(context.config, &context.clock, other->revert));
        g_ptr_array_add(pulls, (gpointer)other->revert->pull);
    }
    const Revert *revert = truth->revert;
    json_put(model, "by",
             revert_card_commit(context.config, &context.clock, revert->pull, revert->commit));
    g_autofree char *names = phrase_pulls(pulls, NAMED);
    g_autofree char *news = g_strconcat(names, pulls->len == 1 ? " was" : " were",
                                        revert->is_partial ? " partly" : "", " reverted", NULL);
    json_put_text(model, "news", news);
    put_still_open(model, &context,
                   alerts_is_open(truth->word) ? truth->incidents : truth->doubtful, 0);
    put_subject(model, writer,
                g_strjoin(": ", news, pulls->len == 1 ? revert->pull->title : NULL, NULL));
    return model;
}

static char *describe_clearing(const Truth *truth, const char *what)
{
    const Incident *incident = truth_lead(truth);
    if (!incident_is_breakage(incident))
        return g_strdup_printf("The failure in %s now looks like %s.", what,
                               incident->verdict == VERDICT_MACHINE ? "machine trouble"
                                                                    : "a flake");
    g_autofree char *culprit = incident->culprit ? phrase_pull(incident->culprit) : NULL;
    g_autofree char *label = label_of(truth);
    return culprit && g_strcmp0(culprit, label) != 0
               ? g_strdup_printf("The failure in %s now points to %s instead.", what, culprit)
               : g_strdup_printf("The failure in %s no longer points to %s.", what,
                                 label ? label : "your commit");
}

static cJSON *model_of_end(const AlertWriter *writer, const Truth *truth, const AlertRecord *told)
{
    const Incident *lead = truth_lead(truth);
    CardContext context = context_of(writer);
    cJSON *model = card_new(&context, lead);
    g_autofree char *what = phrase_what_broke(lead->lead->cause), *label = label_of(truth);
    const char *standing = json_text(model, "standing");
    if (truth->word == WORD_CLEARED)
        json_take_text(model, "news", describe_clearing(truth, what));
    else if (truth->word == WORD_OVER && label)
        json_take_text(model, "news", g_strdup_printf("%s broke %s; %s.", label, what, standing));
    else
        json_take_text(model, "news",
                       g_strdup_printf("The failure in %s is over: %s.", what, standing));
    json_put_text(model, "incident_url", json_text(model, "history_url"));
    json_put_flag(model, "moved",
                  truth->word == WORD_CLEARED || (truth->word == WORD_ENDED && !lead->closed_by));
    gboolean was_told_to_revert = told->word == WORD_LIKELY && truth->role == ROLE_AUTHOR &&
                                  (truth->word == WORD_CLEARED || !lead->closed_by);
    json_put_text(model, "spared", was_told_to_revert ? label : NULL);
    if (truth->word != WORD_CLEARED)
        json_put(model, "by", cJSON_Duplicate(cJSON_GetObjectItem(model, "closed_by"), TRUE));
    put_still_open(model, &context, truth->doubtful, 0);
    return model;
}

/* Whether a revert is all that the mail has to tell. */
static gboolean is_about_revert(const AlertWriter *writer, const Truth *truth,
                                const AlertRecord *told)
{
    const Incident *lead = truth_lead(truth);
    if (!truth->revert)
        return FALSE;
    if (alerts_is_open(truth->word))
        return told && told->word == truth->word && news_incident_of(writer->news, told) == lead;
    return !told || !alerts_is_open(told->word) || !lead || !lead->closed_by ||
           !g_str_equal(lead->closed_by->sha, truth->revert->commit->sha);
}

AlertContent alert_model_truth(const AlertWriter *writer, const Truth *truth,
                               const AlertRecord *told, const GPtrArray *together)
{
    if (is_about_revert(writer, truth, told))
        return (AlertContent){"alert-revert", model_of_reverts(writer, truth, together)};
    return alerts_is_open(truth->word)
               ? (AlertContent){"alert", model_of_breakage(writer, truth, told)}
               : (AlertContent){"alert-follow-up", model_of_end(writer, truth, told)};
}

AlertContent alert_model_machine(const AlertWriter *writer, const Incident *incident,
                                 const Report *shown, GHashTable *own)
{
    CardContext context = context_of(writer);
    context.own_builders = own;
    cJSON *model = cJSON_CreateObject(), *card = card_new(&context, incident);
    json_set_text(card, "build_url", shown->url);
    json_put(model, "machine", card);
    json_put_text(model, "incident_url", json_text(card, "history_url"));
    put_build(model, writer, shown, incident);
    put_subject(model, writer,
                g_strdup_printf("Machine trouble on %s: %s", json_text(card, "worker"),
                                incident->lead->cause->summary));
    return (AlertContent){"alert", model};
}

AlertContent alert_model_builder(const AlertWriter *writer, const BuilderState *builder,
                                 const GPtrArray *workers)
{
    const Context *context = writer->context;
    StatusContext status = {context->config, context->store, context_of(writer).clock,
                            writer->news->selection->polled, context->now};
    cJSON *model = cJSON_CreateObject();
    builder_status_put(model, &status, builder);
    g_autofree char *news = g_strconcat(builder->name,
                                        builder->doubt == DOUBT_UNPLACED ? " builds no known commit"
                                                                         : " has stopped building",
                                        NULL);
    json_put_text(model, "news", news);
    json_take_text(model, "worker", workers->len ? phrase_some(workers, NAMED) : NULL);
    json_take_text(model, "history_url",
                   links_site_url(context->config, site_path_builder(builder->name)));
    put_subject(model, writer, g_steal_pointer(&news));
    return (AlertContent){"alert-builder", model};
}
