#include "mail/automatic.h"

#include "base/list.h"
#include "base/pattern.h"
#include "model/person.h"

gboolean automatic_address(const char *address)
{
    static Pattern robot = PATTERN("(?i)^<?(?:mailer-daemon|postmaster|listserv|majordomo|"
                                   "(?:do[-_.]?not|no)[-_.]?reply|owner-[^@]*|"
                                   "[^@]*-(?:request|owner|bounces?))(?:\\+[^@]*)?(?:@|>?$)");
    return address && pattern_test(&robot, address);
}

static gboolean has_telling_field(const Head *head)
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
        g_autofree char *value = head_text(head, fields[i].name);
        if (value && pattern_test(&fields[i].value, value))
            return TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *value = head_raw(head, marks[i]);
        if (value)
            return TRUE;
    }
    return FALSE;
}

gboolean automatic_mail(const Head *head)
{
    g_autoptr(GPtrArray) senders = head_people(head, "From");
    EACH (const Person, sender, senders)
        if (automatic_address(sender->address))
            return TRUE;
    g_autofree char *return_path = head_raw(head, "Return-Path");
    return automatic_address(return_path) || has_telling_field(head);
}
