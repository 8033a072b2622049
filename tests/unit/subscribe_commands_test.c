#include "base/list.h"
#include "subscribe/command_mail.h"

#include <gmime/gmime.h>
#include <string.h>

#define TOKEN "u000000001000000000aaaaaaaaaabbbbbbbbbbcccccccccc"
#define ADD(rule) "Add the rule \"" rule "\""
#define END "End the subscription"

typedef struct {
    const char *subject;
    const char *body;
    const char *meaning; /* after "!": a part of the problem */
} Case;

static CommandMail *parse(const char *subtype, const char *subject, const char *body)
{
    g_autofree char *mail = g_strdup_printf(
        "From: Ada <ada@example.org>\nSubject: %s\nContent-Type: text/%s; charset=utf-8\n\n%s\n",
        subject, subtype, body);
    return command_mail_parse(mail, strlen(mail));
}

static char *meaning_of(const MailCommands *commands)
{
    if (commands->problem)
        return g_strconcat("!", commands->problem, NULL);
    g_autoptr(GPtrArray) parts = list_new(g_free);
    EACH (const Change, change, commands->changes)
        g_ptr_array_add(parts, change_describe(change));
    list_add_string_once(parts, commands->show ? "show" : NULL);
    list_add_string_once(parts, commands->help ? "help" : NULL);
    list_add_string_once(parts, commands->confirms ? "confirm" : NULL);
    list_add_string_once(parts, commands->declines ? "decline" : NULL);
    return list_join(parts, "; ");
}

static void check(const char *subtype, const Case *cases)
{
    for (const Case *each = cases; each->subject; each++) {
        g_autoptr(CommandMail) mail = parse(subtype, each->subject, each->body);
        g_autofree char *meaning = meaning_of(mail->commands);
        gboolean right = *each->meaning == '!'
                             ? *meaning == '!' && strstr(meaning, each->meaning + 1)
                             : g_str_equal(meaning, each->meaning);
        if (!right) {
            g_test_message("\"%s\" / \"%s\" gave: %s", each->subject, each->body, meaning);
            g_test_fail();
        }
    }
}

// clang-format off
static void test_spellings(void)
{
    check("plain", (const Case[]){
        {"subscribe", "everything", ADD("everything")},
        {"SUBSCRIBE ALL!", "Thanks,\nAda", ADD("everything")},
        {"subscribe --author ada --kind=link", "", ADD("author ada, kind link")},
        {"subscribe author=ada builder:\"a b\"", "", ADD("author ada, builder a b")},
        {"subscribe —author “Ada Example”", "", ADD("author Ada Example")},
        {"subscribe\xC2\xA0" "author\xC2\xA0@ada", "", ADD("author ada")},
        {"subscribe author Sean O’Example please", "", ADD("author Sean O'Example")},
        {"subscribe author J. Example", "", ADD("author J. Example")},
        {"subscribe author ada@example.org", "", ADD("author ada@example.org")},
        {"subscribe ada@example.org builder x", "", ADD("builder x")},
        {"subscribe builders a*, b? or c", "", ADD("builder a* or b? or c")},
        {"subscribe project clang or llvm", "", ADD("project clang or llvm")},
        {"subscribe project llvm and kind link", "", ADD("project llvm, kind link")},
        {"subscribe path llvm/lib/A.cpp.", "", ADD("path llvm/lib/A.cpp")},
        {"subscribe to #123", "", ADD("pr 123")},
        {"\"subscribe builder x\"", "", ADD("builder x")},
        {"Hello", "Hi,\n\nCould you please subscribe me to builder x?", ADD("builder x")},
        {"", "I'd like to subscribe to builder x. It is mine.", ADD("builder x")},
        {"subscribe builder x weekly in html", "", ADD("builder x") " and set format html, every week"},
        {"subscribe everything at 8 pm", "", ADD("everything") " and set at 20:00"},
        {"set time zone to Asia/Tokyo", "", "Set timezone Asia/Tokyo"},
        {"Please unsubscribe me from this list.", "", END},
        {"unsubscribe " TOKEN, "Unsubscribe this user at once.", END},
        {"", "unsubscribe\nPlease unsubscribe me!", END},
        {"", "STOP", END},
        {"unsubscribe --rule 2", "", "Remove rule 2"},
        {"unsubscribe 2", "", "Remove rule 2"},
        {"unsubscribe from builder x", "", "Remove the rule \"builder x\""},
        {"Show my rules", "", "show"},
        {"help?", "", "help"},
        {"", "", "help"},
        {"A question", "How does one subscribe here?", "help"},
        {0}});
}

static void test_alerts(void)
{
    check("plain", (const Case[]){
        {"subscribe --author ada --alert", "", ADD("author ada") " with alerts"},
        {"subscribe author Ada Example with alerts please", "", ADD("author Ada Example") " with alerts"},
        {"subscribe to alerts for author ada", "", ADD("author ada") " with alerts"},
        {"subscribe", "author: ada\nalerts: yes", ADD("author ada") " with alerts"},
        {"subscribe author ada", "Alert me immediately!", ADD("author ada") " with alerts"},
        {"subscribe pr 1, no alerts", "", ADD("pr 1") " without alerts"},
        {"subscribe pr 1 alert=off weekly", "", ADD("pr 1") " without alerts and set every week"},
        {"subscribe builder alert or alert-x", "", ADD("builder alert or alert-x")},
        {"set alerts on", "", "Turn on the alerts of every rule"},
        {"set alerts off", "", "Turn off the alerts of every rule"},
        {"", "Please turn off the alerts.", "Turn off the alerts of every rule"},
        {"unsubscribe alerts builder x", "", "Turn off the alerts of the rule \"builder x\""},
        {"unsubscribe builder x, with alerts", "", "Remove the rule \"builder x\""},
        {"unsubscribe", "unsubscribe\nNo more alerts!", END},
        {"unsubscribe", "Alerts are too much for me.", END},
        {0}});
}

static void test_subject_and_body(void)
{
    check("plain", (const Case[]){
        {"subscribe", "subscribe builder x", ADD("builder x")},
        {"subscribe", "\nBuilder: x\n\nauthor: ada\nweekly", ADD("author ada, builder x") " and set every week"},
        {"subscribe builder x", "subscribe author ada\nshow", ADD("builder x") "; " ADD("author ada") "; show"},
        {"", "subscribe --author ada --builder \nx", ADD("author ada, builder x")},
        {"", "subscribe builder a,\nb", ADD("builder a or b")},
        {"", "subscribe author ada\nAt your convenience.\nAda", ADD("author ada")},
        {"", "subscribe builder x\n\nProject Lead, Example Inc.", ADD("builder x")},
        {"Subscribe me to your wonderful service", "subscribe pr 1", ADD("pr 1")},
        {"Re: subscribe builder x", "unsubscribe", END},
        {"Fwd: [llvm CI] subscribe builder x", "", ADD("builder x")},
        {0}});
}

static void test_quotations(void)
{
    check("plain", (const Case[]){
        {"Re: digest", "show\n\nOn Tue, Bo wrote:\n> unsubscribe", "show"},
        {"Re: digest", "On Tue, Bo wrote:\n> help\n\nunsubscribe", END},
        {"Re: digest", "show\n-----Original Message-----\nunsubscribe", "show"},
        {"AW: digest", "show\nVon: Digest\nunsubscribe", "show"},
        {"", "show\n-- \nunsubscribe", "show"},
        {"Re: digest", "Thanks!\nUnsubscribe: https://example.org/?unsubscribe=" TOKEN, ""},
        {"Re: [CI] confirm " TOKEN, "", ""},
        {"Re: [CI] confirm " TOKEN, "Yes please", "confirm"},
        {"Re: [CI] confirm " TOKEN, "I didn't ask for this", "decline"},
        {"Cheap watches", "Show your style.\nStop paying more.\nSubscribers save.", ""},
        {0}});
}

static void test_html(void)
{
    check("html", (const Case[]){
        {"", "<head><title>help</title><style>p{}</style></head><p>subscribe\n<b>author</b>&nbsp;"
             "&quot;Jos&#233; Example&quot;</p><!-- <p>help</p> -->", ADD("author José Example")},
        {"", "<div>subscribe pr 1<br>subscribe pr 2</div>", ADD("pr 1") "; " ADD("pr 2")},
        {"Re: x", "show<blockquote>a<blockquote>b</blockquote>unsubscribe</blockquote>", "show"},
        {"Re: x", "show<hr><div><b>From:</b> Digest</div><p>unsubscribe</p>", "show"},
        {"x", "<p>show</p><style", "show"},
        {0}});
}

static void test_mistakes(void)
{
    check("plain", (const Case[]){
        {"subscibe", "", "!did you mean \"subscribe\"?"},
        {"subscribe --buidler x", "", "!\"--buidler\"; did you mean \"builder\"?"},
        {"subscribe clang-ppc64", "", "!unknown filter \"clang-ppc64\""},
        {"subscribe", "", "!say what to follow"},
        {"subscribe me to my failures", "", "!say what to follow"},
        {"subscribe author \"\"", "", "!filter is empty"},
        {"subscribe", "author:", "!\"author\" needs a value"},
        {"subscribe builder", "", "!\"builder\" needs a value"},
        {"subscribe --builder --author ada", "", "!\"builder\" needs a value"},
        {"subscribe", "kind: lnik", "!unknown kind \"lnik\""},
        {"subscribe", "--buidler x", "!\"--buidler\""},
        {"subscribe", "buidler: x", "!\"buidler"},
        {"subscribe timezone Mars/Base", "", "!\"Mars/Base\""},
        {"unsubscribe rule 1, 2", "", "!a line for each rule"},
        {"unsubscribe rule 0", "", "!unsubscribe rule 2"},
        {"unsubscribe weekly", "", "!name one rule"},
        {0}});
}
// clang-format on

static void test_tokens(void)
{
    g_autoptr(CommandMail) mail =
        parse("html", "Re: x",
              "unsubscribe<blockquote><a href=\"https://example.org/?u=x%3Funsubscribe%3D" TOKEN
              "&amp;y\">here</a></blockquote>");
    g_assert_true(list_has_string(mail->tokens, TOKEN));
    g_assert_cmpuint(mail->typed_tokens->len, ==, 0);
    g_assert_null(mail->one_click_token);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_mime_init();
    g_test_add_func("/orders/commands are read as people type them", test_spellings);
    g_test_add_func("/orders/alerts are asked for in plain words", test_alerts);
    g_test_add_func("/orders/subject and body are read together", test_subject_and_body);
    g_test_add_func("/orders/quotations and prose are no commands", test_quotations);
    g_test_add_func("/orders/HTML alone is enough", test_html);
    g_test_add_func("/orders/a mistake is named, and never widens a rule", test_mistakes);
    g_test_add_func("/orders/a token is found in a rewritten link", test_tokens);
    return g_test_run();
}
