/* A commit on main, and what it says it does to earlier ones. */
#pragma once

#include "base/moment.h"
#include "model/project.h"

/* A regular expression for what stands before the number of a PR. */
#define COMMIT_PR_MARK "(?:#|(?i:gh)-)"

/* The last entry of a list of files that was cut. It stands for the missing files, and since it is
 * in no known folder, it is neither a test nor docs and can reach anything. */
#define COMMIT_MORE_FILES "..."

/* How far from a hit commit_flake_key finds a commit. */
#define COMMIT_FLAKE_REACH (30 * DAY)

typedef enum { ACTION_NONE, ACTION_REVERT, ACTION_RELAND, ACTION_FIX } Action;

/* A target is a PR as "#123", 7 to 40 digits of a commit's SHA, or a commit_build_key. */
typedef struct {
    Action action;
    GPtrArray *body_targets; /* char *, like the next two: what the action is done to */
    GPtrArray *title_targets;
    GPtrArray *mentions;     /* all that it refers to other than in passing */
    char *title_key;         /* the title without reverts, relands, numbers and punctuation */
    gboolean is_repair;      /* by its own words, whether or not it says of what */
    gboolean is_partial;     /* it says that it reverts only a part of its targets */
    gboolean moves_test;     /* its title speaks of moving, renaming or deleting a test */
    gboolean disables;       /* it speaks of switching something off, which may be a test */
    gboolean is_about_flake; /* it speaks of something that fails only at times */
} Intent;

typedef struct {
    char *sha;
    int pr; /* from a final "(#N)" or "(GH-N)"; a direct push may end with someone else's */
    gint64 time;
    char *author; /* may be NULL */
    char *title;  /* without that number */
    char *message;
    char *url;          /* its page, if Buildbot gave one */
    GPtrArray *files;   /* char * */
    GPtrArray *removed; /* char *: those of `files` that are gone; only its mail tells */
    Intent intent;
    gboolean reverts_stored_commit; /* its message does so by SHA; set when it is loaded */
    gint64 position; /* as in BranchCommit, and set likewise; 0 if Buildbot has not given it */
} Commit;

Commit *commit_new(void);
void commit_free(Commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)

/* Whether `files` (char *) is known, and was not cut. */
gboolean commit_files_are_whole(const GPtrArray *files);

/* Sets the title, the PR and the message from the text between `start` and `end`. */
void commit_read_message(Commit *commit, const char *start, const char *end);

/* The page of the PR `pr`, or else that of `commit`; NULL if neither is known. One of the two may
 * be 0 or NULL. */
char *commit_page(const Project *project, int pr, const Commit *commit);

/* Whether a build of the commit at `position` is known to contain this one. */
gboolean commit_is_in_build(const Commit *commit, gint64 position);

/* Whether one of `commits` (const Commit *) is in a build at `last`, and not in one at `after`. */
gboolean commit_any_between(const GPtrArray *commits, gint64 after, gint64 last);

/* Whether only a mail tells of `commit`, and dates it before a `target` that Buildbot has given.
 * It then cannot act on that. `target` may be NULL. */
gboolean commit_is_backdated(const Commit *commit, const Commit *target);

void commit_intent_clear(Intent *intent);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Intent, commit_intent_clear)

/* Whether it is a revert or a reland. */
gboolean commit_is_undoing(const Commit *commit);

gboolean commit_target_is_sha(const char *target);

/* The store finds related commits by keys. One that may act on a change mentions at least one of
 * that change's keys. Both functions return char *. */
GPtrArray *commit_keys(int pr, const char *sha, const char *title_key);
GPtrArray *commit_mentioned_keys(const Commit *commit);
gboolean commit_key_is_title(const char *key);

/* Returns the key that a commit mentions if it may repair this file on the day of `time`. */
char *commit_file_key(const char *path, gint64 time);

/* Returns the key that a commit mentions if it deletes or moves this test. */
char *commit_removal_key(const char *path);

/* Returns the key that a commit mentions if it may end a flake that hit this file at `time`. */
char *commit_flake_key(const char *path, gint64 time);

/* Returns the key that a commit mentions if it links this build. All spellings of a
 * build's URL, and the pages of its steps, have one key. Returns NULL for any other URL. */
char *commit_build_key(const char *build_url);

/* Whether its message links the build with this key, other than in passing. `key` may be NULL. */
gboolean commit_links_build(const Commit *commit, const char *key);
