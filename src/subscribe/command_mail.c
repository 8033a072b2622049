#include "subscribe/command_mail.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "mail/auto_reply.h"
#include "mail/unquoted_text.h"
#include "model/address.h"
#include "model/person.h"

#define TOKENS_MAX 8
#define ATTRIBUTION_LINES 3
#define KEY_DIGITS 32
#define TOKEN "([cmu][0-9a-f]{48})"

/* Adds the first group of each match, up to TOKENS_MAX. */
static void find_all(GPtrArray *found, Pattern *pattern, const char *text)
{
    EACH_MATCH (match, pattern, text) {
        if (found->len >= TOKENS_MAX)
            break;
        g_autofree char *one = pattern_group(match, 1);
        list_add_string_once(found, one);
    }
}

/* A token may follow any character, because link scanners turn the "=" before it into "%3D". */
static void find_tokens(GPtrArray *tokens, const char *text)
{
    static Pattern token = PATTERN("(?i)" TOKEN "(?![0-9a-z])");
    find_all(tokens, &token, text);
}

static void read_tokens(CommandMail *mail, const MailBody *body, const char *subject,
                        const GPtrArray *lines)
{
    static Pattern after_command = PATTERN("(?i)^(?:unsubscribe|subscribe|show)\\b.* " TOKEN);
    find_tokens(mail->typed_tokens, subject);
    EACH (const char, line, lines)
        if (pattern_test(&after_command, line))
            find_tokens(mail->typed_tokens, line);
    EACH (const char, token, mail->typed_tokens)
        list_add_string_once(mail->tokens, token);
    find_tokens(mail->tokens, body->text);
    find_tokens(mail->tokens, body->html);
}

/* Someone who writes below the quotation leaves "On Monday, CI wrote:" at the top. */
static const char *first_line(const GPtrArray *lines)
{
    static Pattern attribution = PATTERN("(?::|：)$");
    for (guint i = 0; i < ATTRIBUTION_LINES && i + 2 < lines->len && *(char *)lines->pdata[i]; i++)
        if (pattern_test(&attribution, lines->pdata[i]) && !*(char *)lines->pdata[i + 1])
            return lines->pdata[i + 2];
    return lines->len ? lines->pdata[0] : "";
}

static void read_note(CommandMail *mail, const MailBody *body, const GPtrArray *lines)
{
    static Pattern id = PATTERN("<([!-;=?-~]{1,250})>");
    static Pattern link = PATTERN("(n[0-9a-f]{48}i[0-9a-f]{12})(?![0-9a-z])");
    mail->is_note = note_parse(first_line(lines), &mail->statement);
    g_autofree char *parent = headers_raw(&body->headers, "In-Reply-To");
    g_autofree char *ancestors = headers_raw(&body->headers, "References");
    find_all(mail->references, &id, parent);
    find_all(mail->references, &id, ancestors);
    g_autoptr(GPtrArray) tokens = list_new(g_free);
    find_all(tokens, &link, body->text);
    find_all(tokens, &link, body->html);
    mail->note_token = tokens->len == 1 ? g_strdup(tokens->pdata[0]) : NULL;
}

static char *sender_of(const Headers *headers)
{
    g_autoptr(GPtrArray) people = headers_people(headers, "From");
    const Person *only = people->len == 1 ? people->pdata[0] : NULL;
    return only && only->address ? address_parse(only->address, NULL) : NULL;
}

/* The content counts too: a Message-ID may be missing, or repeated by a careless program. */
static char *key_of(const MailBody *body)
{
    static const char *const fields[] = {"Message-ID", "From", "Date", "Subject"};
    g_autoptr(GString) identity = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *value = headers_text(&body->headers, fields[i]);
        g_string_append_printf(identity, "%s\n", value ? value : "");
    }
    g_autofree char *content = text_one_line(body->text ? body->text : body->html);
    return text_hash(g_string_append(identity, content ? content : "")->str, KEY_DIGITS);
}

/* Someone who writes about subscribing in words that we do not follow gets the help. Other mail
 * gets nothing: most of it is spam, with a stranger's address on it. */
static gboolean asks_for_help(const char *subject, const GPtrArray *lines)
{
    static Pattern topic = PATTERN("(?i)subscribe\\b|^subscriptions?$");
    EACH (const char, line, lines)
        if (pattern_test(&topic, line))
            return TRUE;
    return pattern_test(&topic, subject) || (!*subject && lines->len == 0);
}

CommandMail *command_mail_parse(const char *bytes, gsize length)
{
    static Pattern plain_id = PATTERN("(<[!-;=?-~]{1,250}>)");
    static Pattern one_click = PATTERN("(?i)^unsubscribe(?: |%20|\\+)" TOKEN "$");
    length = MIN(length, COMMAND_MAIL_BYTES);
    Headers block = headers_of(bytes, length);
    g_autoptr(MailBody) body = body_parse(&block, length, 0);
    g_autofree char *id = headers_raw(&body->headers, "Message-ID");
    g_autofree char *written = headers_text(&body->headers, "Subject");
    g_autofree char *subject = unquoted_text_plain(written ? written : "");
    char *one_click_token = pattern_capture(&one_click, subject, 1);
    /* The body of such a mail is the provider's own text, so it is not read for commands. */
    g_autoptr(GPtrArray) lines = one_click_token ? list_new(g_free) : unquoted_text_lines(body);
    CommandMail *mail = g_new(CommandMail, 1);
    *mail = (CommandMail){
        .key = key_of(body),
        .time = headers_time(&body->headers),
        .sender = sender_of(&body->headers),
        .message_id = pattern_capture(&plain_id, id, 1),
        .automatic = auto_reply_is_automatic(&body->headers),
        .bounce = body->excess ? NULL : bounce_parse(bytes, length),
        .commands = mail_commands_parse(one_click_token ? "unsubscribe" : subject, lines),
        .typed_tokens = list_new(g_free),
        .tokens = list_new(g_free),
        .one_click_token = one_click_token,
        .references = list_new(g_free),
    };
    read_tokens(mail, body, subject, lines);
    read_note(mail, body, lines);
    if (!mail_commands_any(mail->commands) && !mail->commands->declines && mail->tokens->len == 0)
        mail->commands->help = asks_for_help(subject, lines);
    return mail;
}

void command_mail_free(CommandMail *mail)
{
    g_free(mail->key);
    g_free(mail->sender);
    g_free(mail->message_id);
    g_clear_pointer(&mail->bounce, bounce_free);
    mail_commands_free(mail->commands);
    g_ptr_array_unref(mail->typed_tokens);
    g_ptr_array_unref(mail->tokens);
    g_free(mail->one_click_token);
    g_ptr_array_unref(mail->references);
    g_free(mail->note_token);
    g_free(mail);
}
