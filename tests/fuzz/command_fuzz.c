/* Mail to the command mailbox: commands, tokens and bounces. */
#include "fuzz.h"
#include "subscribe/command_mail.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(CommandMail) mail = command_mail_parse((const char *)data, size);
    fuzz_assert_clean(mail->sender);
    fuzz_assert_clean(mail->message_id);
    return 0;
}
