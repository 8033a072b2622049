#include "view/card.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/site_path.h"
#include "template/wrap.h"
#include "view/card_extent.h"
#include "view/discussion_card.h"
#include "view/json_model.h"
#include "view/links.h"
#include "view/note_card.h"
#include "view/reason.h"
#include "view/revert_card.h"

#include <string.h>

#define SUSPECT_TITLE_CHARS 80
#define TITLE_CHARS_LEAST 30
#define INDENT 2
#define CAUSE_CHARS 148 /* two lines */
#define LINE_CHARS 160
#define LINES_SHOWN 2
#define OTHER_CAUSES_SHOWN 3
#define ECHO_BYTES 30
#define NAMED 6
#define ALSO_NAMED 4
#define LABEL_NAMED 3

static char *blamed_in(const Report *report)
{
    g_autoptr(GPtrArray) names = list_new(g_free);
    EACH (const Person, person, report->blamed)
        list_add_string_once(names, person_label(person));
    g_autofree char *some = phrase_some(names, NAMED);
    return names->len ? g_strconcat("blamed: ", some, NULL) : NULL;
}

/* Takes `label` and `author`. */
static void put_words_for_heading(cJSON *card, char *label, const char *url, const char *title,
                                  char *author)
{
    json_take_text(card, "label", label);
    json_put_text(card, "url", url);
    json_put_text(card, "title", title);
    json_take_text(card, "author", author);
}

static void put_heading(cJSON *card, const Topic *topic, const Report *shown)
{
    const Incident *incident = outline_lead(topic);
    const Pull *pull = topic->pull ? topic->pull : incident->lead->pull;
    const GPtrArray *prs = incident->extent.prs;
    gboolean is_disowned = !topic->pull && incident_is_disowned(incident->lead);
    const char *undecided = incident_is_undecided(incident->lead) || is_disowned
                                ? "fails, and no culprit is known"
                                : NULL;
    if (!incident_is_breakage(incident)) {
        g_autofree char *what = phrase_cause(incident->lead->cause);
        const char *label = incident->verdict == VERDICT_MACHINE ? "Machine trouble" : "Flake";
        put_words_for_heading(card, g_strdup(label), shown->url, what, NULL);
    } else if (!pull_is_change(pull) || is_disowned) {
        const Report *first = (incident->reports->len ? incident->reports->pdata[0] : shown);
        const Report *chosen =
            topic->failures->len ? failure_first_report(topic->failures->pdata[0]) : first;
        put_words_for_heading(card, g_strdup(first->builder), first->url,
                              undecided ? undecided : "in a build with no PR",
                              undecided ? NULL : blamed_in(chosen));
    } else if (!topic->pull) {
        put_words_for_heading(card, prs->len ? phrase_some(prs, LABEL_NAMED) : phrase_pull(pull),
                              pull->url, undecided ? undecided : "fail alike", NULL);
    } else {
        revert_card_put_pull(card, pull);
    }
    if (incident_is_breakage(incident))
        json_put_flag(card, "has_pr", pull_is_change(pull) && !is_disowned);
    const Pull *culprit = incident->culprit;
    json_put_flag(card, "is_push", culprit && !culprit->number);
    json_put_text(card, "commit", culprit && culprit->commit ? culprit->commit->sha : NULL);
}

/* The first incident's reason, and the other PRs that any of them was reported on. */
static char *describe_reason(const Topic *topic, GTimeZone *zone)
{
    if (topic->section == SECTION_INHERITED)
        return reason_of_failure(topic->failures->pdata[0], zone);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (const Incident, incident, topic->incidents)
        EACH (const Sighting, sighting, incident->sightings)
            if (sighting->verdict == VERDICT_INHERITED && sighting->pull->number &&
                !g_ptr_array_find(others, sighting->pull, NULL))
                g_ptr_array_add(others, (gpointer)sighting->pull);
    g_autofree char *reason = reason_of_sighting(outline_lead(topic)->lead, zone);
    g_autofree char *names = phrase_pulls(others, ALSO_NAMED);
    return others->len ? g_strdup_printf("%s Also reported on %s.", reason, names)
                       : g_steal_pointer(&reason);
}

/* TRUE if the suspect's reason says something, and another suspect has a different one. */
static gboolean tells_apart(const Suspect *suspect, const GPtrArray *suspects)
{
    g_autofree char *own = reason_of_suspect(suspect);
    gboolean differs = suspects->len == 1;
    EACH (const Suspect, other, suspects) {
        g_autofree char *theirs = reason_of_suspect(other);
        differs |= !g_str_equal(own, theirs);
    }
    return differs && suspect->relation->type > RELATION_PROJECT;
}

static void put_verdict(cJSON *card, const Topic *topic, GTimeZone *zone)
{
    const Incident *incident = outline_lead(topic);
    json_put_flag(card, "is_breakage", incident_is_breakage(incident));
    json_put_flag(card, "is_flake", incident->verdict == VERDICT_RECURRING);
    json_put_flag(card, "is_machine", incident->verdict == VERDICT_MACHINE);
    json_put_flag(card, "urgent", incident->verdict == VERDICT_LIKELY);
    json_take_text(card, "reason", describe_reason(topic, zone));
    cJSON *suspects = json_put_array(card, "suspects");
    if (!incident_is_breakage(incident))
        return;
    EACH (const Suspect, suspect, incident->lead->suspects) {
        const Pull *pull = suspect->pull;
        g_autofree char *title = text_truncate(pull->title, SUSPECT_TITLE_CHARS);
        cJSON *entry = json_append_object(suspects);
        put_words_for_heading(entry, phrase_pull(pull), pull->url, title,
                              g_strdup(person_label(pull->author)));
        json_take_text(entry, "reason", reason_of_suspect(suspect));
        json_put_flag(entry, "stands_out", tells_apart(suspect, incident->lead->suspects));
    }
}

/* "Open. It failed on 14 builders, first on 3 Mar at 03:12, and was reported on #100 and #101." */
static char *describe_course(const TimeFormat *clock, const Incident *incident)
{
    char *closing = phrase_closing(clock, incident);
    g_autofree char *state =
        phrase_sentence(closing ? closing : g_strdup(phrase_state(incident->state)));
    if (!incident_is_breakage(incident))
        return g_steal_pointer(&state);
    g_autofree char *extent = phrase_extent(clock, incident);
    const GPtrArray *pulls = incident->extent.prs;
    g_autofree char *names = phrase_some(pulls, NAMED);
    return g_strdup_printf("%s It failed %s%s%s.", state, extent,
                           pulls->len > 1 ? ", and was reported on " : "",
                           pulls->len > 1 ? names : "");
}

static char *describe_after_revert(const Incident *incident)
{
    guint late = 0;
    EACH (const Report, report, incident->reports)
        late += failure_after_revert(incident->lead->pull, report);
    if (late && late == incident->reports->len)
        return g_strdup(late == 1 ? "Reported after the revert."
                                  : "All reported after the revert.");
    return late ? g_strdup_printf("%u reported after the revert.", late) : NULL;
}

static void put_evidence(cJSON *card, const Incident *incident)
{
    g_autoptr(GPtrArray) pro = reason_list(incident, finding_is_evidence);
    g_autoptr(GPtrArray) contra = reason_list(incident, finding_is_veto);
    json_put_strings(card, "evidence_for", pro);
    json_put_strings(card, "evidence_against", contra);
    json_put_flag(card, "has_evidence", pro->len || contra->len);
    json_take_text(card, "weighed",
                   pull_is_change(incident->lead->pull) ? phrase_pull(incident->lead->pull) : NULL);
}

static cJSON *closing_commit(const CardContext *context, const Incident *incident)
{
    if (!incident->closed_by)
        return cJSON_CreateNull();
    cJSON *commit = revert_card_commit(context->config, &context->clock, incident->lead->pull,
                                       incident->closed_by);
    json_put_text(commit, "guess",
                  incident->state == STATE_DISABLED         ? "it probably only disables the test"
                  : incident->state == STATE_PROBABLY_FIXED ? "it probably fixes this"
                                                            : NULL);
    return commit;
}

static void put_state(cJSON *card, const CardContext *context, const Topic *topic)
{
    const Incident *incident = outline_lead(topic);
    const Sighting *lead = incident->lead;
    /* Beside a bystander's PR, "reverted" would be read as said of that PR. */
    gboolean is_culprit = topic->section != SECTION_INHERITED;
    json_put_text(card, "state_label", phrase_state(incident->state));
    json_put_flag(card, "is_over", incident_is_over(incident));
    json_take_text(card, "resolution",
                   is_culprit ? phrase_closing(&context->clock, incident) : NULL);
    const Commit *closing = is_culprit ? phrase_closing_commit(incident) : NULL;
    json_take_text(card, "resolution_url", links_commit(context->config, lead->pull, closing));
    json_put_flag(card, "unresolved",
                  incident_is_breakage(incident) && pull_is_change(lead->pull) &&
                      !incident->closed_by && !finding_find(lead->findings, FINDING_OUTLASTED));
    json_put(card, "closed_by", closing_commit(context, incident));
    json_take_text(card, "course", describe_course(&context->clock, incident));
    json_take_text(card, "after_revert", describe_after_revert(incident));
    discussion_card_put(card, context->config, &context->clock, incident);
    note_card_put(card, context->config, &context->clock, topic->incidents);
}

/* The summary is made of the tool's message and what that quotes, so those lines only repeat it. */
static gboolean adds_nothing(const char *line, const Cause *cause)
{
    gsize length = strlen(cause->summary), part = MIN(length, ECHO_BYTES);
    gboolean echoes = memmem(line, strlen(line), cause->summary, part) ||
                      memmem(line, strlen(line), cause->summary + length - part, part) ||
                      strstr(cause->summary, line);
    return echoes || !line[strspn(line, " ^~|")] || (cause->test && strstr(line, cause->test)) ||
           (cause->file && g_str_has_prefix(line, cause->file));
}

static void put_cause(cJSON *card, const Incident *incident, const Report *shown)
{
    const Cause *cause = incident->lead->cause;
    g_autofree char *words = phrase_cause(cause);
    json_put_text(card, "cause_id", cause->id);
    json_put_text(card, "cause", words);
    json_take_text(card, "short_cause", text_truncate(words, CAUSE_CHARS));
    g_autofree char *name = cause->test ? phrase_what_broke(cause) : phrase_place(cause);
    json_take_text(card, "brief_cause",
                   name ? g_strconcat(name, ": ", cause->summary, NULL) : g_strdup(cause->summary));
    json_put_text(card, "kind_label", phrase_kind(cause));
    json_take_text(card, "place", phrase_place(cause));
    json_put_text(card, "reproduce", cause->reproduce);
    json_put_text(card, "build_url", shown->url);
    json_put_text(card, "log_url", shown->log_url);
    json_put_text(card, "log_note",
                  shown->is_log_cut
                      ? "The log was too large to read whole, so causes may be missing."
                      : NULL);

    g_autoptr(GPtrArray) proof = list_new(g_free);
    EACH (const char, line, cause->excerpt) {
        g_autofree char *plain = text_one_line(line);
        if (proof->len < LINES_SHOWN && !adds_nothing(plain, cause))
            g_ptr_array_add(proof, text_truncate(plain, LINE_CHARS));
    }
    json_put_strings(card, "lines", proof);

    g_autoptr(GPtrArray) causes = report_other_causes(incident->reports, cause);
    g_autoptr(GPtrArray) others = list_new(g_free);
    for (guint i = 0; i < MIN(causes->len, OTHER_CAUSES_SHOWN); i++)
        g_ptr_array_add(others, phrase_cause(causes->pdata[i]));
    if (causes->len > others->len)
        g_ptr_array_add(others, phrase_count(causes->len - others->len, "more cause"));
    json_put_strings(card, "others", others);
}

cJSON *card_of_topic(const CardContext *context, const Topic *topic)
{
    const Incident *incident = outline_lead(topic);
    gboolean is_breakage = incident_is_breakage(incident);
    g_autoptr(GPtrArray) reports =
        is_breakage ? outline_reports(topic) : outline_chosen_reports(topic);
    const Report *shown =
        report_first_on(is_breakage ? incident->reports : reports, context->own_builders);
    if (!shown)
        shown = is_breakage || !reports->len ? incident->lead->reports->pdata[0]
                                             : reports->pdata[reports->len - 1];
    cJSON *card = json_incident(incident);
    json_put_text(card, "incident", incident->id);
    json_take_text(card, "href", site_path_incident(incident->id));
    json_take_text(card, "history_url",
                   links_site_url(context->config, site_path_incident(incident->id)));
    json_put_flag(card, "full", context->full);
    put_heading(card, topic, shown);
    put_verdict(card, topic, context->clock.zone);
    put_evidence(card, incident);
    put_state(card, context, topic);
    put_cause(card, incident, shown);
    card_extent_put(card, context, topic, reports);
    return card;
}

cJSON *card_new(const CardContext *context, const Incident *incident)
{
    g_autoptr(Topic) topic = outline_topic_new(SECTION_ATTENTION, incident->culprit);
    g_ptr_array_add(topic->incidents, (gpointer)incident);
    return card_of_topic(context, topic);
}

CardContext card_context(const View *view)
{
    return (CardContext){view->config, view->digest->selection, phrase_clock(view),
                         .own_builders = view->own_builders};
}

cJSON *card_set_form(cJSON *card, CardForm form)
{
    static const char *const flags[] = {
        [FORM_LINE] = "as_line",       [FORM_SHORT] = "as_short", [FORM_DETAIL] = "as_detail",
        [FORM_SUMMARY] = "as_summary", [FORM_NOISE] = "as_noise", [FORM_COURSE] = "as_course",
    };
    json_put_flag(card, flags[form], TRUE);
    cJSON *failures = json_put_array(card, "failures");
    json_append_object(failures);
    return failures;
}

cJSON *card_for_show(const View *view, const Incident *incident)
{
    CardContext context = card_context(view);
    context.clock.window = NULL;
    cJSON *card = card_new(&context, incident);
    card_set_form(card, FORM_COURSE);
    return card;
}

static int width_of(const char *text)
{
    return (int)text_width(text, strlen(text));
}

/* Where it fails and why it is this change's, with as much of the first as fits one line. */
static char *describe_in_line(const cJSON *card, const GPtrArray *builders)
{
    static Pattern verdict = PATTERN("^Likely this (?:PR|commit):");
    g_autofree char *reason = pattern_replace(&verdict, json_text(card, "reason"), "Likely:");
    const char *only_on = json_text(card, "only_on_words");
    int others = (int)builders->len - 1;
    const char *first = builders->pdata[0];
    g_autofree char *more = g_strdup_printf("%s and %d more", first, others);
    g_autofree char *plus = g_strdup_printf("%s +%d", first, others);
    const char *places[] = {json_text(card, "spread"), others ? more : first, others ? plus : first,
                            json_text(card, "spread")};
    char *line = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(places) && (!line || width_of(line) > WRAP_COLUMNS - INDENT);
         i++)
        text_replace(&line, g_strconcat(only_on ? only_on : "", only_on ? ". " : "", places[i],
                                        ". ", reason, NULL));
    return line;
}

void card_make_compact(cJSON *card, const Topic *topic)
{
    g_autoptr(GPtrArray) reports = outline_reports(topic), builders = report_builders(reports);
    if (!builders->len) /* noise takes a line anyway */
        return;
    g_autofree char *others =
        g_strjoin(" ()", json_text(card, "label"), json_text(card, "author"), NULL);
    int room = MAX(WRAP_COLUMNS - width_of(others) - 1, TITLE_CHARS_LEAST);
    cJSON *compact = json_put_object(card, "compact");
    const char *title = json_text(card, "title");
    json_take_text(compact, "brief_title", title ? text_truncate(title, room) : NULL);
    json_take_text(compact, "brief_reason", describe_in_line(card, builders));
}
