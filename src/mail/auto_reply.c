#include "mail/auto_reply.h"

#include "base/list.h"
#include "base/pattern.h"
#include "model/person.h"

gboolean auto_reply_is_robot_address(const char *address)
{
    static Pattern robot = PATTERN("(?i)^<?(?:mailer-daemon|postmaster|listserv|majordomo|"
                                   "(?:do[-_.]?not|no)[-_.]?reply|owner-[^@]*|"
                                   "[^@]*-(?:request|owner|bounces?))(?:\\+[^@]*)?(?:@|>?$)");
    return pattern_test(&robot, address);
}

static gboolean has_automatic_field(const Headers *headers)
{
    static struct {
        const char *name;
        Pattern value;
    } fields[] = {
        {"Auto-Submitted", PATTERN("(?i)^(?!no\\b)")},
        {"Precedence", PATTERN("(?i)bulk|list|junk|auto.?reply")},
        {"Return-Path", PATTERN("^(?:<\\s*>)?$")},
        {"Content-Type", PATTERN("(?i)^multipart/report")},
        {"X-Auto-Response-Suppress", PATTERN("(?i)\\b(?:all|autoreply)\\b")},
        {"X-Spam-Flag", PATTERN("(?i)^yes")},
        /* For the responders that set no field. */
        {"Subject", PATTERN("(?i)^\\W*(?:auto(?:matic|mated)?[- ]?(?:reply|response)|auto:|"
                            "out of (?:the )?office|automatische antwort|abwesenheit|"
                            "r..ponse automatique|respuesta autom|undeliver|returned mail|"
                            "failure notice|(?:mail )?delivery (?:status|fail))")},
    };
    static const char *const marks[] = {
        "List-Id",     "List-Post",     "List-Unsubscribe",    "Mailing-List", "X-BeenThere",
        "X-Autoreply", "X-Autorespond", "X-Failed-Recipients", "X-Loop",       "X-Botdigest",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *value = headers_text(headers, fields[i].name);
        if (pattern_test(&fields[i].value, value))
            return TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *value = headers_raw(headers, marks[i]);
        if (value)
            return TRUE;
    }
    return FALSE;
}

gboolean auto_reply_is_automatic(const Headers *headers)
{
    g_autoptr(GPtrArray) senders = headers_people(headers, "From");
    EACH (const Person, sender, senders)
        if (auto_reply_is_robot_address(sender->address))
            return TRUE;
    g_autofree char *return_path = headers_raw(headers, "Return-Path");
    return auto_reply_is_robot_address(return_path) || has_automatic_field(headers);
}
