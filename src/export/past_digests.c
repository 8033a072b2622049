#include "export/past_digests.h"

#include "base/moment.h"
#include "deliver/compose.h"
#include "deliver/render.h"
#include "export/mboxrd.h"
#include "store/queries.h"
#include "view/digest_model.h"

#define STAND_IN_SENDER "botdigest <digest@botdigest.invalid>"

/* It differs from that of the mailed edition, whose content may differ too: a mail program that
 * holds both must not drop one. */
static char *message_id_of(const Config *config, const Window *day, const Filter *filter)
{
    g_autofree char *label = moment_format(day->until, NULL, "archive.%Y%m%dT%H%MZ");
    g_autofree char *options = filter ? filter_to_options(filter) : g_strdup("");
    g_autofree char *identity =
        g_strdup_printf("%s %" G_GINT64_FORMAT " %s", label, day->since, options);
    return compose_message_id(config, label, identity);
}

static gboolean write_day(const Context *context, const Window *day, const Filter *filter,
                          FILE *out, GError **error)
{
    const Config *config = context->config;
    g_autoptr(cJSON) model =
        view_load(context, &(DigestRequest){*day, filter, .by = config->digest.by}, error);
    if (!model || !cJSON_GetObjectItemCaseSensitive(model, "prs")->child)
        return model != NULL;
    g_auto(MailParts) parts = {0};
    if (!render_parts(context->templates, "digest", model, config->digest.format, &parts, error))
        return FALSE;
    g_autofree char *message_id = message_id_of(config, day, filter);
    Draft draft = {.to = config->digest.to ? config->digest.to : config->digest.from,
                   .subject = json_text(model, "subject"),
                   .text = parts.text,
                   .html = parts.html,
                   .message_id = message_id,
                   .date = day->until};
    g_autofree char *mail = compose_mail(config, &draft);
    mboxrd_write_composed(mail, day->until, out);
    return TRUE;
}

gboolean past_digests_write(const Context *context, const Window *window, const Filter *filter,
                            FILE *out, GError **error)
{
    /* An archive needs no config, but a mail needs a sender. */
    Config config = *context->config;
    config.digest.from = config.digest.from ? config.digest.from : (char *)STAND_IN_SENDER;
    Context with_sender = {&config, context->store, context->templates, context->now};
    Schedule schedule = {EVERY_DAY, config.digest.at, config.digest.timezone};

    for (gint64 since = window->since; !ferror(out);) {
        gint64 time = queries_next_time(context->store, since);
        if (!store_check(context->store, error))
            return FALSE;
        if (time >= window_end(window))
            break;
        since = schedule_next_cutoff(&schedule, time);
        Window day = {MAX(schedule_cutoff(&schedule, time), window->since),
                      MIN(since, window->until), window->ends_now && window->until < since};
        if (!write_day(&with_sender, &day, filter, out, error))
            return FALSE;
    }
    return TRUE;
}
