/* Buildbot's builders and workers. */
#pragma once

#include "model/build.h"
#include "store/store.h"

/* Only one Buildbot is asked, so this forgets the builders and builds of any other. With "", it
 * forgets all, so that they are read again. */
void builders_choose_master(Store *store, const char *master);

/* Adds the builder if it is new. */
void builders_add(Store *store, const char *name);

/* NULL if there is none. */
BuilderState *builders_find(Store *store, const char *name);

/* BuilderState *, by name. */
GPtrArray *builders_all(Store *store);

/* The names (char *) of those whose `changed_since` is set. */
GPtrArray *builders_changed(Store *store);

/* Stores all but `projects` and `looked`. */
void builders_put(Store *store, const BuilderState *state);

/* Records the step with which the builder's passes end. */
void builders_set_last_step(Store *store, gint64 builder, const char *step);

/* Marks a builder's timeline as changed from `time` on. With no name, it marks all. */
void builders_mark_changed(Store *store, const char *name, gint64 time);

/* Records that a builder's builds were listed. With no name, all were. */
void builders_set_looked(Store *store, const char *name, gint64 now);

/* Removes the builder unless it has a build or a report from `since` on. */
void builders_remove_if_idle(Store *store, const BuilderState *state, gint64 since);

/* `host` is what its owner wrote of the machine, and may be NULL. `builders` holds names. */
void builders_put_worker(Store *store, const char *name, const char *host,
                         const GPtrArray *builders, gboolean is_connected);

/* Removes all workers but those with these names. */
void builders_keep_workers(Store *store, const GPtrArray *names);

/* Their names, as char *. */
GPtrArray *builders_workers_of(Store *store, const char *builder);

/* NULL if it is not known. */
char *builders_host_of(Store *store, const char *worker);
