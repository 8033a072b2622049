#include "source/file/folder_listing.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "source/file/local_file.h"

#include <dirent.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdint.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static void list_folder(FolderListing *listing, const char *path, ListedPlace kind);

guint64 folder_listing_hash(const char *name, guint64 number)
{
    guint32 sum = libdeflate_crc32(0, name, strlen(name));
    return libdeflate_crc32(sum, &number, sizeof number);
}

static gboolean has_folder(const char *path, const char *name)
{
    g_autofree char *inner = g_build_filename(path, name, NULL);
    return g_file_test(inner, G_FILE_TEST_IS_DIR);
}

/* Two of the three folders are required: a copy often loses an empty one, and any folder may have
 * one called "new". */
static gboolean is_maildir(const char *path)
{
    return has_folder(path, "cur") + has_folder(path, "new") + has_folder(path, "tmp") >= 2;
}

static void record_failure(FolderListing *listing, const char *path)
{
    GError *error = NULL;
    local_file_fail(path, &error);
    error_keep_first(&listing->error, error);
}

static void add_to_stamp(FolderListing *listing, const char *name, const struct stat *status)
{
    listing->stamp += folder_listing_hash(name, local_file_changed(status) + status->st_size);
    listing->last_change = MAX(listing->last_change, local_file_changed(status));
}

/* Returns FALSE for a folder that was already visited, as happens through symbolic links. */
static gboolean visit(FolderListing *listing, const char *path, const struct stat *status)
{
    char *identity =
        g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    if (!g_hash_table_add(listing->visited, identity))
        return FALSE;
    listing->layout += folder_listing_hash(path, status->st_ino);
    return TRUE;
}

static void add_folder(FolderListing *listing, const ListedFile *entry, const struct stat *status)
{
    g_autofree char *path = g_build_filename(entry->folder, entry->name, NULL);
    gboolean in_maildir = entry->kind == LISTED_BESIDE_MAILDIR, maildir = is_maildir(path);
    if ((in_maildir && strcmp(entry->name, "tmp") == 0) || (*entry->name == '.' && !maildir) ||
        !visit(listing, path, status))
        return;
    if (in_maildir && (strcmp(entry->name, "cur") == 0 || strcmp(entry->name, "new") == 0)) {
        add_to_stamp(listing, path, status);
        g_ptr_array_add(listing->mail_folders, g_steal_pointer(&path));
    } else {
        list_folder(listing, path, maildir ? LISTED_BESIDE_MAILDIR : LISTED_PLAIN);
    }
}

static void add_file(FolderListing *listing, ListedFile entry, const struct stat *status)
{
    if (entry.kind != LISTED_IN_MAILDIR)
        add_to_stamp(listing, entry.name, status);
    entry.name = g_string_chunk_insert(listing->strings, entry.name);
    entry.changed = local_file_changed(status);
    g_array_append_val(listing->files, entry);
}

static void list_folder(FolderListing *listing, const char *path, ListedPlace kind)
{
    g_autoptr(DIR) folder = opendir(path);
    if (!folder) {
        record_failure(listing, path);
        return;
    }
    ListedFile entry = {.folder = g_string_chunk_insert(listing->strings, path), .kind = kind};
    for (const struct dirent *found; errno = 0, (found = readdir(folder));) {
        struct stat status;
        entry.name = found->d_name;
        if (strcmp(entry.name, ".") == 0 || strcmp(entry.name, "..") == 0)
            continue;
        if (fstatat(dirfd(folder), entry.name, &status, 0) != 0) {
            if (errno != ENOENT && errno != ELOOP)
                break;
        } else if (S_ISDIR(status.st_mode) && kind != LISTED_IN_MAILDIR) {
            add_folder(listing, &entry, &status);
        } else if (S_ISREG(status.st_mode) && *entry.name != '.') {
            add_file(listing, entry, &status);
        }
    }
    if (errno)
        record_failure(listing, path);
}

FolderListing *folder_listing_new(const char *root)
{
    FolderListing *listing = g_new(FolderListing, 1);
    *listing =
        (FolderListing){.files = g_array_new(FALSE, FALSE, sizeof(ListedFile)),
                        .mail_folders = list_new(g_free),
                        .visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .strings = g_string_chunk_new(64 * KIB)};
    struct stat status;
    if (stat(root, &status) == 0)
        visit(listing, root, &status);
    list_folder(listing, root, is_maildir(root) ? LISTED_BESIDE_MAILDIR : LISTED_PLAIN);
    return listing;
}

/* Sorts by name before folder, since names in a Maildir start with the time of delivery. */
static int compare_files(gconstpointer a, gconstpointer b)
{
    const ListedFile *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->folder, second->folder);
}

static int compare_backwards(gconstpointer a, gconstpointer b)
{
    return strcmp(b, a);
}

void folder_listing_complete(FolderListing *listing)
{
    /* Mail moves from new/ to cur/, so listing new/ first misses none. */
    list_sort(listing->mail_folders, compare_backwards);
    EACH (const char, path, listing->mail_folders)
        list_folder(listing, path, LISTED_IN_MAILDIR);
    g_array_sort(listing->files, compare_files);
}

void folder_listing_free(FolderListing *listing)
{
    g_array_unref(listing->files);
    g_clear_error(&listing->error);
    g_ptr_array_unref(listing->mail_folders);
    g_hash_table_unref(listing->visited);
    g_string_chunk_free(listing->strings);
    g_free(listing);
}
