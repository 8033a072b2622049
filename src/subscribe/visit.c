#include "subscribe/visit.h"

#include "base/text.h"
#include "render/json.h"

void visit_show(Visit *visit, const char *template, const char *title)
{
    visit->template = template;
    json_put_text(visit->context, "title", title);
}

void visit_notice(Visit *visit, const char *title, const char *text)
{
    visit_show(visit, "subscribe/notice.html", title);
    json_put_text(visit->context, "notice", text);
}

void visit_complain(Visit *visit, HttpStatus status, const char *problem)
{
    visit->status = status;
    json_take_text(visit->context, "problem", text_one_line(problem));
}

char *visit_token_address(Visit *visit, const char *name, TokenPurpose purpose, gint64 *row)
{
    const char *token = web_request_field(visit->request->query, name);
    char *address = desk_token_address(visit->desk, token, purpose, row);
    if (!address) {
        visit->status = HTTP_FORBIDDEN;
        visit_notice(visit, "This link is not valid",
                     "It has expired or been cut short, or its subscription has ended. Copy all of "
                     "it from the mail, or ask for a new one.");
    }
    return address;
}

void visit_say_goodbye(Visit *visit)
{
    visit_notice(visit, "You are unsubscribed", "We will send you no more digests.");
}
