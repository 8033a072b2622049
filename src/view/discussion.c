#include "view/discussion.h"

#include "base/list.h"
#include "judge/resolution.h"
#include "mail/intent.h"
#include "store/discussion.h"
#include "view/links.h"

#define PROPOSALS_SHOWN 3

/* Whether `proposal` would revert or fix the PR if it were merged. */
static gboolean would_resolve(const Pull *pull, Commit *proposal)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, proposal);
    Pull with_proposal = *pull;
    with_proposal.related = alone;
    g_auto(PullOutcome) outcome = resolution_decide(&with_proposal);
    return outcome.resolution == RESOLUTION_REVERTED || outcome.resolution == RESOLUTION_FIXED;
}

static void load_proposals(const Context *context, Pull *pull, gint64 until)
{
    const char *repository = context->config->project.repository;
    g_autoptr(GPtrArray) keys =
        commit_keys(pull->number, pull->commit ? pull->commit->sha : NULL, pull->intent.title_key);
    GPtrArray *open = discussion_open_pulls(context->store, repository, keys, until);
    for (guint i = open->len; i-- > 0;) {
        Commit *proposal = open->pdata[i];
        proposal->intent = intent_parse(proposal->title, proposal->message, repository);
        if (proposal->pr == pull->number || !would_resolve(pull, proposal))
            g_ptr_array_remove_index(open, i);
    }
    g_ptr_array_extend_and_steal(pull->proposals, open);
}

void discussion_load(const Context *context, const Analysis *analysis)
{
    gint64 until = window_end(&analysis->evidence->window);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    EACH (const Incident, incident, analysis->incidents) {
        if (!incident->culprit || !g_hash_table_add(done, (gpointer)incident->culprit))
            continue;
        Pull *pull = g_hash_table_lookup(analysis->evidence->pulls, incident->culprit);
        pull->last_comment = discussion_last_comment(
            context->store,
            pull->repository ? pull->repository : context->config->project.repository, pull->number,
            until);
        if (!pull->repository)
            load_proposals(context, pull, until);
    }
}

static const PullEvent *reply_to(const Incident *incident)
{
    const PullEvent *comment = incident->culprit ? incident->culprit->last_comment : NULL;
    return comment && comment->time >= incident->first ? comment : NULL;
}

static cJSON *put_reply(cJSON *object, const PullEvent *comment)
{
    cJSON *reply = comment ? cJSON_CreateObject() : cJSON_CreateNull();
    json_put(object, "reply", reply);
    if (comment) {
        json_put_text(reply, "login", comment->login);
        json_put_time(reply, "time", comment->time);
        json_put_text(reply, "text", comment->text);
    }
    return reply;
}

static cJSON *append_proposal(cJSON *proposed, const Commit *proposal)
{
    cJSON *object = json_append_object(proposed);
    json_put_number(object, "pr", proposal->pr);
    json_put_text(object, "action", proposal->intent.action == ACTION_REVERT ? "revert" : "fix");
    return object;
}

void discussion_put_json(cJSON *object, const Incident *incident)
{
    cJSON *proposed = json_put_array(object, "proposed");
    if (incident->culprit)
        EACH (const Commit, proposal, incident->culprit->proposals)
            append_proposal(proposed, proposal);
    put_reply(object, reply_to(incident));
}

void discussion_put(cJSON *object, const Config *config, const TimeFormat *clock,
                    const Incident *incident)
{
    const Pull *culprit = incident->culprit;
    const PullEvent *comment = reply_to(incident);
    if (incident->state != STATE_OPEN || !culprit || (!comment && !culprit->proposals->len))
        return;
    cJSON *discussion = json_put_object(object, "discussion");
    cJSON *reply = put_reply(discussion, comment);
    if (comment)
        json_take_text(reply, "when", phrase_time(clock, comment->time));
    cJSON *proposed = json_put_array(discussion, "proposed");
    for (guint i = 0; i < MIN(culprit->proposals->len, PROPOSALS_SHOWN); i++) {
        const Commit *proposal = culprit->proposals->pdata[i];
        cJSON *link = append_proposal(proposed, proposal);
        json_put_text(link, "what", proposal->intent.action == ACTION_REVERT ? "Revert" : "Fix");
        json_take_text(link, "url", links_commit(config, culprit, proposal));
        json_put_flag(link, "first", i == 0 && !comment);
    }
}
