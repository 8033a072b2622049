#include "mail/intent.h"

#include "base/list.h"
#include "base/pattern.h"
#include "model/project.h"

#include <string.h>

#define TARGETS_MAX 64
#define OTHER_REPOSITORY "#0" /* a target that matches nothing, yet outranks the title */

// clang-format off
/* One mention of a PR or a commit, and several in a row. */
#define REFERENCE \
    "(?:(?:the |commits? |PRs? ?|pull request |revision )*+[(<`]?" \
    "(?:https?://\\S+?/(?:pull/\\d+|commit/[0-9a-f]{7,40})[\\w#/-]*|(?:[\\w.-]+/[\\w.-]+)?#\\d+|" \
    "(?<=pr|pr )\\d{4,}|\\b[0-9a-f]{7,40})\\b[)>`]?)"
#define REFERENCES REFERENCE "(?:(?:,|,? and|,? or| &|)\\s+" REFERENCE ")*"
#define SENTENCE_START "(?:^|(?<=[.!:;] )|^[*-] )"
#define THIS "(?:(?:this|it) (?:patch |commit |PR |change )?(?:also |just |simply )?)?"
#define RELAND "re-?(?:land|appl[yi]|commit|submit)(?:e?s|t?ed|t?ing)?"
#define FIX "(?:(?:hot|build|test)?fix(?:e[sd]|ing|[ -]?up|[ -]forward)?|unbreaks?|repairs?)"
#define BREAKAGE \
    "(?:build\\w*|\\w*bots?|fail\\w*|break\\w*|broken?|regress\\w*|errors?|warnings?|tests?|" \
    "crash\\w*|asserts?|assertions?|miscompil\\w*|compil\\w*|link\\w*|leaks?|issues?|bugs?)"
#define WITHIN_SENTENCE "(?:[^.\\n]|\\.(?=\\S)|\\n(?!\\n))"
// clang-format on

static void add_targets(GPtrArray *targets, const char *mentions, const char *repository)
{
    static Pattern mention =
        PATTERN("(?i)(?:https?://[^/\\s]+/)?([\\w.-]+/[\\w.-]+)(?:/pull/|#)(\\d{1,9})[\\w#/-]*|"
                "(?:#|\\bpr ?)(\\d{1,9})\\b|\\b([0-9a-f]{7,40})\\b");
    g_autoptr(GMatchInfo) match = pattern_match(&mention, mentions);
    for (; match && g_match_info_matches(match) && targets->len < TARGETS_MAX;
         g_match_info_next(match, NULL)) {
        g_autofree char *named = pattern_group(match, 1);
        g_autofree char *sha = pattern_group(match, 4);
        gint64 number = pattern_number(match, 2) + pattern_number(match, 3);
        g_autofree char *target =
            sha ? g_ascii_strdown(sha, -1) : g_strdup_printf("#%d", (int)number);
        gboolean elsewhere = project_is_other_repository(repository, named);
        list_add_string_once(targets, elsewhere ? OTHER_REPOSITORY : target);
    }
}

/* Adds the mentions that the pattern's first group finds anywhere in `text`. */
static gboolean collect(GPtrArray *targets, Pattern *pattern, const char *text,
                        const char *repository)
{
    g_autoptr(GMatchInfo) match = pattern_match(pattern, text);
    for (; match && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *mentions = g_match_info_fetch(match, 1);
        add_targets(targets, mentions, repository);
    }
    return match != NULL;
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
        PATTERN("(?i)^[\"' ]*+((?:\\[(?!revert]|" RELAND "])[^]]*+] *+|\\w+: )*?)"
                "(?:temporarily |speculatively )?\\[?"
                "(?:(revert(?:s|ed|ing)?)|" RELAND "|restore(?= (?:PR )?[#\"]))"
                "(?:]|\\b(?![-_]))(?: of| \\(again\\)| again)?:? *");
    static Pattern leading = PATTERN("(?i)^(" REFERENCES ")");
    static Pattern trailing = PATTERN("(\\(#\\d+\\))(?=(?:[\"' ]|\\(#\\d+\\))*+$)");
    static Pattern second_try =
        PATTERN("(?i) ?[(\\[](?:" RELAND "|take \\d|attempt \\d|try \\d)[)\\]]");
    g_autoptr(GString) key = g_string_new(NULL);
    int reverts = 0, layers = 0;
    for (;; layers++) {
        g_autoptr(GMatchInfo) match = pattern_match(&layer, title);
        if (!match)
            break;
        g_autofree char *tags = g_match_info_fetch(match, 1);
        g_autofree char *revert = pattern_group(match, 2);
        append_letters(key, tags, strlen(tags));
        reverts += revert != NULL;
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        title += end;
    }
    g_autofree char *first_try = pattern_replace(&second_try, title, "");
    if (layers > 0 || strcmp(first_try, title) != 0) {
        intent->action = reverts % 2 ? ACTION_REVERT : ACTION_RELAND;
        /* Other numbers in a quoted title are that change's own business. */
        collect(intent->title_targets, &leading, title, repository);
        collect(intent->title_targets, &trailing, title, repository);
    }
    g_autofree char *core = pattern_replace(&trailing, first_try, "");
    append_letters(key, core, strlen(core));
    intent->title_key = g_strdup(key->str);
}

static void read_undoing(Intent *intent, const char *message, const char *repository)
{
    static Pattern reverts =
        PATTERN("(?im)" SENTENCE_START THIS "revert(?:s|ing)?:?\\s+(" REFERENCES ")");
    static Pattern relands =
        PATTERN("(?im)" SENTENCE_START THIS "(?:is an? )?" RELAND "(?: of)?:?\\s+(" REFERENCES ")");
    static Pattern history =
        PATTERN("(?i)(?:reverted (?:in|by)|original(?:ly landed in| PR| commit)):?\\s+"
                "(" REFERENCES ")");
    /* A revert often repeats the message of the reland that it undoes. */
    if (intent->action != ACTION_REVERT &&
        collect(intent->body_targets, &relands, message, repository))
        intent->action = ACTION_RELAND;
    if (collect(intent->body_targets, &reverts, message, repository) &&
        intent->action == ACTION_NONE)
        intent->action = ACTION_REVERT;
    if (intent->action == ACTION_RELAND)
        collect(intent->body_targets, &history, message, repository);
}

/* Adds the builds that `text` links. Unless the title says that the change is a fix, a link counts
 * only behind a word such as "fixes" in its own sentence. */
static void read_builds(Intent *intent, const char *text, gboolean title_is_fix)
{
    // clang-format off
    /* A link that stands alone belongs to the sentence before it. */
    static Pattern sentence_end = PATTERN("(?:[.!?;]\\s|\\n\\n)\\s*+(?![-* <(]*+https?://)");
    static Pattern fix = PATTERN("(?is)\\b(?:" FIX "|address(?:es)?|resolves?)\\b(.*)");
    static Pattern in_passing = PATTERN(
        "(?i)(?:\\bnot|n't)\\s+(?:\\w+\\s+)?(?:fix|address|resolve|related|caused)|"
        "\\b(?:unrelated|pre-?existing|see also|similar|tested|passe[sd] (?:on|in|at)|green|todo|"
        "(?:later|separate|future) (?:patch|commit|PR|change)|separately)\\b");
    static Pattern link = PATTERN("https?://[^\\s<>()\\[\\]]++");
    // clang-format on
    if (!strstr(text, "/builds/"))
        return;
    g_auto(GStrv) sentences = g_regex_split(pattern_regex(&sentence_end), text, 0);
    for (char **sentence = sentences; *sentence; sentence++) {
        g_autofree char *fixed =
            title_is_fix ? g_strdup(*sentence) : pattern_capture(&fix, *sentence, 1);
        if (!fixed || pattern_test(&in_passing, *sentence))
            continue;
        g_autoptr(GMatchInfo) match = pattern_match(&link, fixed);
        for (; match && g_match_info_matches(match) && intent->builds->len < TARGETS_MAX;
             g_match_info_next(match, NULL)) {
            g_autofree char *url = pattern_group(match, 0);
            g_autofree char *key = commit_build_key(url);
            list_add_string_once(intent->builds, key);
        }
    }
}

static void read_fix(Intent *intent, const char *title, const char *message, const char *repository)
{
    // clang-format off
    static Pattern bazel = PATTERN("(?i)\\bbazel\\b");
    static Pattern mending = PATTERN(
        "(?i)\\b(?:" FIX "|(?:update|regenerate|adjust|disable|xfail)\\b.{0,60}\\b(?:tests?|checks)|"
        "add missing|silence|suppress)\\b");
    static Pattern in_title = PATTERN(
        "(?i)(?:\\b" FIX ":?(?: for| to| of)?|\\b(?:after|since|following|post)|"
        "\\b(?:introduced|caused|broken) (?:by|in|with)|"
        "\\b" BREAKAGE " (?:for|from|in|of|by|due to))\\s+(" REFERENCES ")");
    static Pattern in_message = PATTERN(
        "(?im)(?:" SENTENCE_START THIS "|\\b(?:this|which) (?:patch |commit |PR |change )?|\\b(?=should ))"
        "(?:(?:is an? |an? )?(?:build|test|quick|small|forward|follow-?up) |"
        "should |will |(?:attempts?|tr(?:y|ies)) to )?(?:" FIX "|partially reverts)\\b:?(?: for| to)?"
        "(?:" WITHIN_SENTENCE "{0,100}?\\b" BREAKAGE "\\b" WITHIN_SENTENCE "{0,60}?"
        "\\b(?:after|from|since|(?:introduced|caused|broken|reported|added)\\s+(?:by|in|on|with)))?"
        "\\s+(" REFERENCES ")");
    static Pattern culprit = PATTERN(
        "(?i)(?|\\b(?:(?:introduced|caused|broken|broke)\\s+(?:by|in|with|after)|"
        "(?:fail\\w*|regress\\w*)\\s+(?:after|since))\\s+(" REFERENCES ")|"
        "(" REFERENCE ")\\s+(?:broke|breaks)\\b)");
    // clang-format on
    /* Buildbot does not build with Bazel, so a change to the Bazel files fixes none of its
     * failures. */
    if (pattern_test(&bazel, title))
        return;
    gboolean title_is_fix = pattern_test(&mending, title);
    if (title_is_fix) {
        collect(intent->title_targets, &in_title, title, repository);
        collect(intent->body_targets, &culprit, message, repository);
    }
    collect(intent->body_targets, &in_message, message, repository);
    read_builds(intent, title, title_is_fix);
    read_builds(intent, message, title_is_fix);
    if (intent->title_targets->len || intent->body_targets->len || intent->builds->len)
        intent->action = ACTION_FIX;
}

Intent intent_parse(const char *title, const char *message, const char *repository)
{
    Intent intent = {.body_targets = list_new(g_free),
                     .title_targets = list_new(g_free),
                     .builds = list_new(g_free)};
    read_title(&intent, title ? title : "", repository);
    read_undoing(&intent, message ? message : "", repository);
    if (intent.action == ACTION_NONE)
        read_fix(&intent, title ? title : "", message ? message : "", repository);
    return intent;
}
