#include "source_collector.h"

#include "base/cleanup.h"
#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "mail/headers.h"
#include "model/project.h"
#include "source/file/mail_file.h"

#include <ftw.h>
#include <string.h>

static char *scratch; /* the folder of the test under way */

static gboolean keep_mail(const RawMail *mail, gpointer data, GError **error)
{
    Collector *collector = data;
    if (collector->mails->len + 1 == collector->room)
        return error_set(error, ERROR_IO, "the sink is full");
    g_ptr_array_add(collector->mails, g_strndup(mail->bytes, mail->length));
    g_string_append(collector->flags, mail->oversized ? "o" : mail->lossy ? "l" : "w");
    collector->arrival = mail->arrival;
    return TRUE;
}

static gboolean keep_cursor(const char *cursor, gpointer data, G_GNUC_UNUSED GError **error)
{
    Collector *collector = data;
    text_replace(&collector->cursor, g_strdup(cursor));
    collector->checkpoints++;
    return TRUE;
}

Collector *collector_new(void)
{
    Collector *collector = g_new(Collector, 1);
    *collector = (Collector){.mails = list_new(g_free),
                             .flags = g_string_new(NULL),
                             .sink = {.mail = keep_mail,
                                      .checkpoint = keep_cursor,
                                      .data = collector,
                                      .reporter = LLVM_REPORTER}};
    return collector;
}

void collector_free(Collector *collector)
{
    g_ptr_array_unref(collector->mails);
    g_string_free(collector->flags, TRUE);
    g_free(collector->cursor);
    g_clear_error(&collector->error);
    g_free(collector);
}

Collector *collector_of(const char *bytes, gssize length)
{
    Collector *collector = collector_new();
    FileReader reader = {.sink = &collector->sink, .name = "file"};
    Input *input = input_from_memory(bytes, length < 0 ? strlen(bytes) : (gsize)length);
    gboolean good = mail_file_read(input, &reader, &collector->error) &&
                    (!reader.empty || mail_file_fail_empty(reader.name, &collector->error));
    g_assert_cmpint(good, ==, collector->error == NULL);
    return collector;
}

const char *collector_subjects(Collector *collector)
{
    g_autoptr(GPtrArray) subjects = list_new(g_free);
    EACH (const char, mail, collector->mails) {
        Headers head = headers_of(mail, strlen(mail));
        char *subject = headers_raw(&head, "Subject");
        g_ptr_array_add(subjects, subject ? subject : g_strdup("-"));
    }
    g_autofree char *joined = list_join(subjects, " ");
    return g_intern_string(joined);
}

const char *collector_poll(Collector *collector, const char *path, gint64 since)
{
    SourceConfig source = {.name = "test", .account.url = (char *)path};
    g_autofree char *cursor = g_strdup(collector->cursor);
    g_ptr_array_set_size(collector->mails, 0);
    g_string_truncate(collector->flags, 0);
    g_clear_error(&collector->error);
    collector->checkpoints = 0;
    gboolean good = source_read(&source, cursor, since, 0, &collector->sink, &collector->error);
    g_assert_cmpint(good, ==, collector->error == NULL);
    return collector_subjects(collector);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_scratch(G_GNUC_UNUSED gpointer data)
{
    g_assert_cmpint(nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS), ==, 0);
    text_replace(&scratch, NULL);
}

const char *collector_path(const char *name)
{
    if (!scratch) { /* GLib's own isolated folders leak, which LeakSanitizer reports */
        scratch = g_dir_make_tmp("botdigest-test-XXXXXX", NULL);
        g_test_queue_destroy(remove_scratch, scratch);
    }
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(parent, 0700), ==, 0);
    return g_intern_string(path);
}

const char *collector_write(const char *name, const char *mode, const char *text)
{
    g_autoptr(FILE) file = fopen(collector_path(name), mode);
    g_assert_true(file && fputs(text, file) >= 0);
    return collector_path(name);
}
