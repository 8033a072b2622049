#include "edition/period.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "edition/size_limit.h"
#include "store/outbox.h"
#include "subscribe/subscriptions.h"
#include "view/digest_model.h"

#include <string.h>

/* Sizes are in reports, and an edition counts as this many more. */
#define EDITION_SIZE 25
#define BATCH_SIZE 5000 /* for one transaction, which the CGI has to wait for */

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
    cJSON *model; /* of the last edition that was laid out */
    char *key;    /* editions with this key differ from it only in their footers */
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
                    const Recipient *recipient)
{
    const Config *config = builder->context->config;
    return (View){
        .digest = contents->digest,
        .outline = contents->outline,
        .config = config,
        .zone = subscriptions_preferences(builder->context, recipient).zone,
        .by = recipient->is_list ? config->digest.by : BY_PR,
        .brief = config->digest.detail == DETAIL_BRIEF,
        .set_aside = contents->set_aside,
        .filtered = contents->filtered,
        .caveats = builder->period->caveats,
        .too_late = (int)contents->too_late->len,
        .own_builders = contents->own_builders,
        .rules = recipient->is_list ? NULL : recipient->rules,
        .reverts = contents->listed_reverts,
        .is_personal = !recipient->is_list,
    };
}

static char *describe_wishes(const Context *context, const Recipient *recipient)
{
    Preferences all = subscriptions_preferences(context, recipient);
    GString *wishes = g_string_new(NULL);
    g_string_printf(wishes, "%d %d %s", recipient->is_list, all.format,
                    g_time_zone_get_identifier(all.zone));
    EACH (const Rule, rule, recipient->rules) {
        g_autofree char *options = filter_to_options(rule->filter);
        g_string_append_printf(wishes, "\n%s", options);
    }
    return g_string_free(wishes, FALSE);
}

/* Puts the recipients with the same wishes next to each other, so that they can share a model. */
static GPtrArray *order_by_wishes(const Context *context, const GPtrArray *recipients)
{
    g_autoptr(GHashTable) by_wishes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = list_new(g_ptr_array_unref);
    EACH (Recipient, recipient, recipients) {
        char *wishes = describe_wishes(context, recipient);
        GPtrArray *group = g_hash_table_lookup(by_wishes, wishes);
        if (!group)
            g_ptr_array_add(groups, group = g_ptr_array_new());
        g_hash_table_insert(by_wishes, wishes, group);
        g_ptr_array_add(group, recipient);
    }
    GPtrArray *ordered = g_ptr_array_new();
    EACH (GPtrArray, group, groups)
        g_ptr_array_extend(ordered, group, NULL, NULL);
    return ordered;
}

static ComposedMail *compose(EditionBuilder *builder, const Contents *contents,
                             const Recipient *recipient, GError **error)
{
    const Context *context = builder->context;
    View view = view_of(builder, contents, recipient);
    g_autofree char *label = moment_format(builder->period->cutoff, NULL, "digest.%Y%m%dT%H%MZ");
    g_autofree char *told = contents_key(contents), *wishes = describe_wishes(context, recipient);
    g_autofree char *key = g_strconcat(told, wishes, NULL);
    MailContent content = {"digest", builder->model, .label = label};
    if (g_strcmp0(key, builder->key) == 0) {
        g_autoptr(ComposedMail) mail = envelope_compose(context, recipient, &content, error);
        /* A longer address can be enough to pass the limit. */
        if (!mail || strlen(mail->bytes) <= size_limit_of(context->config, recipient))
            return g_steal_pointer(&mail);
    } else {
        cJSON_Delete(builder->model);
        content.model = builder->model = view_model(&view);
        text_replace(&builder->key, g_steal_pointer(&key));
    }
    builder->laid_out++;
    return size_limit_fit(context, recipient, &view, &content, error);
}

static gboolean store_batch(EditionBuilder *builder, GError **error)
{
    Store *store = builder->context->store;
    const EditionPeriod *period = builder->period;
    store_begin(store);
    EACH (const Edition, edition, builder->batch) {
        const Recipient *recipient = edition->recipient;
        if (!delivered_close_period(store, recipient, period->cutoff, &period->marks))
            continue;
        /* What was not worth an edition does not wait for the next either. */
        contents_record(store, edition->contents, recipient);
        if (edition->mail)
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
    if (edition->contents->is_due &&
        !(edition->mail = compose(builder, edition->contents, recipient, error)))
        return FALSE;
    return builder->batch_size < BATCH_SIZE || store_batch(builder, error);
}

gboolean period_make_editions(const Context *context, const EditionPeriod *period,
                              const GPtrArray *recipients, GError **error)
{
    g_autoptr(GPtrArray) batch = list_new(edition_free);
    g_autoptr(GPtrArray) ordered = order_by_wishes(context, recipients);
    EditionBuilder builder = {context, period, .batch = batch};
    gboolean made = TRUE;
    for (guint i = 0; made && i < recipients->len; i++) {
        progress_update("making editions", i, recipients->len);
        made = add_edition(&builder, ordered->pdata[i], error);
    }
    cJSON_Delete(builder.model);
    g_free(builder.key);
    progress_end();
    g_info("laid out %d of them", builder.laid_out);
    return made && store_batch(&builder, error);
}
