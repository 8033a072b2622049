/* A pull request: what single mails say of it, and what all of them say together. */
#pragma once

#include "model/commit.h"
#include "model/person.h"
#include "model/pull_event.h"
#include "model/verdict.h"

/* Best evidence of authorship first. The numbers are stored. */
typedef enum { ORIGIN_SUMMARY, ORIGIN_CREATED, ORIGIN_UPDATED } FactsOrigin;

typedef struct {
    int number;
    FactsOrigin origin;
    Person *author;
    char *message;    /* the description; may be NULL */
    GPtrArray *files; /* char * */
    char *title;      /* only from the mail that opens a PR for main */
    GPtrArray *keys;  /* char *: what it mentions, if it proposes a revert or fix; may be NULL */
} PullFacts;

PullFacts *pull_facts_new(int number, FactsOrigin origin);
void pull_facts_free(PullFacts *facts);

/* All that the store holds on one PR, apart from commits. */
typedef struct {
    int number;
    char *repository; /* "owner/name"; NULL for the project's own */
    char *title;      /* from its newest report, or else its opening mail; may be NULL, like url */
    char *url;
    gint64 first_report;
    GPtrArray *facts;    /* PullFacts *, best evidence of authorship first */
    GPtrArray *reply_to; /* Person *: the commits' authors, as its reports name them */
} PullRecords;

void pull_records_clear(PullRecords *records);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PullRecords, pull_records_clear)

/* What the commits on main did to a PR. */
typedef struct {
    Resolution resolution;
    const Commit *resolved_by;
    GPtrArray *reverts; /* const Commit *, by time, like the next two */
    GPtrArray *relands;
    GPtrArray *fixes; /* those that still stand */
} PullOutcome;

PullOutcome pull_outcome_new(void);
void pull_outcome_clear(PullOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PullOutcome, pull_outcome_clear)

typedef struct {
    int number;       /* 0 for a direct push, or with no `commit` for the builds with no PR */
    char *repository; /* "owner/name"; NULL for the project's own */
    char *title;      /* may be NULL, like url and message */
    char *url;
    char *message;
    Person *author;   /* never NULL */
    char *author_key; /* the login in lower case, or else the name; NULL if neither is known */
    GPtrArray *contributors; /* Person *: everyone with a commit in it, its co-authors, and who
                                merged it */
    GPtrArray *files;        /* char * */
    Intent intent;           /* of its title and description */
    gint64 first_report;
    const Commit *commit; /* its merge, if that was seen */
    GPtrArray *related;   /* const Commit *, by time: those that may revert, reland or fix it */

    PullOutcome outcome;

    PullEvent *last_comment; /* may be NULL; a selection has it for culprits */
    GPtrArray *proposals;    /* Commit *: what the open PRs that revert or fix it would become */
} Pull;

Pull *pull_new(int number);
void pull_free(Pull *pull);

/* Whether it is a PR or a direct push. */
gboolean pull_is_change(const Pull *pull);

/* "#100", "owner/name#100", the SHA of a direct push, or "" for the builds with no PR. */
char *pull_name(const Pull *pull);
char *pull_name_of(const char *repository, int number);

/* By repository, the project's first; then by number. */
int pull_compare(gconstpointer a, gconstpointer b);

/* The PR of a commit that acts on `pull`; 0 for a direct push. One of those may end in the number
 * of the change that it undoes. */
int pull_number_of_commit(const Pull *pull, const Commit *commit);
