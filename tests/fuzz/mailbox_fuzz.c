/* Files of every form, down to the mails in digests and forwards. */
#include "fuzz.h"
#include "mail/recognise.h"
#include "mail/triage.h"
#include "source/file/mail_file.h"

static gboolean take_mail(const RawMail *mail, G_GNUC_UNUSED gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    g_ptr_array_unref(recognise_mail(mail, &PROJECT_LLVM, FUZZ_NOW));
    return TRUE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SourceSink sink = {.wanted = triage_wanted, .mail = take_mail, .reporter = LLVM_REPORTER};
    FileReader reader = {.sink = &sink, .name = "input"};
    if (size > 0)
        mail_file_read(input_from_memory((const char *)data, size), &reader, NULL);
    return 0;
}
