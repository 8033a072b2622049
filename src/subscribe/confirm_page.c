/* The page that carries out a request: "?confirm=TOKEN". */
#include "base/json.h"
#include "base/list.h"
#include "store/requests.h"
#include "subscribe/reply.h"
#include "subscribe/subscribers.h"
#include "subscribe/web_page.h"

static gboolean post(WebPage *page, GError **error)
{
    const Context *context = page->context;
    g_autoptr(GPtrArray) changes = requests_changes(context->store, page->row);
    if (changes->len == 0)
        return TRUE;
    g_autoptr(GError) refusal = NULL;
    if (!subscriptions_apply_all(context, page->address, changes, &refusal)) {
        web_page_refuse(page, refusal->message);
        return TRUE;
    }
    requests_confirm(context->store, page->row);
    g_autoptr(Recipient) after = subscriptions_find(context, page->address);
    if (!after || (page->subscriber && page->subscriber->generation == after->generation))
        return TRUE;
    page->queued_mail = TRUE;
    Reply welcome = {.address = page->address, .proven = TRUE, .welcome = TRUE};
    return reply_send_status(context, &welcome, error);
}

static void show_request(WebPage *page, const GPtrArray *changes)
{
    web_page_show(page, "subscribe/confirm.html", "Please confirm");
    json_put_flag(page->model, "removes_last_rule",
                  subscriptions_removes_last_rule(page->subscriber, changes));
    cJSON *requests = json_put_array(page->model, "requests");
    EACH (const Change, change, changes)
        web_page_describe_change(page, json_append_object(requests), change, page->address);
}

/* A link that has been used leads to the subscription as it now stands. */
static void show(WebPage *page)
{
    g_autoptr(GPtrArray) changes = requests_changes(page->context->store, page->row);
    if (changes->len && !web_page_problem(page)) {
        show_request(page, changes);
        return;
    }
    subscribers_put_subscription(page->model, page->context, page->subscriber, page->preview);
    if (changes->len)
        web_page_show(page, WEB_PAGE_NOTICE, "That cannot be done");
    else if (page->subscriber)
        web_page_show(page, WEB_PAGE_NOTICE, "You are subscribed");
    else
        web_page_unsubscribed(page);
}

const WebRoute confirm_route = {"confirm", TOKEN_CONFIRM, post, show};
