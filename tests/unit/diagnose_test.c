/* Runs the cases in tests/logs/, whose format docs/causes.md describes. */
#include "cause/diagnose.h"

#include "base/limits.h"
#include "base/list.h"
#include "cause/matcher.h"

#include <string.h>

typedef struct {
    char *title;
    GHashTable *wanted;
    char *log;
} Case;

static GPtrArray *cases;

static void case_free(Case *sample)
{
    g_free(sample->title);
    g_hash_table_unref(sample->wanted);
    g_free(sample->log);
    g_free(sample);
}

static Case *parse_case(const char *text)
{
    g_auto(GStrv) halves = g_strsplit(text, "\n---\n", 2);
    g_auto(GStrv) head = g_strsplit(halves[0], "\n", -1);
    Case *sample = g_new(Case, 1);
    *sample =
        (Case){g_strdup(head[0]), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
               g_strconcat(halves[1], "\n", NULL)};
    for (char **line = head + 1; *line; line++) {
        g_auto(GStrv) pair = g_strsplit(*line, ": ", 2);
        g_hash_table_insert(sample->wanted, g_strdup(pair[0]), g_strdup(pair[1]));
    }
    return sample;
}

static void load_cases(const char *name)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "logs", name, NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) pieces = g_strsplit(text + strlen("=== "), "\n=== ", -1);
    for (char **piece = pieces; *piece; piece++)
        g_ptr_array_add(cases, parse_case(*piece));
}

static GPtrArray *diagnose(const char *log)
{
    return diagnose_log(log, strlen(log), NULL);
}

static char *describe(const GPtrArray *causes, const char *key)
{
    static const char *const scopes[] = {"anywhere", "builder", "build"};
    const Cause *cause = causes->pdata[0];
    g_autofree char *place = g_strdup_printf("%s:%d", cause->file ? cause->file : "", cause->line);
    g_autofree char *count = g_strdup_printf("%u", causes->len);
    g_autofree char *excerpt = list_join(cause->excerpt, "\n");
    const char *const facts[][2] = {
        {"kind", cause_kind_names[cause->kind]},
        {"says", cause->summary},
        {"test", cause->test},
        {"place", place},
        {"test_file", cause->test_file},
        {"excerpt", excerpt},
        {"reproduce", cause->reproduce},
        {"step", cause->step},
        {"generic", cause->generic ? "yes" : "no"},
        {"scope", scopes[cause->scope]},
        {"causes", count},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++)
        if (strcmp(facts[i][0], key) == 0)
            return g_strdup(facts[i][1] ? facts[i][1] : "none");
    g_error("unknown key \"%s\"", key);
}

static void complain(const Case *sample, const char *key, const char *wanted, const char *found)
{
    g_printerr("%s: %s: wanted \"%s\", found \"%s\"\n", sample->title, key, wanted, found);
    g_test_fail();
}

static void test_cases(void)
{
    EACH (const Case, sample, cases) {
        g_autoptr(GPtrArray) causes = diagnose(sample->log);
        g_autoptr(GList) keys = g_hash_table_get_keys(sample->wanted);
        for (const GList *key = keys; key; key = key->next) {
            if (strcmp(key->data, "fault") == 0)
                continue;
            const char *wanted = g_hash_table_lookup(sample->wanted, key->data);
            g_autofree char *found = describe(causes, key->data);
            gboolean is_part = strcmp(key->data, "says") == 0 || strcmp(key->data, "excerpt") == 0;
            if (is_part ? !strstr(found, wanted) : strcmp(found, wanted) != 0)
                complain(sample, key->data, wanted, found);
        }
    }
}

static void test_one_fault_one_signature(void)
{
    g_autoptr(GHashTable) faults = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) signatures = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    EACH (const Case, sample, cases) {
        g_autoptr(GPtrArray) causes = diagnose(sample->log);
        const Cause *cause = causes->pdata[0];
        if (cause->kind == KIND_INFRA || cause->scope != SCOPE_ANYWHERE)
            continue;
        char *fault = g_hash_table_lookup(sample->wanted, "fault");
        fault = fault ? fault : sample->title;
        const char *signature = g_hash_table_lookup(signatures, fault);
        const char *owner = g_hash_table_lookup(faults, cause->signature);
        if (signature && strcmp(signature, cause->signature) != 0)
            complain(sample, "signature", signature, cause->signature);
        if (owner && strcmp(owner, fault) != 0)
            complain(sample, "fault", fault, owner);
        g_hash_table_insert(signatures, fault, g_strdup(cause->signature));
        g_hash_table_insert(faults, g_strdup(cause->signature), fault);
    }
}

static char *describe_all(const char *log)
{
    g_autoptr(GPtrArray) causes = diagnose(log);
    GString *text = g_string_new(NULL);
    EACH (const Cause, cause, causes)
        g_string_append_printf(text, "%s\n%s\n%s:%d %d\n", cause->signature, cause->summary,
                               cause->file ? cause->file : "", cause->line, cause->generic);
    return g_string_free(text, FALSE);
}

/* Whether some case gets other causes while `rule` matches nothing. */
static gboolean is_needed(BuiltinRule *rule, const GPtrArray *usual)
{
    g_autoptr(Pattern) nothing = pattern_new("(?!)", NULL);
    Pattern own = rule->pattern;
    rule->pattern.compiled = nothing->compiled;
    gboolean differs = FALSE;
    for (guint i = 0; i < cases->len && !differs; i++) {
        g_autofree char *found = describe_all(((const Case *)cases->pdata[i])->log);
        differs = strcmp(found, usual->pdata[i]) != 0;
    }
    rule->pattern = own;
    return differs;
}

/* A rule is dead if its keywords do not fit its pattern, or an earlier rule takes all its lines. */
static void test_every_rule_decides_a_case(void)
{
    g_autoptr(GPtrArray) usual = list_new(g_free);
    EACH (const Case, sample, cases)
        g_ptr_array_add(usual, describe_all(sample->log));
    for (const RuleFamily *family = rule_families; family->name; family++) {
        for (BuiltinRule *rule = family->rules; rule->keywords; rule++) {
            if (is_needed(rule, usual))
                continue;
            g_printerr("no case in tests/logs needs the rule with keywords \"%s\" and pattern %s\n",
                       rule->keywords, rule->pattern.source);
            g_test_fail();
        }
    }
}

static void replace_all(GString *log, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *replaced = g_regex_replace(regex, log->str, -1, 0, replacement, 0, NULL);
    g_string_assign(log, replaced);
}

/* The same log, as another builder or another way of delivery might show it. */
static GString *disguise(const char *original, GRand *random)
{
    GString *log = g_string_new(original);
    g_autofree char *folder = g_strdup_printf("/home/llvm/w%u/", g_rand_int(random));
    if (g_rand_boolean(random))
        g_string_replace(log, "/b/", folder, 0);
    if (g_rand_boolean(random))
        replace_all(log, "error: |FAILED: ", "\033[0;1;31m\\0\033[0m");
    if (g_rand_boolean(random)) {
        replace_all(log, "(?<=[\\w+,.-])@(?=[\\w+.-])", " at ");
        replace_all(log, "[^\\x00-\\x7F]", "?");
    }
    for (int i = g_rand_int_range(random, 0, 4); i > 0; i--) {
        g_string_prepend(log, "PASS: LLVM :: error.ll (1 of 9)\n");
        g_string_prepend(log, "/b/x/llvm-project/llvm/lib/N.cpp:1:1: warning: fatal error\n");
    }
    static const char *const prefixes[] = {"",
                                           "",
                                           "    ",
                                           "> ",
                                           "Feb  7 23:59:01 ",
                                           "08:15:00  ",
                                           "[  412s] ",
                                           "2031-05-06T07:08:09.1234567Z ",
                                           "[2031-05-06 07:08:09] ",
                                           "#7 12.50 "};
    g_autofree char *prefix =
        g_strconcat(prefixes[g_rand_int_range(random, 0, G_N_ELEMENTS(prefixes))], "\\0", NULL);
    replace_all(log, "[^\\n]*\\n", prefix);
    if (g_rand_boolean(random))
        g_string_replace(log, "\n", "\r\n", 0);
    return log;
}

static void test_signature_survives_disguise(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    EACH (const Case, sample, cases) {
        g_autoptr(GPtrArray) plain = diagnose(sample->log);
        const char *wanted = ((const Cause *)plain->pdata[0])->signature;
        for (int round = 0; round < 12; round++) {
            g_autoptr(GString) log = disguise(sample->log, random);
            g_autoptr(GPtrArray) causes = diagnose(log->str);
            const char *found = ((const Cause *)causes->pdata[0])->signature;
            if (strcmp(found, wanted) != 0)
                complain(sample, log->str, wanted, found);
        }
    }
}

static void test_trace_changes_nothing_and_has_one_winner(void)
{
    EACH (const Case, sample, cases) {
        g_autoptr(GPtrArray) trace = list_new(trace_match_free);
        g_autoptr(GPtrArray) plain = diagnose(sample->log);
        g_autoptr(GPtrArray) traced =
            diagnose_with_trace(sample->log, strlen(sample->log), NULL, trace);
        g_assert_cmpuint(traced->len, ==, plain->len);
        for (guint i = 0; i < plain->len; i++)
            g_assert_cmpstr(((Cause *)traced->pdata[i])->summary, ==,
                            ((Cause *)plain->pdata[i])->summary);
        int winners = 0;
        EACH (const TraceMatch, match, trace)
            winners += g_str_has_prefix(match->outcome, "main cause");
        g_assert_cmpint(winners, ==, 1);
    }
}

static void assert_well_formed(const Cause *cause)
{
    const char *const texts[] = {cause->summary,   cause->test, cause->file,     cause->test_file,
                                 cause->reproduce, cause->step, cause->signature};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_true(!texts[i] || (g_utf8_validate(texts[i], -1, NULL) && !strchr(texts[i], 27)));
    g_assert_cmpint(g_utf8_strlen(cause->summary, -1), >, 0);
    g_assert_cmpint(g_utf8_strlen(cause->summary, -1), <=, LIMIT_SUMMARY_CHARS);
    g_assert_null(strchr(cause->summary, '\n'));
    g_assert_true(cause->kind != KIND_UNKNOWN || cause->generic);
    g_assert_cmpuint(cause->excerpt->len, <=, 6);
    EACH (const char, line, cause->excerpt)
        g_assert_true(g_utf8_validate(line, -1, NULL));
}

static void test_damaged_logs_give_well_formed_causes(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    EACH (const Case, sample, cases) {
        for (int round = 0; round < 40; round++) {
            g_autoptr(GString) log = g_string_new(sample->log);
            for (int i = 0; i < 3; i++) {
                int at = g_rand_int_range(random, 0, (int)log->len);
                if (g_rand_boolean(random))
                    g_string_insert(log, at, "é");
                else
                    log->str[at] = (char)g_rand_int(random);
            }
            int from = round % 2 ? g_rand_int_range(random, 0, (int)log->len) : 0;
            int to = round % 3 ? (int)log->len : g_rand_int_range(random, from, (int)log->len);
            g_autoptr(GPtrArray) causes = diagnose_log(log->str + from, to - from, NULL);
            g_assert_cmpuint(causes->len, >, 0);
            EACH (const Cause, cause, causes)
                assert_well_formed(cause);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GPtrArray) loaded = cases = list_new(case_free);
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "logs", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_assert_nonnull(folder);
    g_autoptr(GPtrArray) names = list_new(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".txt"))
            g_ptr_array_add(names, g_strdup(name));
    list_sort(names, (GCompareFunc)strcmp); /* so that the seeded tests repeat */
    EACH (const char, name, names)
        load_cases(name);
    g_test_add_func("/diagnose/cases", test_cases);
    g_test_add_func("/diagnose/one-fault-one-signature", test_one_fault_one_signature);
    g_test_add_func("/diagnose/every-rule-decides-a-case", test_every_rule_decides_a_case);
    g_test_add_func("/diagnose/signature-survives-disguise", test_signature_survives_disguise);
    g_test_add_func("/diagnose/trace", test_trace_changes_nothing_and_has_one_winner);
    g_test_add_func("/diagnose/damaged-logs", test_damaged_logs_give_well_formed_causes);
    return g_test_run();
}
