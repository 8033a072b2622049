/* Operators' rules, and logs far larger than a report's excerpt. */
#include "cause/diagnose.h"

#include "base/limits.h"
#include "cause/ranking.h"

#include <string.h>

#define BANNER(name) "******************** TEST 'LLVM :: " name "' FAILED ********************\n"

static void repeat(GString *log, const char *text, int count)
{
    for (int i = 0; i < count; i++)
        g_string_append(log, text);
}

static Cause *main_cause(const char *log, const GPtrArray *rules)
{
    g_autoptr(GPtrArray) causes = diagnose_log(log, strlen(log), rules);
    return g_ptr_array_steal_index(causes, 0);
}

static Cause *apply_rule(const char *pattern, CauseKind kind, const char *log)
{
    g_autoptr(Pattern) regex = pattern_new(pattern, NULL);
    CauseRule rule = {.name = "site", .pattern = regex, .kind = kind};
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    g_ptr_array_add(rules, &rule);
    return main_cause(log, rules);
}

static void test_operator_rule_comes_first(void)
{
    g_autoptr(Cause) cause =
        apply_rule("licence server", KIND_INFRA,
                   "/b/llvm-project/llvm/lib/A.cpp:1:1: error: built-in rules know this\n"
                   "[2/9] Building\nFAILED: b.o\ncc b.c\nno answer from the licence server\n");
    g_assert_cmpint(cause->kind, ==, KIND_INFRA);
    g_assert_cmpstr(cause->summary, ==, "no answer from the licence server");
}

static void test_operator_rule_names_groups(void)
{
    g_autoptr(Cause) cause =
        apply_rule("^BAD (?<test>\\w+) (?<file>\\S+) (?<line>\\d+) (?<summary>.+)", KIND_TEST,
                   "BAD sum /b/llvm-project/lld/ELF/Sum.cpp 12 off by one\n");
    g_assert_cmpstr(cause->test, ==, "sum");
    g_assert_cmpstr(cause->file, ==, "lld/ELF/Sum.cpp");
    g_assert_cmpint(cause->line, ==, 12);
    g_assert_cmpstr(cause->summary, ==, "off by one");
    g_assert_false(cause->generic);
}

static void test_operator_rule_keeps_the_lit_test(void)
{
    g_autoptr(Cause) cause =
        apply_rule("qemu: lost", KIND_INFRA, BANNER("a.ll") "# | qemu: lost its way\n");
    g_assert_cmpstr(cause->test, ==, "LLVM :: a.ll");
    g_assert_cmpint(cause->kind, ==, KIND_INFRA);
}

static void test_empty_log(void)
{
    g_autoptr(Cause) cause = main_cause("", NULL);
    g_assert_cmpint(cause->kind, ==, KIND_UNKNOWN);
    g_assert_cmpint(cause->scope, ==, SCOPE_BUILD);
}

static void test_cause_anywhere_in_a_long_block(void)
{
    for (int before = 290; before < 1000; before += 5) {
        g_autoptr(GString) log = g_string_new(BANNER("long.ll"));
        repeat(log, "chatter\n", before);
        g_string_append(log, "bad fixup\nUNREACHABLE executed at Fixup.cpp:3!\n");
        repeat(log, "chatter\n", 700);
        g_autoptr(Cause) cause = main_cause(log->str, NULL);
        g_assert_cmpstr(cause->summary, ==, "UNREACHABLE executed: bad fixup");
    }
}

static void test_long_output_of_a_passing_command_is_forgotten(void)
{
    g_autoptr(GString) log = g_string_new(BANNER("long.ll") "LLVM ERROR: expected\n");
    repeat(log, "chatter\n", 2000);
    g_string_append(log, "opt # RUN: at line 2\nopt: error: the real one\n");
    g_autoptr(Cause) cause = main_cause(log->str, NULL);
    g_assert_cmpstr(cause->summary, ==, "the real one");
}

static void test_noise_does_not_use_up_the_rules(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    repeat(log, "[1/9] Testing\nprobe: error: harmless\n", 5000);
    g_string_append(log, "FAILED: a.h\ngen a.def\ngen: error: the real one\n");
    g_autoptr(Cause) cause = main_cause(log->str, NULL);
    g_assert_nonnull(strstr(cause->summary, "the real one"));
}

static void test_causes_are_capped(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    for (int i = 500; i > 0; i--)
        g_string_append_printf(log, BANNER("t%03d.ll") "opt: error: broken\n", i);
    g_autoptr(GPtrArray) causes = diagnose_log(log->str, log->len, NULL);
    g_assert_cmpuint(causes->len, ==, RANKING_MAX_CAUSES);
    g_assert_cmpstr(((const Cause *)causes->pdata[0])->test, ==, "LLVM :: t001.ll");
}

static void test_end_of_a_long_line_is_not_searched(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    repeat(log, "x", LIMIT_LINE_BYTES);
    g_string_append(log, " No space left on device\nLLVM ERROR: next line\n");
    g_autoptr(Cause) cause = main_cause(log->str, NULL);
    g_assert_cmpstr(cause->summary, ==, "LLVM ERROR: next line");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/diagnose/operator-rule/first", test_operator_rule_comes_first);
    g_test_add_func("/diagnose/operator-rule/groups", test_operator_rule_names_groups);
    g_test_add_func("/diagnose/operator-rule/lit-test", test_operator_rule_keeps_the_lit_test);
    g_test_add_func("/diagnose/empty-log", test_empty_log);
    g_test_add_func("/diagnose/long-block", test_cause_anywhere_in_a_long_block);
    g_test_add_func("/diagnose/long-pass", test_long_output_of_a_passing_command_is_forgotten);
    g_test_add_func("/diagnose/noise", test_noise_does_not_use_up_the_rules);
    g_test_add_func("/diagnose/causes-are-capped", test_causes_are_capped);
    g_test_add_func("/diagnose/long-line", test_end_of_a_long_line_is_not_searched);
    return g_test_run();
}
