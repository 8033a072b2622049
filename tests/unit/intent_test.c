#include "base/list.h"
#include "mail/intent.h"
#include "mail/reference.h"
#include "model/project.h"

#include <string.h>

#define PULL "https://github.com/llvm/llvm-project/pull/"

typedef struct {
    const char *title;
    const char *message;
    Action action;
    const char *body_targets;
    const char *title_targets;
} Case;

// clang-format off
static const Case cases[] = {
    {"Revert \"[X] Fold\"", "Reverts llvm/llvm-project#11", ACTION_REVERT, "#11", ""},
    {"Revert \"[X] Fold\"", "Reverts llvm/llvm-project#11 due to #12", ACTION_REVERT, "#11", ""},
    {"Revert \"[X] Fold (#11)\"", "This reverts commit 0123abcd.", ACTION_REVERT, "0123abcd", "#11"},
    {"Revert \"Note the hang in #9\"", "This reverts commit 0123abc, as it broke #7", ACTION_REVERT, "0123abc", ""},
    {"Revert [X] Fold", "This reverts commit 0123abcdef, or #11, for now", ACTION_REVERT, "0123abcdef #11", ""},
    {"[a][b] Revert #11", PULL "12", ACTION_REVERT, "", "#11"},
    {"Revert PR #11", "", ACTION_REVERT, "", "#11"},
    {"Revert pr12345", "", ACTION_REVERT, "", "#12345"},
    {"Revert commit 0123abc and 4567def", "", ACTION_REVERT, "", "0123abc 4567def"},
    {"Revert \"[X] fix tests", "This patch reverts " PULL "11 and\n" PULL "12", ACTION_REVERT, "#11 #12", ""},
    {"Revert \"[X] Fold (#11)", "", ACTION_REVERT, "", "#11"},
    {"Revert \"Fix tests after #11\"", "Reverts llvm/llvm-project#12", ACTION_REVERT, "#12", ""},
    {"Revert \"Fix it\"", "Reverts llvm/llvm-project#12, necessary to revert #11", ACTION_REVERT, "#12", ""},
    {"[X] Revert a limit to its old value", "This reverts 0123abcdef now that", ACTION_REVERT, "0123abcdef", ""},
    {"Revert it", "Reverts #2, #3, #4 and 0123abc.", ACTION_REVERT, "#2 #3 #4 0123abc", ""},
    {"Revert \"Fold\"", "Reverts llvm/llvm-zorg#11", ACTION_REVERT, "#0", ""},
    {"Revert \"Reapply \"Fold\" (#11) (#13)\"", "", ACTION_REVERT, "", "#11 #13"},
    {"Back out the folding", "It is slow. This reverts commit 0123abc.", ACTION_REVERT, "0123abc", ""},
    {"Revert \"Revert \"Fold\"\"", "Reverts llvm/llvm-project#12.", ACTION_RELAND, "#12", ""},
    {"Reapply \"Fold (#11)\"", "This reverts commit 0123abc.", ACTION_RELAND, "0123abc", "#11"},
    {"Reland \"Fold\" (#11)", "This relands #11.", ACTION_RELAND, "#11", "#11"},
    {"Re-land \"Fold", "", ACTION_RELAND, "", ""},
    {"Restore #11", "#11 reverted in #12", ACTION_RELAND, "#12", "#11"},
    {"[a] Recommit \"Fold (#11)\"", "", ACTION_RELAND, "", "#11"},
    {"Re-apply Fold", "", ACTION_RELAND, "", ""},
    {"[Reland][X] Fold", "", ACTION_RELAND, "", ""},
    {"[X] Fold (reland)", "", ACTION_RELAND, "", ""},
    {"[X] Fix build failure in PR #11", "", ACTION_FIX, "", "#11"},
    {"Fix after #11", "", ACTION_FIX, "", "#11"},
    {"[X] Fix miscompile after PR #11.", "", ACTION_FIX, "", "#11"},
    {"[X][Y] Fix for #11", "Build fix for #11", ACTION_FIX, "#11", "#11"},
    {"[X] Fix: Tests must link libY after 0123abcdef01", "", ACTION_FIX, "", "0123abcdef01"},
    {"[X] Fix forward a bot", "Fix forward #11", ACTION_FIX, "#11", ""},
    {"[X] Fix forward a bot", "Introduced by " PULL "11.", ACTION_FIX, "#11", ""},
    {"Drop a stray print.", "This should fix the regression reported in\n" PULL "11#issuecomment-1234567", ACTION_FIX, "#11", ""},
    {"Drop a stray print.", "Which should fix the regression reported in " PULL "11", ACTION_FIX, "#11", ""},
    {"[X] Update tests after #11", "", ACTION_FIX, "", "#11"},
    {"[X] Fix a leak from pr/11", "", ACTION_FIX, "", "#11"},
    {"[X] Fix builds on Windows after PR 11, similar to #9", "", ACTION_FIX, "", "#11"},
    {"[X] Link Y", "Fixes the error caused by [this](" PULL "11/files).", ACTION_FIX, "#11", ""},
    {"[X] Link Y", "An attempt to fix the bots after #11 and #12.", ACTION_FIX, "#11 #12", ""},
    {"[X] Fold more", "This extends the fix from #11.", ACTION_NONE, "", ""},
    {"[X] Fold more", "We still have to fix the crash from #11.", ACTION_NONE, "", ""},
    {"[X] Fix buildbot failures", "", ACTION_NONE, "", ""},
    {"[Bazel] Fixes 0123abc", "This fixes 0123abcdef.", ACTION_NONE, "", ""},
    {"[X] Simplify after #11", "This builds on #11.", ACTION_NONE, "", ""},
    {"[X] Fix a typo", "Similar to the fix for #11. See also #12.", ACTION_NONE, "", ""},
    {"[X] Fold more", "This does not fix the failure introduced in #11.", ACTION_NONE, "", ""},
    {"[X] Fold more", "We may have to revert #11 later.", ACTION_NONE, "", ""},
    {"[X] Restore the stack pointer", "", ACTION_NONE, "", ""},
    {"[X] Teach revert_checker more", "", ACTION_NONE, "", ""},
};
// clang-format on

static void reads_each_spelling(void)
{
    for (const Case *test = cases; test < cases + G_N_ELEMENTS(cases); test++) {
        g_test_message("%s / %s", test->title, test->message);
        g_auto(Intent) intent = intent_parse(test->title, test->message, LLVM_REPOSITORY);
        g_autofree char *body = list_join(intent.body_targets, " ");
        g_autofree char *title = list_join(intent.title_targets, " ");
        g_assert_cmpint(intent.action, ==, test->action);
        g_assert_cmpstr(body, ==, test->body_targets);
        g_assert_cmpstr(title, ==, test->title_targets);
    }
}

static void every_try_of_a_change_has_one_title_key(void)
{
    static const char *const titles[] = {
        "[a][b] Fold it",
        "Revert \"[a][b] Fold it (#11)\"",
        "[a][b] Reland \"Fold it\" (#12)",
        "Revert \"Revert \"[a][b] Fold it\"\"",
        "[a][b] Fold it (take 2)",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_auto(Intent) intent = intent_parse(titles[i], NULL, LLVM_REPOSITORY);
        g_assert_cmpstr(intent.title_key, ==, "abfoldit");
    }
}

static void only_the_own_repository_has_targets(void)
{
    g_auto(Intent) intent =
        intent_parse("Revert it", "Reverts Acme/Tools#7, llvm/llvm-project#8 and #9", "acme/tools");
    g_autofree char *targets = list_join(intent.body_targets, " ");
    g_assert_cmpstr(targets, ==, "#7 #0 #9");
}

#define BUILD "https://ci.example.org/buildbot/#/builders/5/builds/"
#define KEY "ci.example.org/buildbot/builders/5/builds/"

static gpointer copy_text(gconstpointer text, G_GNUC_UNUSED gpointer data)
{
    return g_strdup(text);
}

static void a_fix_names_the_builds_that_it_links(void)
{
    // clang-format off
    static const char *const commits[][3] = {
        {"Fix buildbot failure", BUILD "7", KEY "7"},
        {"Fix buildbot failure", "The bot does not have zlib. See <" BUILD "7>.", KEY "7"},
        {"Fix " BUILD "7", "", KEY "7"},
        {"[X] Link Y", "Fixes " BUILD "7/steps/6/logs/stdio", KEY "7"},
        {"[X] Link Y", "Fixes http://CI.example.org/buildbot#builders/5/builds/7.", KEY "7"},
        {"[X] Link Y", "This should fix the bots.\n\n- " BUILD "7\n- " BUILD "8", KEY "7 " KEY "8"},
        {"[X] Link Y", "To fix [the build](" BUILD "7). Timings are in " BUILD "8.", KEY "7"},
        {"Fix the build", BUILD "7\n\nThe timeout in " BUILD "8 is unrelated.", KEY "7"},
        {"[X] Link Y", "This does not fix " BUILD "7.", ""},
        {"[X] Link Y", "A later patch will fix " BUILD "7.", ""},
        {"[X] Log more", "This helps to debug " BUILD "7.", ""},
        {"[X] Fix a typo", "Tested in " BUILD "7.", ""},
        {"[X] Fix a typo", "Fixes https://ci.example.org/buildbot/#/builders/5", ""},
        {"Revert \"[X] Fix Y\"", "This fixes " BUILD "7.", ""},
        {"Reland \"[X] Fold\"", "Now with a fix for " BUILD "7.", ""},
    };
    // clang-format on
    for (gsize i = 0; i < G_N_ELEMENTS(commits); i++) {
        g_test_message("%s / %s", commits[i][0], commits[i][1]);
        g_auto(Intent) intent = intent_parse(commits[i][0], commits[i][1], LLVM_REPOSITORY);
        g_ptr_array_extend(intent.body_targets, intent.title_targets, copy_text, NULL);
        g_autofree char *builds = list_join(intent.body_targets, " ");
        g_assert_cmpstr(builds, ==, commits[i][2]);
    }
}

static void mentions_are_the_references_that_are_not_in_passing(void)
{
    // clang-format off
    static const char *const messages[][2] = {
        {"The test came with 0123ABCD. It needs asserts.", "0123abcd"},
        {"See PR#11, pull request 12 and <" PULL "13#issuecomment-1234567>.", "#11 #12 #13"},
        {"[It](https://example.org/llvm/llvm-project/commit/0123abc) needs zlib.", "0123abc"},
        {"Should help with " BUILD "7/steps/6/logs/stdio", KEY "7"},
        {"This builds on #11 and #12, and follows up on #13.", "#13"},
        {"Based on the work in #11. Depends on:\n" PULL "12", ""},
        {"#11 0x0123abcd in main, by @ada, at https://example.org/0123abcd", ""},
    };
    // clang-format on
    for (gsize i = 0; i < G_N_ELEMENTS(messages); i++) {
        g_auto(Intent) intent = intent_parse("[X] Link Y", messages[i][0], LLVM_REPOSITORY);
        g_autofree char *mentions = list_join(intent.mentions, " ");
        g_assert_cmpstr(mentions, ==, messages[i][1]);
    }
}

static void every_reference_in_any_text_has_one_place_in_its_sentence(void)
{
    static const char *const pieces[] = {"#", "@", "11",  " ",    "\n",      ". ", ", ",  "(", ")",
                                         "[", "]", "PR ", "\xff", "0123abc", PULL, BUILD, "- "};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < round * 4; i++)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(GPtrArray) references = reference_list(text->str, LLVM_REPOSITORY);
        EACH (const Reference, reference, references) {
            const char *place = strchr(reference->sentence, '@');
            g_assert_true(place && place == strrchr(reference->sentence, '@'));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/intent/reads-each-spelling", reads_each_spelling);
    g_test_add_func("/intent/every-try-has-one-title-key", every_try_of_a_change_has_one_title_key);
    g_test_add_func("/intent/own-repository", only_the_own_repository_has_targets);
    g_test_add_func("/intent/linked-builds", a_fix_names_the_builds_that_it_links);
    g_test_add_func("/intent/mentions", mentions_are_the_references_that_are_not_in_passing);
    g_test_add_func("/intent/any-text", every_reference_in_any_text_has_one_place_in_its_sentence);
    return g_test_run();
}
