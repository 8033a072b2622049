#include "subscribe/command_parser.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "subscribe/command_arguments.h"

#include <string.h>

#define CHANGES_MAX 10
#define SENTENCE_MAX_BYTES 8000
#define SHOWN_CHARS 80
#define VERB_MAX_BYTES 14

typedef enum { VERB_NONE, VERB_ADD, VERB_REMOVE, VERB_SHOW, VERB_HELP, VERB_CONFIRM } Verb;

static MailCommands *mail_commands_new(void)
{
    MailCommands *commands = g_new(MailCommands, 1);
    *commands = (MailCommands){.changes = list_new(change_free), .addresses = list_new(g_free)};
    return commands;
}

void mail_commands_free(MailCommands *commands)
{
    g_ptr_array_unref(commands->changes);
    g_ptr_array_unref(commands->addresses);
    g_free(commands->problem);
    g_free(commands->bare_problem);
    g_free(commands);
}

gboolean mail_commands_any(const MailCommands *commands)
{
    return commands->changes->len || commands->show || commands->help || commands->problem;
}

/* Removes greetings, "please" and quotes from around a command. */
static char *strip_wrapping(const char *line)
{
    static Pattern wrapped = PATTERN("^([\"'`*])\\1*+(.+?)\\1++[.!]?$");
    static Pattern question = PATTERN("(?i)\\b((?:can|could|would) you .*)\\?$");
    static Pattern lead_in =
        PATTERN("(?i)^(?:(?:[-*$]|hi|hello|hey|please|pls|kindly|botdigest|"
                "(?:can|could|would) you|i(?:'d| would)? (?:like|want|wish) to)[,.!:]? ){1,6}");
    g_autofree char *unwrapped = pattern_replace(&wrapped, line, "\\2");
    g_autofree char *statement = pattern_replace(&question, unwrapped, "\\1");
    return pattern_replace(&lead_in, statement, "");
}

/* Sets *arguments to what follows the verb. An everyday word is a command only on its own. */
static Verb verb_of(const char *sentence, const char **arguments)
{
    static struct {
        Pattern start;
        Verb verb;
    } verbs[] = {
        /* The footer of an edition, quoted without any mark. */
        {PATTERN("(?i)^unsubscribe(?::$|:? ?[<(\\[]?(?:mailto:|https?:(?!\\S+/pull/)))"),
         VERB_NONE},
        {PATTERN("(?i)^(?:subscribe|sign me up)\\b[:?]?"), VERB_ADD},
        {PATTERN("(?i)^set(?= -*(?:format|every|at|time ?zone|(?:no[- ])?alerts?)\\b)"), VERB_ADD},
        {PATTERN("(?i)^(?:stop|turn off|no more)(?= (?:the |my |all )?alerts\\b)"), VERB_REMOVE},
        {PATTERN("(?i)^(?:un-?subscribe|unsub|remove me)\\b[:?]?"), VERB_REMOVE},
        {PATTERN("(?i)^(?:stop|leave)[.!]*$"), VERB_REMOVE},
        {PATTERN("(?i)^(?:show|list|status)(?: (?:me|my|rules?|subscriptions?|settings|please|"
                 "\\S+@\\S+|[cmu][0-9a-f]{48})){0,5}[.!?]*$"),
         VERB_SHOW},
        {PATTERN("(?i)^help\\b"), VERB_HELP},
        {PATTERN("(?i)^(?:confirm(?:ed)?|yes)\\b"), VERB_CONFIRM},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(verbs); i++) {
        g_autoptr(Match) match = pattern_match(&verbs[i].start, sentence);
        if (match) {
            *arguments = match->end;
            return verbs[i].verb;
        }
    }
    *arguments = "";
    return VERB_NONE;
}

/* A message repeats one word of the sentence, or more if the writer put quotes around them. */
static gboolean repeats_only_a_word(const char *sentence, const char *problem)
{
    static Pattern quotation = PATTERN("(?:^|[ ,;:=])[\"'`]");
    static Pattern link_or_long = PATTERN("\\.\\S|://|[\\x80-\\xFF]|\\S{43}");
    return !pattern_test(&quotation, sentence) && !pattern_test(&link_or_long, problem);
}

static void note_problem(MailCommands *commands, const char *sentence, const char *problem)
{
    if (commands->problem)
        return;
    g_autofree char *shown = text_truncate(sentence, SHOWN_CHARS);
    commands->problem = g_strdup_printf("in \"%s\": %s", shown, problem);
    commands->bare_problem =
        g_strdup(repeats_only_a_word(sentence, problem)
                     ? problem
                     : "a command could not be read; compare it with those below");
}

/* People repeat "unsubscribe" to be sure, and the second removal would fail. */
static gboolean repeats_removal(const MailCommands *commands, const Change *change)
{
    g_autofree char *words = change_describe(change);
    EACH (const Change, earlier, commands->changes) {
        g_autofree char *earlier_words = change_describe(earlier);
        if (change->removes && (change_removes_all(earlier) || g_str_equal(words, earlier_words)))
            return TRUE;
    }
    return FALSE;
}

static void read_change(MailCommands *commands, const char *sentence, const char *arguments,
                        gboolean removes)
{
    g_autoptr(Change) change = change_new();
    g_autoptr(GError) error = NULL;
    change->removes = removes;
    gboolean parsed = command_arguments_parse(arguments, change, commands->addresses, &error);
    /* "set alerts off" must not subscribe anyone. */
    if (change->alert == ALERT_OFF && !change->filter && !change_has_preferences(change))
        change->removes = TRUE;
    if (!parsed)
        note_problem(commands, sentence, error->message);
    else if (removes && (change_has_preferences(change) || (change->rule && change->filter)))
        note_problem(commands, sentence, "name one rule, by its number or by its filters, or none");
    else if (change_is_empty(change))
        note_problem(commands, sentence, CHANGE_NEEDS_RULE);
    else if (commands->changes->len == CHANGES_MAX)
        note_problem(commands, sentence, "a mail can hold " G_STRINGIFY(CHANGES_MAX) " changes");
    else if (!repeats_removal(commands, change))
        g_ptr_array_add(commands->changes, g_steal_pointer(&change));
}

static void read_prose(MailCommands *commands, const char *sentence)
{
    static const char *const verbs[] = {"subscribe", "unsubscribe", NULL};
    static Pattern refusal = PATTERN("(?i)^(?:no(?:$|[,.!]| thank)|cancel\\b)|\\bnot me\\b|"
                                     "\\b(?:i (?:did ?n[o']t|never) (?:ask|request|sign|subscr)|"
                                     "do ?n[o']t (?:want|confirm|subscribe))");
    static Pattern other_form = PATTERN("(?i)^(?:un)?subscribe[drs]+$");
    g_autofree char *first = g_strndup(sentence, MIN(strcspn(sentence, " :"), VERB_MAX_BYTES));
    const char *meant = text_closest(first, verbs);
    commands->declines = commands->declines || pattern_test(&refusal, sentence);
    if (meant && strlen(first) + 2 >= strlen(meant) && g_ascii_tolower(*first) == *meant &&
        g_ascii_strcasecmp(first, meant) != 0 && !pattern_test(&other_form, first)) {
        g_autofree char *problem = g_strdup_printf("unknown command; did you mean \"%s\"?", meant);
        note_problem(commands, sentence, problem);
    }
}

static void read_sentence(MailCommands *commands, const char *sentence)
{
    const char *arguments = NULL;
    Verb verb = verb_of(sentence, &arguments);
    if (verb == VERB_ADD || verb == VERB_REMOVE)
        read_change(commands, sentence, arguments, verb == VERB_REMOVE);
    else if (verb == VERB_NONE)
        read_prose(commands, sentence);
    commands->show = commands->show || verb == VERB_SHOW;
    commands->help = commands->help || verb == VERB_HELP;
    commands->confirms = commands->confirms || verb == VERB_CONFIRM;
}

static gboolean continues(const char *sentence, const char *line, gboolean gap)
{
    const char *arguments = NULL, *unused = NULL;
    Verb verb = verb_of(sentence, &arguments);
    return (verb == VERB_ADD || verb == VERB_REMOVE) && strlen(sentence) < SENTENCE_MAX_BYTES &&
           verb_of(line, &unused) == VERB_NONE && command_arguments_continue(arguments, line, gap);
}

/* Returns the subject and then each line. A command that spans several lines is joined. */
static GPtrArray *sentences_of(const char *subject, const GPtrArray *lines)
{
    GPtrArray *sentences = list_new(g_free);
    g_ptr_array_add(sentences, strip_wrapping(subject));
    gboolean gap = FALSE;
    EACH (const char, line, lines) {
        char **last = (char **)&sentences->pdata[sentences->len - 1];
        g_autofree char *next = strip_wrapping(line);
        if (*next && continues(*last, next, gap))
            text_replace(last, g_strconcat(*last, " ", next, NULL));
        else if (*next)
            g_ptr_array_add(sentences, g_steal_pointer(&next));
        gap = !*line;
    }
    return sentences;
}

/* The subject "subscribe" over "subscribe builder x" is a heading, not a mistake. */
static gboolean is_heading(const char *subject, const MailCommands *body)
{
    g_autoptr(MailCommands) alone = mail_commands_new();
    read_sentence(alone, subject);
    const Change *change = alone->changes->len ? alone->changes->pdata[0] : NULL;
    gboolean has_detail = change && (change->filter || change->rule || change->alert ||
                                     change_has_preferences(change));
    return (body->changes->len || body->problem) && !has_detail && !alone->show && !alone->help;
}

MailCommands *mail_commands_parse(const char *subject, const GPtrArray *lines)
{
    static Pattern prefixes =
        PATTERN("(?i)^(?:(?:re|aw|sv|fwd?|wg|回复) ?(?::|：) ?|\\[[^\\]]{0,60}\\] ?){1,20}");
    static Pattern reply = PATTERN("(?i)^(?:\\[[^\\]]*+\\] ?)?(?:re|aw|sv) ?:");
    g_autofree char *topic = pattern_replace(&prefixes, subject, "");
    g_autoptr(GPtrArray) sentences = sentences_of(topic, lines);
    g_autoptr(MailCommands) body = mail_commands_new();
    for (guint i = 1; i < sentences->len; i++)
        read_sentence(body, sentences->pdata[i]);
    const char *first = sentences->pdata[0], *unused = NULL;
    /* Our own subject says "confirm"; only the writer's words tell whether they mean it. */
    if (verb_of(first, &unused) == VERB_CONFIRM || is_heading(first, body) ||
        (pattern_test(&reply, subject) && mail_commands_any(body)))
        return g_steal_pointer(&body);
    MailCommands *all = mail_commands_new();
    EACH (const char, sentence, sentences)
        read_sentence(all, sentence);
    return all;
}
