#include "edition/worth.h"

#include "base/list.h"
#include "store/alerts.h"

/* The last word of the mailed thread about a topic, or NULL. */
static const AlertRecord *last_word_on(const GPtrArray *told, const Topic *topic)
{
    g_autofree char *name = topic->pull ? pull_name(topic->pull) : NULL;
    EACH (const AlertRecord, record, told) {
        gboolean is_about = name && g_strcmp0(record->topic, name) == 0;
        EACH (const Incident, incident, topic->incidents)
            is_about |= g_strcmp0(record->incident, incident->id) == 0;
        if (is_about && record->subject && record->word != WORD_CLEARED)
            return record;
    }
    return NULL;
}

/* A rule that asks for a verdict may well ask for noise. */
static gboolean is_left_to_editions(const Recipient *recipient, const Topic *topic)
{
    EACH (const Rule, rule, recipient->rules)
        EACH (const Failure, failure, topic->failures)
            EACH (const Report, report, failure->reports)
                if ((!rule->alert || filter_has(rule->filter, FILTER_VERDICT)) &&
                    digest_match(rule->filter, report, failure) != CHOICE_SKIP)
                    return TRUE;
    return FALSE;
}

static gboolean is_news(const Recipient *recipient, const Topic *topic, const AlertRecord *told)
{
    const Incident *lead = outline_lead(topic);
    if (topic->section == SECTION_EARLIER) /* it is merely still open */
        return FALSE;
    if (is_left_to_editions(recipient, topic))
        return TRUE;
    if (topic->section >= SECTION_INHERITED)
        return FALSE;
    if (!incident_is_over(lead))
        return TRUE;
    return told ? alerts_is_open(told->word) : lead->verdict == VERDICT_LIKELY;
}

static gboolean was_told_of(const GPtrArray *told, const Revert *revert)
{
    EACH (const AlertRecord, record, told)
        if (record->subject && g_strcmp0(record->revert, revert->commit->sha) == 0)
            return TRUE;
    return FALSE;
}

gboolean worth_is_edition_due(Store *store, Contents *contents, const Recipient *recipient)
{
    g_autoptr(GPtrArray) records = alerts_of(store, recipient->id);
    g_autoptr(GPtrArray) told = alerts_last_words(records);
    gboolean is_due = contents->too_late->len || contents->set_aside->len;
    EACH (Topic, topic, contents->outline->topics) {
        const AlertRecord *word = last_word_on(told, topic);
        const Incident *lead = outline_lead(topic);
        topic->was_alerted =
            word && !incident_is_over(lead) &&
            word->word == (lead->verdict == VERDICT_LIKELY ? WORD_LIKELY : WORD_MAYBE);
        is_due = is_due || is_news(recipient, topic, word);
    }
    EACH (const Revert, revert, contents->reverts)
        is_due = is_due || !was_told_of(told, revert);
    return is_due;
}
