/* Lists the files below a folder, which may be or contain Maildirs. */
#pragma once

#include <glib.h>

typedef enum {
    LISTED_PLAIN,
    LISTED_IN_MAILDIR,     /* in cur/ or new/ */
    LISTED_BESIDE_MAILDIR, /* most likely a mail server's index */
} ListedPlace;

typedef struct {
    const char *folder;
    const char *name;
    gint64 changed; /* see local_file_changed */
    ListedPlace kind;
} ListedFile;

typedef struct {
    GArray *files;      /* ListedFile */
    guint64 layout;     /* differs when a folder is added, removed or replaced */
    guint64 stamp;      /* differs when any mail is added or changed */
    gint64 last_change; /* the newest change time of anything that the stamp covers */
    GError *error;      /* about the first folder that could not be listed */

    GPtrArray *mail_folders; /* each cur/ and new/ */
    GHashTable *visited;
    GStringChunk *strings;
} FolderListing;

/* Lists all but the mail files of Maildirs, which are many and are not needed for the stamp. */
FolderListing *folder_listing_new(const char *root);

/* Adds the mail files of Maildirs, and sorts all files by name. */
void folder_listing_complete(FolderListing *listing);

void folder_listing_free(FolderListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderListing, folder_listing_free)

/* Hashes a name and a number. Callers add these hashes up, so that order does not matter. */
guint64 folder_listing_hash(const char *name, guint64 number);
