#include "deliver/transfer.h"

#include "base/pattern.h"

GQuark transfer_error_quark(void)
{
    return g_quark_from_static_string("botdigest-send-error");
}

gboolean transfer_is_bad_address(const char *answer)
{
    static Pattern bad_address = PATTERN("(?<![\\d.])5\\.1\\.\\d{1,3}(?!\\.?\\d)");
    /* 5.1.7 and 5.1.8 are about us, and servers give them, and 5.1.0, as late as at RCPT. Taken
     * for the recipient's fault, one mistake in the config would suspend every subscriber. */
    static Pattern about_sender =
        PATTERN("(?i)(?<![\\d.])5\\.1\\.[78](?!\\.?\\d)|"
                "\\bsender(?:'s)? (?:address|domain|rejected|denied|verif)");
    return pattern_test(&bad_address, answer) && !pattern_test(&about_sender, answer);
}
