/* Reduces a change and a failure to terms that can be compared. Terms are interned in one
 * GStringChunk, so equal terms are equal pointers. Each list holds a term once. */
#pragma once

#include "model/cause.h"
#include "model/commit.h"

typedef struct {
    GPtrArray *title_words;
    GPtrArray *tags;       /* those of its title, each as one word */
    GPtrArray *tag_parts;  /* the words that its title has only as parts of those */
    GPtrArray *path_words; /* from its sources, or from its title's tags if those are unknown */
    GPtrArray *words;      /* both */
    GPtrArray *symbols;    /* identifiers in its title and message, and its sources' names */
    GPtrArray *sources;    /* the files that are neither tests nor docs */
    GPtrArray *folders;    /* of those */
    GPtrArray *projects;
    GPtrArray *author; /* empty if unknown */
    gboolean changes_code;
    gboolean claims_no_effect;
    gboolean is_revert;
} ChangeTerms;

/* Whether a commit's title says that it changes only formatting or comments. */
gboolean terms_only_formats(const char *title);

/* Whether it says that, or that it changes no behaviour (NFC). */
gboolean terms_claims_no_effect(const char *title);

ChangeTerms *terms_of_change(const Commit *commit, GStringChunk *strings);
void terms_change_free(ChangeTerms *terms);

typedef struct {
    GPtrArray *name_words; /* from the name of the failing test or file */
    GPtrArray *words;      /* those, and the words of its folders */
    GPtrArray *symbols;    /* identifiers and files' names in the log */
    GPtrArray *folders;    /* its folders, each as one word */
    GPtrArray *quoted;     /* the identifier that a build error is about */
    const char *project;   /* NULL if unknown */
    const char *test;      /* its path below the folder of tests; NULL if it has none */
} FailureTerms;

FailureTerms *terms_of_failure(const Cause *cause, GStringChunk *strings);
void terms_failure_free(FailureTerms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FailureTerms, terms_failure_free)
