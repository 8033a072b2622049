#include "subscribe/web_page.h"

#include "base/json.h"
#include "base/text.h"
#include "subscribe/access.h"

void web_page_set(WebPage *page, const char *name, const char *value)
{
    g_hash_table_insert(page->query, g_strdup(name), g_strdup(value));
}

void web_page_keep_typed(WebPage *page)
{
    static const char *const others[] = {"action",     "address", "alert", "commit_address",
                                         "everything", "rule",    NULL};
    const char *const *lists[] = {filter_key_names, recipient_preference_names, others};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            web_page_set(page, *name, web_request_field(page->form, *name));
    /* A browser does not send an unticked box, and the next page must not tick it again. */
    if (!*web_request_field(page->form, "alert"))
        web_page_set(page, "alert", "no");
}

void web_page_refuse(WebPage *page, const char *problem)
{
    g_autofree char *line = text_one_line(problem);
    g_autofree char *signature = access_sign_text(page->context, line);
    web_page_keep_typed(page);
    web_page_set(page, "problem", line);
    web_page_set(page, "signature", signature);
}

const char *web_page_problem(const WebPage *page)
{
    const char *problem = web_request_field(page->query, "problem");
    const char *signature = web_request_field(page->query, "signature");
    return *problem && access_is_signed_text(page->context, problem, signature) ? problem : NULL;
}

void web_page_show(WebPage *page, const char *template, const char *title)
{
    page->template = template;
    json_put_text(page->model, "title", title);
}

void web_page_notice(WebPage *page, const char *title, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_take_text(page->model, "notice", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    web_page_show(page, WEB_PAGE_NOTICE, title);
}

void web_page_unsubscribed(WebPage *page)
{
    web_page_notice(page, "You are unsubscribed", "We will send no more digests or alerts to %s.",
                    page->address);
}

void web_page_describe_change(const WebPage *page, cJSON *object, const Change *change,
                              const char *address)
{
    json_take_text(object, "sentence", change_describe(change));
    if (!page->preview || !change->filter || change->removes)
        return;
    change->filter->subscriber = address;
    rule_preview_put(page->preview, object, change->filter);
}
