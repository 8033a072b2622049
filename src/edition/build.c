#include "edition/build.h"

#include "base/list.h"
#include "base/progress.h"
#include "edition/size_limit.h"
#include "store/outbox.h"
#include "view/digest_model.h"

#include <string.h>

/* Sizes are in reports, and an edition counts as this many more. */
#define EDITION_SIZE 25
#define BATCH_SIZE 5000  /* for one transaction, which the CGI has to wait for */
#define CACHE_SIZE 20000 /* bounds the memory that kept models take */

typedef struct {
    const Recipient *recipient;
    Contents *contents;
    ComposedMail *mail; /* NULL if there is nothing to say */
} Edition;

typedef struct {
    const Context *context;
    const EditionPeriod *period;
    GPtrArray *batch; /* Edition *: rendered, and not yet stored */
    int batch_size;
    GHashTable *models; /* a key from key_of, to the model of an edition that fitted its size */
    int cache_size;
    int laid_out;
} EditionBuilder;

static void edition_free(Edition *edition)
{
    contents_free(edition->contents);
    g_clear_pointer(&edition->mail, envelope_mail_free);
    g_free(edition);
}

static int size_of(const Contents *contents)
{
    return EDITION_SIZE + contents->digest->reports + (int)contents->too_late->len;
}

static View view_of(const EditionBuilder *builder, const Contents *contents,
                    const Envelope *envelope)
{
    const Config *config = builder->context->config;
    const Recipient *recipient = envelope->recipient;
    Preferences defaults = config_preferences(config);
    return (View){
        .digest = contents->digest,
        .outline = contents->outline,
        .config = config,
        .zone = recipient_schedule(&recipient->preferences, &defaults).zone,
        .by = recipient->is_list ? config->digest.by : BY_PR,
        .brief = config->digest.detail == DETAIL_BRIEF,
        .set_aside = contents->set_aside,
        .filtered = contents->filtered,
        .caveats = builder->period->caveats,
        .too_late = (int)contents->too_late->len,
        .own_builders = contents->own_builders,
        .rules = recipient->is_list ? NULL : recipient->rules,
        .reverts = contents->listed_reverts,
        .footer = recipient->is_list ? NULL : &envelope->footer,
    };
}

/* Editions with one key differ only in their footers. */
static char *key_of(const Contents *contents, const Recipient *recipient, const View *view)
{
    g_autofree char *told = contents_key(contents);
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s %d %d %s", told, recipient->is_list, recipient->preferences.format,
                    g_time_zone_get_identifier(view->zone));
    EACH (const Rule, rule, recipient->rules) {
        g_autofree char *options = filter_to_options(rule->filter);
        g_string_append_printf(key, "\n%s", options);
    }
    return g_string_free(key, FALSE);
}

/* Takes `key` and `model`. */
static void keep_model(EditionBuilder *builder, char *key, cJSON *model, int size)
{
    if (builder->cache_size > CACHE_SIZE) {
        g_hash_table_remove_all(builder->models);
        builder->cache_size = 0;
    }
    g_hash_table_replace(builder->models, key, model);
    builder->cache_size += size;
}

static ComposedMail *compose(EditionBuilder *builder, const Contents *contents,
                             const Recipient *recipient, GError **error)
{
    const Config *config = builder->context->config;
    g_auto(Envelope) envelope =
        envelope_new(builder->context, recipient, builder->period->token_key);
    View view = view_of(builder, contents, &envelope);
    gsize budget = recipient->is_list ? config->digest.list_max_size : config->digest.max_size;
    g_autofree char *label = moment_format(builder->period->cutoff, NULL, "digest.%Y%m%dT%H%MZ");
    g_autofree char *key = key_of(contents, recipient, &view);
    MailContent content = {"digest", g_hash_table_lookup(builder->models, key), .label = label};
    if (content.model) {
        g_autoptr(ComposedMail) mail = envelope_compose(&envelope, &content, error);
        /* A longer address can be enough to pass the limit. */
        if (!mail || strlen(mail->bytes) <= budget)
            return g_steal_pointer(&mail);
    } else {
        content.model = view_model(&view);
        keep_model(builder, g_steal_pointer(&key), content.model,
                   size_of(contents) + contents->earlier->reports);
    }
    builder->laid_out++;
    return size_limit_fit(&envelope, &view, &content, budget, error);
}

static gboolean store_batch(EditionBuilder *builder, GError **error)
{
    Store *store = builder->context->store;
    const EditionPeriod *period = builder->period;
    store_begin(store);
    EACH (const Edition, edition, builder->batch) {
        const Recipient *recipient = edition->recipient;
        if (!delivered_close_period(store, recipient, period->cutoff, &period->marks) ||
            !edition->mail)
            continue;
        contents_record(store, edition->contents, recipient);
        outbox_add(store, recipient->id, recipient->address, edition->mail->message_id,
                   edition->mail->bytes, builder->context->now);
    }
    g_ptr_array_set_size(builder->batch, 0);
    builder->batch_size = 0;
    return store_commit(store, error);
}

static gboolean add_edition(EditionBuilder *builder, const Recipient *recipient, GError **error)
{
    Store *store = builder->context->store;
    Edition *edition = g_new(Edition, 1);
    *edition = (Edition){recipient, contents_choose(store, builder->period, recipient), NULL};
    g_ptr_array_add(builder->batch, edition);
    builder->batch_size += size_of(edition->contents);
    if (!store_check(store, error))
        return FALSE;
    if (contents_has_news(edition->contents) &&
        !(edition->mail = compose(builder, edition->contents, recipient, error)))
        return FALSE;
    return builder->batch_size < BATCH_SIZE || store_batch(builder, error);
}

gboolean edition_build(const Context *context, const EditionPeriod *period,
                       const GPtrArray *recipients, GError **error)
{
    g_autoptr(GPtrArray) batch = list_new(edition_free);
    g_autoptr(GHashTable) models =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
    EditionBuilder builder = {context, period, .batch = batch, .models = models};
    gboolean made = TRUE;
    for (guint i = 0; made && i < recipients->len; i++) {
        progress_update("making editions", i, recipients->len);
        made = add_edition(&builder, recipients->pdata[i], error);
    }
    progress_end();
    g_info("laid out %d of them", builder.laid_out);
    return made && store_batch(&builder, error);
}
