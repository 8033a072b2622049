#include "view/discussion_card.h"

#include "base/list.h"
#include "view/links.h"

#define PROPOSALS_SHOWN 3

static const PullEvent *reply_to(const Incident *incident)
{
    const PullEvent *comment = incident->culprit ? incident->culprit->last_comment : NULL;
    return comment && comment->time >= incident->first && !incident->notes->len ? comment : NULL;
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

void discussion_card_put_json(cJSON *object, const Incident *incident)
{
    cJSON *proposed = json_put_array(object, "proposed");
    if (incident->culprit)
        EACH (const Commit, proposal, incident->culprit->proposals)
            append_proposal(proposed, proposal);
    put_reply(object, reply_to(incident));
}

void discussion_card_put(cJSON *object, const Config *config, const TimeFormat *clock,
                         const Incident *incident)
{
    const Pull *culprit = incident->culprit;
    const PullEvent *comment = reply_to(incident);
    if (incident->state != STATE_OPEN || !culprit || (!comment && !culprit->proposals->len)) {
        json_put_text(object, "discussion", NULL);
        return;
    }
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
