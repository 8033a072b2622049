#include "deliver/transfer.h"

#include "base/pattern.h"

G_DEFINE_QUARK(botdigest_send_error, transfer_error)

gboolean transfer_is_bad_address(const char *answer)
{
    static Pattern bad_address = PATTERN("(?<![\\d.])5\\.1\\.\\d{1,3}(?!\\.?\\d)");
    /* 5.1.7, 5.1.8 and some 5.1.0 answers are about the sender, even in reply to RCPT. If they
     * counted against the recipient, one mistake in the config would suspend every subscriber. */
    static Pattern about_sender =
        PATTERN("(?i)(?<![\\d.])5\\.1\\.[78](?!\\.?\\d)|"
                "\\bsender(?:'s)? (?:address|domain|rejected|denied|verif)");
    return pattern_test(&bad_address, answer) && !pattern_test(&about_sender, answer);
}
