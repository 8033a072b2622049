#include "mail/intent.h"

#include "base/list.h"
#include "base/pattern.h"
#include "mail/reference.h"

#include <string.h>

/* The rules are patterns for a Reference's sentence, in which "@" is the reference. */
// clang-format off
#define THIS_CHANGE \
    "(?:^|: )[-* ]*(?:(?:this|it) (?:patch |commit |PR |change )?(?:also |just |simply )?)?"
#define RELAND "re-?(?:land|appl[yi]|commit|submit)(?:e?s|t?ed|t?ing)?"
#define FIX "(?:(?:hot|build|test)?fix(?:e[sd]|ing|[ -]?up|[ -]forward)?|unbreaks?|repairs?)"
#define CAUSED_BY "(?:introduced|caused|broken?)\\s+(?:by|in|with|after)"
#define PARTLY "(?:partial(?:ly)?|partly)"
#define PART_OF \
    "(?:[^\\s\"@#]+ ){0,4}?(?:parts?|portions?|half|some|(?!(?:all|the|my) )[^\\s\"@#]+ changes?) (?:of|from|in) "
#define ISSUE "gh-\\d+: "
#define NUMBER "\\(" COMMIT_PR_MARK "\\d+\\)"
// clang-format on

/* Adds the PRs and commits whose sentence fits `rule`. Returns whether there are any. */
static gboolean collect(GPtrArray *targets, const GPtrArray *references, Pattern *rule)
{
    gboolean found = FALSE;
    EACH (const Reference, reference, references) {
        if (!reference->is_build && pattern_test(rule, reference->sentence)) {
            list_add_string_once(targets, reference->target);
            found = TRUE;
        }
    }
    return found;
}

static void append_letters(GString *key, const char *text, gsize length)
{
    for (gsize i = 0; i < length; i++)
        if (g_ascii_isalnum(text[i]))
            g_string_append_c(key, g_ascii_tolower(text[i]));
}

/* Peels "Revert" and "Reapply" off the title, layer by layer, to what they are about. */
static void read_title(Intent *intent, const char *title, const char *repository)
{
    static Pattern layer =
        PATTERN("(?i)^[\"' ]*+((?:\\[(?!revert]|" RELAND "])[^]]*+] *+|\\w+: |" ISSUE ")*?)"
                "(?:temporarily |speculatively |" PARTLY " )?\\[?"
                "(?:(revert(?:s|ed|ing)?)|" RELAND "|restore(?= (?:PR )?[#\"]))"
                "(?:]|\\b(?![-_]))(?: of| \\(again\\)| again)?:? *");
    static Pattern leading = PATTERN("^@");
    static Pattern trailing = PATTERN("(" NUMBER "(?:[\"' ]|" NUMBER ")*+)$");
    static Pattern issue = PATTERN("(?i)" ISSUE);
    static Pattern any = PATTERN("@");
    static Pattern second_try =
        PATTERN("(?i) ?[(\\[](?:" RELAND "|take \\d|attempt \\d|try \\d)[)\\]]");
    g_autoptr(GString) key = g_string_new(NULL);
    int reverts = 0, layers = 0;
    for (;; layers++) {
        g_autoptr(Match) match = pattern_match(&layer, title);
        if (!match)
            break;
        g_autofree char *prefix = pattern_text(match, 1);
        g_autofree char *tags = pattern_replace(&issue, prefix, "");
        g_autofree char *revert = pattern_group(match, 2);
        append_letters(key, tags, strlen(tags));
        reverts += revert != NULL;
        title = match->end;
    }
    g_autofree char *first_try = pattern_replace(&second_try, title, "");
    if (layers > 0 || strcmp(first_try, title) != 0) {
        intent->action = reverts % 2 ? ACTION_REVERT : ACTION_RELAND;
        /* Other numbers in a quoted title are that change's own business. */
        g_autofree char *end = pattern_capture(&trailing, title, 1);
        g_autoptr(GPtrArray) all = reference_list(title, repository);
        g_autoptr(GPtrArray) last = reference_list(end, repository);
        collect(intent->title_targets, all, &leading);
        collect(intent->title_targets, last, &any);
    }
    g_autofree char *core = pattern_replace(&trailing, first_try, "");
    append_letters(key, core, strlen(core));
    intent->title_key = g_strdup(key->str);
}

/* Returns the title without the words that make a revert a partial one. Those in a quoted title are
 * that change's own. */
static char *without_part(const char *title)
{
    // clang-format off
    static Pattern part = PATTERN(
        "(?i)^[^\"]*?\\K[(\\[]?\\b" PARTLY "[)\\]]? (?=revert)|"
        "^[^\"]*?\\brevert\\w* \\K" PART_OF "(?=[\"'#]|commit |PR ?#?\\d|https?:|[0-9a-f]{7})|"
        "^[^\"]*?\\brevert\\b.*[\"\\d)]\\K,? [(\\[]?(?:" PARTLY "|in part)[)\\]]?$");
    // clang-format on
    return strcasestr(title, "revert") ? pattern_replace(&part, title, "") : g_strdup(title);
}

static void read_reland(Intent *intent, const GPtrArray *in_message)
{
    static Pattern relands = PATTERN("(?im)" THIS_CHANGE "(?:is an? )?" RELAND "(?: of)?:?\\s+@");
    static Pattern history =
        PATTERN("(?i)(?:reverted (?:in|by)|original(?:ly landed in| PR| commit)?):?\\s+@");
    /* A revert often repeats the message of the reland that it undoes. */
    if (intent->action != ACTION_REVERT && collect(intent->body_targets, in_message, &relands))
        intent->action = ACTION_RELAND;
    if (intent->action == ACTION_RELAND)
        collect(intent->body_targets, in_message, &history);
}

static void read_revert(Intent *intent, const GPtrArray *in_message)
{
    static Pattern reverts = PATTERN("(?im)" THIS_CHANGE "revert(?:s|ing)?:?\\s+@");
    if (collect(intent->body_targets, in_message, &reverts) && intent->action == ACTION_NONE)
        intent->action = ACTION_REVERT;
}

/* Under another title than a revert's, a partial revert is one way to fix what it names. */
static void read_partial_revert(Intent *intent, const GPtrArray *in_message, const char *message)
{
    // clang-format off
    static Pattern of_change = PATTERN(
        "(?i)(?<!the |that |have to |need to )\\b(?:" PARTLY " revert(?:s|ing)?(?: of)?:?\\s+|revert(?:s|ing)? " PART_OF ")@");
    static Pattern of_this = PATTERN("(?im)" THIS_CHANGE "(?:is (?:only )?an? )?" PARTLY " revert");
    // clang-format on
    if (intent->action != ACTION_RELAND)
        intent->is_partial |= collect(intent->body_targets, in_message, &of_change) ||
                              (intent->action == ACTION_REVERT && pattern_test(&of_this, message));
}

static void drop_passing_mentions(GPtrArray *references)
{
    // clang-format off
    static Pattern in_passing = PATTERN(
        "(?i)\\b(?:(?:build(?:s|ing)?|based|depend\\w*|stacked)\\s+(?:up)?on(?: top of)?|like|"
        "as in|part of|(?:split|extracted)(?: off| out)? (?:from|of)|needed (?:by|for))"
        ":?\\s+(?:the(?: \\w+){1,3} (?:in|from|of) )?@|"
        "(?:(?:\\bnot|n't)\\s+(?:\\w+\\s+)?(?:fix|address|resolve|related|caused)|"
        "\\b(?:unrelated|pre-?existing|see also|similar(?:ly)? to|tested|todo|in preparation|"
        "(?:passe[sd]|green) (?:on|in|at)|to (?:debug|investigate)|"
        "(?:later|separate|future) (?:patch|commit|PR|change))\\b)[^,#@]{0,100}@|"
        "@[^,#]{0,60}\\b(?:unrelated|not related|pre-?existing|separately|later)\\b");
    // clang-format on
    for (guint i = references->len; i-- > 0;)
        if (pattern_test(&in_passing, ((Reference *)references->pdata[i])->sentence))
            g_ptr_array_remove_index(references, i);
}

static gboolean says_fixed(const Reference *reference, gboolean title_is_fix)
{
    // clang-format off
    static Pattern fixes_build = PATTERN("(?is)\\b(?:" FIX "|address(?:es)?|resolves?)\\b.*@");
    static Pattern fixes_change = PATTERN(
        "(?is)(?<!the |that |have to |need to )\\b" FIX "\\b"
        "(?::?(?: for| to)?|.{0,160}\\b(?:after|from|since|" CAUSED_BY "|"
        "(?:reported|added)\\s+(?:by|in|on|with)|(?:caused|broken) on))\\s+@");
    static Pattern blames = PATTERN(
        "(?i)\\b(?:" CAUSED_BY "|(?:fail|regress)\\w*\\s+(?:after|since))\\s+@|@\\s+br(?:oke|eaks)\\b");
    // clang-format on
    if (reference->is_build)
        return title_is_fix || pattern_test(&fixes_build, reference->sentence);
    return pattern_test(&fixes_change, reference->sentence) ||
           (title_is_fix && pattern_test(&blames, reference->sentence));
}

static void read_fix(Intent *intent, gboolean title_is_fix, const GPtrArray *in_title,
                     const GPtrArray *in_message)
{
    EACH (const Reference, reference, in_title)
        if (title_is_fix || says_fixed(reference, FALSE))
            list_add_string_once(intent->title_targets, reference->target);
    EACH (const Reference, reference, in_message)
        if (says_fixed(reference, title_is_fix))
            list_add_string_once(intent->body_targets, reference->target);
    if (intent->title_targets->len || intent->body_targets->len)
        intent->action = ACTION_FIX;
}

static gboolean says_disabled(const char *title, const char *message)
{
    // clang-format off
    static Pattern in_title = PATTERN("(?i)\\b(?:xfail|unsupported|skip|disabl|expected.?fail)");
    static Pattern in_message =
        PATTERN("\\b(?:XFAIL|UNSUPPORTED|(?i:(?:skip|disabl)\\w* th\\w+ tests?))\\b");
    static Pattern enables = PATTERN(
        "(?i)\\b(?:un-?(?:xfail|skip)|(?:re-?)?enable|(?:remove|drop|don't|do not)\\b)");
    // clang-format on
    return (pattern_test(&in_title, title) || pattern_test(&in_message, message)) &&
           !pattern_test(&enables, title);
}

static gboolean says_repair(const Intent *intent, gboolean title_is_fix, const char *title,
                            const char *message)
{
    // clang-format off
    static Pattern cosmetic = PATTERN("(?i)\\b(?:comments?|formatting|indentation|spelling)\\b");
    static Pattern of_builds = PATTERN("(?i)\\b" FIX "(?:\\s+\\w+){0,3}\\s+(?:build|bots?\\b|break|failure)");
    // clang-format on
    return (title_is_fix || (intent->action == ACTION_FIX && pattern_test(&of_builds, message))) &&
           !pattern_test(&cosmetic, title);
}

/* "Remove a line from a test" does not remove the test. */
static gboolean says_moved(const char *title)
{
    // clang-format off
    static Pattern moves = PATTERN(
        "(?i)\\b(?:(?:mov|remov|renam|relocat|delet)(?:e[sd]?|ing)|drop)"
        "(?: (?!(?:from|in|of|for|on) )\\S+){0,4}? (?:test(?:s|cases?)?\\b|\\S+\\.[a-z]{1,5}\\b)");
    // clang-format on
    return pattern_test(&moves, title);
}

/* Neither a search for a flake's reason nor the revert of its cure counts. */
static gboolean says_flaky(const Intent *intent, const char *title, const char *message)
{
    // clang-format off
    static Pattern flaky = PATTERN(
        "(?i)\\b(?:(?:de-?|un)?flak(?:e|y|i)|intermittent|sporadic|(?:non-?|in)?determinis|racy\\b|"
        "race\\b|unreliabl|(?:un|in)stab|stabili[sz]e|now and then|from time to time|"
        "(?:occasional|random|spurious|sometimes)\\w*\\s+(?:fail|time|hang|crash)|"
        "(?:fail|time|hang|crash)\\w*\\s+(?:out\\s+)?(?:occasionally|randomly|spuriously|sometimes))");
    static Pattern searches = PATTERN("(?i)\\b(?:to (?:debug|diagnose)|investigat|logging)");
    static Pattern quoted = PATTERN("\"(.*)\"");
    // clang-format on
    g_autofree char *undone =
        intent->action == ACTION_REVERT ? pattern_capture(&quoted, title, 1) : NULL;
    return (pattern_test(&flaky, title) || pattern_test(&flaky, message)) &&
           !pattern_test(&searches, title) && !pattern_test(&flaky, undone);
}

/* A revert that says what it reverts may name other changes only as its reason. */
static void add_mentions(Intent *intent, const GPtrArray *references)
{
    gboolean only_builds = intent->action == ACTION_REVERT &&
                           (intent->body_targets->len || intent->title_targets->len);
    EACH (const Reference, reference, references)
        if (reference->is_build || !only_builds)
            list_add_string_once(intent->mentions, reference->target);
}

Intent intent_parse(const char *title, const char *message, const char *repository)
{
    // clang-format off
    static Pattern other_build_system = PATTERN("(?i)\\b(?:bazel|gn build)\\b");
    static Pattern fix = PATTERN(
        "(?i)\\b(?:" FIX "|(?:update|regenerate|adjust|disable|xfail)\\b.{0,60}\\b(?:tests?|checks)|"
        "add (?:an? |the )?missing|silence|suppress|(?-i:REQUIRES))\\b");
    // clang-format on
    title = title ? title : "";
    message = message ? message : "";
    Intent intent = {.body_targets = list_new(g_free),
                     .title_targets = list_new(g_free),
                     .mentions = list_new(g_free)};
    g_autoptr(GPtrArray) in_title = reference_list(title, repository);
    g_autoptr(GPtrArray) in_message = reference_list(message, repository);
    g_autofree char *whole = without_part(title);
    read_title(&intent, whole, repository);
    intent.is_partial = intent.action == ACTION_REVERT && !g_str_equal(whole, title);
    read_reland(&intent, in_message);
    read_revert(&intent, in_message);
    read_partial_revert(&intent, in_message, message);
    intent.is_about_flake = says_flaky(&intent, title, message);

    /* Neither a port to another build system nor the revert of a fix repairs what it names. */
    gboolean title_is_fix = pattern_test(&fix, title);
    if (pattern_test(&other_build_system, title) ||
        (intent.action == ACTION_REVERT && title_is_fix && !intent.is_partial))
        return intent;
    drop_passing_mentions(in_title);
    drop_passing_mentions(in_message);
    if (intent.action == ACTION_NONE) {
        read_fix(&intent, title_is_fix, in_title, in_message);
        add_mentions(&intent, in_title);
        intent.is_repair = says_repair(&intent, title_is_fix, title, message);
        intent.disables = says_disabled(title, message);
        intent.moves_test = says_moved(title);
    }
    add_mentions(&intent, in_message);
    return intent;
}
