/* Chooses reports. Values of one key mean "or", different keys mean "and". */
#pragma once

#include "model/pull.h"
#include "model/report.h"
#include "model/wildcards.h"

typedef enum {
    FILTER_AUTHOR,
    FILTER_BUILDER,
    FILTER_WORKER,
    FILTER_PATH,
    FILTER_PROJECT,
    FILTER_PR,
    FILTER_KIND,
    FILTER_VERDICT,
    FILTER_KEY_COUNT,
} FilterKey;

/* Indexed by FilterKey; NULL-terminated. */
extern const char *const filter_key_names[];

typedef struct {
    GPtrArray *values[FILTER_KEY_COUNT];   /* char *, sorted; all empty matches everything */
    Wildcards *patterns[FILTER_KEY_COUNT]; /* the same, prepared for matching */
    const char *subscriber;                /* the address whose rule it is, or NULL; borrowed */
} Filter;

Filter *filter_new(void);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

/* A link to a person, PR, file or builder stands for its name. Fails with ERROR_USAGE for a value
 * that can never match or holds a line break. */
gboolean filter_add(Filter *filter, FilterKey key, const char *value, GError **error);

/* Adds to `patterns` those that one value stands for. */
void filter_add_patterns(Wildcards *patterns, FilterKey key, const char *value);

/* Adds the values of `other`. */
void filter_extend(Filter *filter, const Filter *other);

gboolean filter_has(const Filter *filter, FilterKey key);
gboolean filter_is_empty(const Filter *filter);
guint filter_count_values(const Filter *filter);

/* Whether it matches the report, taking `change` for the report's PR. If `report` is NULL, a filter
 * that asks about the build does not match. */
gboolean filter_matches_change(const Filter *filter, const Report *report, const Pull *change,
                               Verdict verdict);

/* The same for its author and PR values alone. A filter by author also matches a person who has the
 * subscriber's address and no known login. */
gboolean filter_follows_change(const Filter *filter, const Pull *change);

/* The same for its builder and worker values alone. `workers` holds names. */
gboolean filter_matches_builder(const Filter *filter, const char *builder,
                                const GPtrArray *workers);

/* Whether it follows builders or workers for their own sake: it names no author and no PR. */
gboolean filter_is_owners(const Filter *filter);

/* As options for the shell, "--author ada --kind link"; "" if empty. Equal filters give equal
 * text, and filter_parse reads it back. */
char *filter_to_options(const Filter *filter);
Filter *filter_parse(const char *options, GError **error);

/* For people: "author ada, kind link or compile"; "everything" if empty. */
char *filter_describe(const Filter *filter);
