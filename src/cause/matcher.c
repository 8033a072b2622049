#include "cause/matcher.h"

#include "base/list.h"
#include "cause/rules/rules.h"

/* A rule is applied at most this often to one log, which bounds the time. */
#define MAX_USES 2000

/* An operator's rule that has backtracked too far on this many lines skips the rest of the log. */
#define MAX_OVERRUNS 20

#define KEYWORD_BYTES 4
#define HASH_BITS 13

const RuleFamily rule_families[] = {
    {"machine", machine_rules},
    {"sanitizer", sanitizer_rules},
    {"crash", crash_rules},
    {"python_test", python_test_rules},
    {"unit_test", unit_test_rules},
    {"lit", lit_rules},
    {"python", python_rules},
    {"linker", linker_rules},
    {"sphinx", sphinx_rules},
    {"build_system", build_system_rules},
    {"compiler", compiler_rules},
    {"message", message_rules},
    {0},
};

typedef struct RuleKeyword {
    const char *text;
    gsize length;
    guint rule;
    struct RuleKeyword *next;
} RuleKeyword;

/* The keywords are hashed by their first bytes, so one pass over a line finds the rules to try. */
typedef struct {
    BuiltinRule *rules[RULE_MAX_COUNT];
    const char *families[RULE_MAX_COUNT];
    guint count;
    RuleKeyword *keywords[1 << HASH_BITS];
} KeywordIndex;

static guint hash_keyword(const char *at)
{
    guint32 bytes;
    memcpy(&bytes, at, KEYWORD_BYTES);
    return (bytes * 2654435761U) >> (32 - HASH_BITS);
}

static void index_rule(KeywordIndex *index, const char *family, BuiltinRule *rule)
{
    g_assert(index->count < RULE_MAX_COUNT);
    for (const char *at = rule->keywords; *at;) {
        RuleKeyword *keyword = g_new(RuleKeyword, 1);
        *keyword = (RuleKeyword){.text = at, .length = strcspn(at, "|"), .rule = index->count};
        g_assert(keyword->length >= KEYWORD_BYTES);
        keyword->next = index->keywords[hash_keyword(at)];
        index->keywords[hash_keyword(at)] = keyword;
        at += keyword->length + (at[keyword->length] == '|');
    }
    index->families[index->count] = family;
    index->rules[index->count++] = rule;
}

static const KeywordIndex *get_index(void)
{
    static KeywordIndex *shared;
    if (g_once_init_enter(&shared)) {
        KeywordIndex *index = g_new0(KeywordIndex, 1);
        for (gsize i = 0; rule_families[i].name; i++)
            for (BuiltinRule *rule = rule_families[i].rules; rule->keywords; rule++)
                index_rule(index, rule_families[i].name, rule);
        g_once_init_leave(&shared, index);
    }
    return shared;
}

/* Sets found[i] if `text` has a keyword of rule i. Returns the highest rank of those rules. */
static CandidateRank find_keywords(const KeywordIndex *index, const char *text, guint8 *found)
{
    CandidateRank highest = RANK_NONE;
    gsize length = strlen(text);
    for (gsize i = 0; i + KEYWORD_BYTES <= length; i++) {
        for (const RuleKeyword *keyword = index->keywords[hash_keyword(text + i)]; keyword;
             keyword = keyword->next) {
            if (keyword->length <= length - i &&
                memcmp(text + i, keyword->text, keyword->length) == 0) {
                found[keyword->rule] = TRUE;
                highest = MAX(highest, index->rules[keyword->rule]->rank);
            }
        }
    }
    return highest;
}

static Candidate *read_groups(const RuleHit *hit, CauseKind kind, CandidateRank rank)
{
    Candidate *candidate = candidate_new(hit->block, kind, rank);
    g_autofree char *summary = rule_group(hit, "summary");
    candidate_set_summary(candidate, "%s", summary ? summary : hit->text);
    rule_set_location(candidate, hit);
    /* A test that runs inside another test is only that test's output. */
    if (rank == RANK_CUSTOM || !block_is_test(hit->block))
        candidate->cause->test = rule_group(hit, "test");
    return candidate;
}

static Candidate *apply(const BuiltinRule *rule, const RuleHit *hit)
{
    CauseKind kind = rule->kind == KIND_FROM_CONTEXT ? block_default_kind(hit->block) : rule->kind;
    g_autoptr(Candidate) candidate = read_groups(hit, kind, rule->rank);
    g_autofree char *key = rule_group(hit, "key");
    if (key)
        signature_set_key(candidate, key);
    if (rule->refine && !rule->refine(candidate, hit))
        return NULL;
    python_follow_heading(candidate, hit);
    if (candidate->cause->excerpt->len == 0)
        candidate_quote(candidate, hit->index);
    if (block_is_test(hit->block) && cause_is_build_error(candidate->cause))
        candidate->cause->kind = KIND_TEST;
    if (block_line(hit->block, hit->index)->harmless)
        candidate->rank = MIN(candidate->rank, RANK_GUESS);
    return g_steal_pointer(&candidate);
}

void matcher_try_builtin(const LogBlock *block, int index, RuleUses *uses, Candidate **best,
                         Candidate **trouble)
{
    const LogLine *line = block_line(block, index);
    const KeywordIndex *all = get_index();
    CandidateRank to_beat = *best ? (*best)->rank : RANK_NONE;
    guint8 found[RULE_MAX_COUNT] = {0};
    /* Only a trace needs the matches that cannot win. */
    gboolean wants_losers = *best && block->trace && block->trace->len < TRACE_MAX_MATCHES;
    gboolean loses = FALSE;
    if (line->role != LINE_OUTPUT ||
        (find_keywords(all, line->text, found) <= to_beat && !wants_losers))
        return;

    for (guint i = 0; i < all->count; i++) {
        BuiltinRule *rule = all->rules[i];
        g_autoptr(Match) match = found[i] ? pattern_match(&rule->pattern, line->text) : NULL;
        if (!match)
            continue;
        loses = loses || rule->rank <= to_beat;
        if ((loses && !wants_losers) || uses->counts[i] >= MAX_USES)
            return;
        uses->counts[i] += !loses;
        Candidate *candidate = apply(rule, &(RuleHit){block, index, line->text, match});
        if (!candidate)
            continue;
        if (loses)
            candidate->rank = MIN(candidate->rank, to_beat);
        if (candidate_trace(candidate, all->families[i], line)->match)
            candidate->match->pattern = rule->pattern.source;
        gboolean is_trouble =
            candidate->rank >= RANK_MACHINE && rule->kind == KIND_INFRA && !block_is_test(block);
        candidate_keep_better(is_trouble ? trouble : best, candidate);
        return;
    }
}

static Match *match_custom(CauseRule *rule, const char *text, guint8 *overruns)
{
    if (*overruns >= MAX_OVERRUNS)
        return NULL;
    gboolean gave_up = FALSE;
    Match *match = pattern_try(rule->pattern, text, &gave_up);
    if (gave_up && !rule->warned)
        g_warning(
            "[rule %s]: the pattern backtracks too much, so it was not applied to some lines; "
            "anchor it, and avoid a repeat inside a repeat",
            rule->name);
    rule->warned |= gave_up;
    *overruns += gave_up;
    return match;
}

Candidate *matcher_try_custom(const LogBlock *block, const GPtrArray *rules, const LogLine *line,
                              RuleUses *uses)
{
    const char *text = line->text;
    for (guint i = 0; i < rules->len; i++) {
        CauseRule *rule = rules->pdata[i];
        g_autoptr(Match) match = match_custom(rule, text, &uses->overruns[i % RULE_MAX_COUNT]);
        if (!match)
            continue;
        Candidate *candidate =
            read_groups(&(RuleHit){block, -1, text, match}, rule->kind, RANK_CUSTOM);
        candidate->key_suffices = candidate->cause->file && !candidate->cause->test;
        candidate_quote_text(candidate, text);
        if (candidate_trace(candidate, rule->name, line)->match)
            candidate->match->pattern = rule->pattern->source;
        return candidate;
    }
    return NULL;
}
