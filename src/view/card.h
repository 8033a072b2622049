/* The one model of an incident, for the templates of digests, alerts, `show` and the site.
 *
 * A card is the incident's JSON (json_incident) with the words that people read. Every card has
 * every key; one that does not apply is null, false, 0 or empty.
 *
 * Name      id and incident (the same), href (its page, from the site's root), history_url (the
 *           same in the configured site)
 * Verdict   verdict, is_breakage, is_flake, is_machine, urgent (it is likely), reason,
 *           evidence_for[], evidence_against[], has_evidence, weighed (whom they are about)
 * Heading   label, url, title and author of the culprit, or words that stand in for one; has_pr,
 *           is_push, commit (the culprit's SHA), culprit {pr, commit}, and for a batch
 *           suspects[] {label, url, title, author, reason}
 * State     state, state_label ("probably fixed"), is_over, resolution ("fixed at 03:40 by #116"),
 *           resolution_url, unresolved (say "no revert or fix seen"; never set with resolution),
 *           closed_by (a revert_card_commit, with guess), health, red, standing (resolution and
 *           health in a clause), course (state and extent in sentences), after_revert, discussion,
 *           notes[] (with words and issue_url)
 * Cause     cause_id, kind, kind_label, test, file, line, place, summary, cause, short_cause,
 * brief_cause, lines[] (of proof), others[], more_causes, reproduce, build_url, log_url, log_note
 * Extent    first and began (the same), last, builders[] (names), prs[] (numbers), builder_count,
 *           report_count, pr_count, author_count, several, builder_names, worker, extent, spread,
 *           damage, outcome_words, only_on[], only_on_words,
 * rate_words (in a digest), links[] {label, url, first, last}, more_links, more_names
 *
 * A breakage's links are its builds. Those of noise are the PRs that it hit in a digest, and also
 * have pr_url. A flake's figures count the flake alone, for EVIDENCE_REACH before its last hit. */
#pragma once

#include "base/json.h"
#include "view/card_context.h"

/* The caller owns the card. */
cJSON *card_new(const CardContext *context, const Incident *incident);

/* The card of a topic's first incident, with the extent of all of them. Noise has only the extent
 * that it has in the digest. */
cJSON *card_of_topic(const CardContext *context, const Topic *topic);

/* Adds "compact" for the list's digest. Its "brief_title" and "brief_reason" try to fit a line.
 */
void card_make_compact(cJSON *card, const Topic *topic);

/* Its cards are not `full`, and name no more PRs than they link. */
CardContext card_context(const View *view);

/* Chooses how the templates card.* lay a card out, by setting that one "as_" flag. It also adds
 * the list "failures", and returns it. Its one item is empty, so that a template sees the card
 * itself there; a topic of several incidents may replace that by their cards. */
typedef enum { FORM_LINE, FORM_SHORT, FORM_DETAIL, FORM_SUMMARY, FORM_NOISE, FORM_COURSE } CardForm;
cJSON *card_set_form(cJSON *card, CardForm form);
