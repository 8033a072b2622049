#include "subscribe/web_response.h"

#include "base/json.h"
#include "base/text.h"

void web_response_show(WebResponse *response, const char *template, const char *title)
{
    response->template = template;
    json_put_text(response->model, "title", title);
}

void web_response_notice(WebResponse *response, const char *title, const char *text)
{
    web_response_show(response, "subscribe/notice.html", title);
    json_put_text(response->model, "notice", text);
}

void web_response_error(WebResponse *response, HttpStatus status, const char *problem)
{
    response->status = status;
    json_take_text(response->model, "problem", text_one_line(problem));
}

char *web_response_token_address(WebResponse *response, const char *name, TokenPurpose purpose,
                                 gint64 *row)
{
    const char *token = web_request_field(response->request->query, name);
    char *address = subscriptions_token_address(response->context, token, purpose, row);
    if (!address) {
        response->status = HTTP_FORBIDDEN;
        web_response_notice(
            response, "This link is not valid",
            "It has expired or been cut short, or its subscription has ended. Copy all of "
            "it from the mail, or ask for a new one.");
    }
    return address;
}

void web_response_unsubscribed(WebResponse *response)
{
    web_response_notice(response, "You are unsubscribed", "We will send you no more digests.");
}
