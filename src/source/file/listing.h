/* The files below a folder, knowing the layout of Maildirs. */
#pragma once

#include <glib.h>

typedef enum {
    LISTED_PLAIN,
    LISTED_IN_MAILDIR,     /* in cur/ or new/ */
    LISTED_BESIDE_MAILDIR, /* most likely a mail server's index */
} ListedKind;

typedef struct {
    const char *folder;
    const char *name;
    gint64 changed; /* see local_file_changed */
    ListedKind kind;
} Listed;

typedef struct {
    GArray *files;      /* Listed */
    guint64 layout;     /* differs when a folder is added, removed or replaced */
    guint64 stamp;      /* differs when any mail is added or changed */
    gint64 last_change; /* of anything that the stamp covers */
    GError *error;      /* about the first folder that could not be listed */

    GPtrArray *mail_folders; /* each cur/ and new/ */
    GHashTable *visited;
    GStringChunk *strings;
} Listing;

/* Leaves out the files in Maildirs, which are many and are not needed for the stamp. */
Listing *listing_new(const char *root);

/* Adds those, and sorts all by name. */
void listing_complete(Listing *listing);

void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* A hash of a name and a number, for sums that do not depend on order. */
guint64 listing_hash(const char *name, guint64 number);
