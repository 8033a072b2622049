#include "view/revert_card.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "view/links.h"

#define REASON_CHARS 280
#define TITLE_CHARS 160
#define REVERTS_LISTED 20

#define CHANGE "(?:[0-9a-f]{7,40}\\b|[\\w./-]*+#\\d++|https?://\\S+/(?:pull|commit)/\\w++)"

char *revert_card_reason(const Commit *revert)
{
    /* What git and GitHub write on their own, as long as no words of the author continue it. */
    static Pattern formula = PATTERN(
        "(?im)^[ *]*+(?:this )?reverts?(?: \".*\"|(?:\\s++(?:commits?|pr|and)\\b|[\\s,(]++" CHANGE
        "\\)?)++)(?:\\.(?=\\s|$)| *+$)|^[\\w-]+-by: .*|^-{3,}$");
    g_autofree char *rest = pattern_replace(&formula, revert->message, "");
    g_autofree char *line = text_one_line(rest);
    return *line ? text_truncate(line, REASON_CHARS) : NULL;
}

cJSON *revert_card_commit(const Config *config, const TimeFormat *clock, const Pull *pull,
                          const Commit *commit)
{
    g_autoptr(Person) author = person_new(commit->author, NULL, NULL);
    cJSON *card = cJSON_CreateObject();
    json_take_text(card, "label", phrase_commit(pull, commit));
    json_take_text(card, "title", text_truncate(commit->title, TITLE_CHARS));
    json_put_text(card, "author", author->name);
    json_take_text(card, "url", links_commit(config, pull, commit));
    json_put_known_number(card, "pr", pull_number_of_commit(pull, commit));
    json_put_text(card, "commit", commit->sha);
    json_take_text(card, "short_commit", g_strndup(commit->sha, PHRASE_SHA_DIGITS));
    json_put_time(card, "time", commit->time);
    json_take_text(card, "when", phrase_at(clock, commit->time));
    json_take_text(card, "reason",
                   commit->intent.action == ACTION_REVERT ? revert_card_reason(commit) : NULL);
    return card;
}

void revert_card_put_pull(cJSON *card, const Pull *pull)
{
    json_take_text(card, "label", phrase_pull(pull));
    json_take_text(card, "title", pull->title ? text_truncate(pull->title, TITLE_CHARS) : NULL);
    json_put_text(card, "author", person_label(pull->author));
    json_put_text(card, "url", pull->url);
}

cJSON *revert_card(const Config *config, const TimeFormat *clock, const Revert *revert)
{
    cJSON *card = cJSON_CreateObject();
    revert_card_put_pull(card, revert->pull);
    json_put_flag(card, "partly", revert->is_partial);
    json_put(card, "by", revert_card_commit(config, clock, revert->pull, revert->commit));
    return card;
}

void revert_card_put_all(cJSON *model, const View *view)
{
    if (!view->reverts || !view->reverts->len)
        return;
    TimeFormat clock = phrase_clock(view);
    cJSON *reverted = json_put_object(model, "reverted");
    cJSON *cards = json_put_array(reverted, "pulls");
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (const Revert, revert, view->reverts) {
        if (cJSON_GetArraySize(cards) < REVERTS_LISTED)
            cJSON_AddItemToArray(cards, revert_card(view->config, &clock, revert));
        else
            g_ptr_array_add(others, (gpointer)revert->pull);
    }
    json_take_text(reverted, "more_names", phrase_pulls(others, G_MAXUINT));
}
