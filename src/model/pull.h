/* A pull request: what single mails say of it, and what all of them say together. */
#pragma once

#include "model/cause.h"
#include "model/commit.h"
#include "model/person.h"
#include "model/verdict.h"

/* Best evidence of authorship first. The numbers are stored. */
typedef enum { ORIGIN_SUMMARY, ORIGIN_CREATED, ORIGIN_UPDATED } FactsOrigin;

typedef struct {
    int number;
    FactsOrigin origin;
    Person *author;
    char *message;    /* the description; may be NULL */
    GPtrArray *files; /* char * */
} PullFacts;

PullFacts *pull_facts_new(int number, FactsOrigin origin);
void pull_facts_free(PullFacts *facts);

/* All that the store holds on one PR, apart from commits. */
typedef struct {
    int number;
    char *repository; /* "owner/name"; NULL for the project's own */
    char *title;      /* from its newest report; may be NULL, like url */
    char *url;
    gint64 first_report;
    GPtrArray *facts;    /* PullFacts *, best evidence of authorship first */
    GPtrArray *reply_to; /* Person *: the commits' authors, as its reports name them */
} PullRecords;

void pull_records_clear(PullRecords *records);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PullRecords, pull_records_clear)

typedef struct {
    int number;       /* 0 stands for the builds that have no PR */
    char *repository; /* "owner/name"; NULL for the project's own */
    char *title;      /* may be NULL, like url and message */
    char *url;
    char *message;
    Person *author;          /* never NULL */
    GPtrArray *contributors; /* Person *: everyone with a commit in it */
    GPtrArray *files;        /* char * */
    Intent intent;           /* of its title and description */
    gint64 first_report;
    const Commit *commit; /* its merge, if that was seen */
    GPtrArray *related;   /* const Commit *, by time: all that may revert, reland or fix it */

    /* Set by judge/. */
    Resolution resolution;
    const Commit *resolved_by;
    int resolved_by_pr; /* 0 for a direct push */
    gint64 reverted_at; /* of the first revert; 0 if none */
    GPtrArray *reverts; /* const Commit *, like the next two */
    GPtrArray *relands;
    GPtrArray *fixes;    /* those that still stand */
    int author_identity; /* equal for one person under several names; 0 if unknown */
} Pull;

Pull *pull_new(int number);
void pull_free(Pull *pull);

/* The changed file that `path` names, in full or by its last components; else NULL. Borrowed. */
const char *pull_changed_file(const Pull *pull, const char *path);

/* The changed file that is the cause's file or its test's file; else NULL. Borrowed. */
const char *pull_changed_cause(const Pull *pull, const Cause *cause);
