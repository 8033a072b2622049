#include "cause/rule.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

/* Past this, a rule has nothing new to say about a log, and only costs time. */
#define MAX_USES 2000

#define GATE_BYTES 4
#define GATE_HASH_BITS 13

typedef struct Gate {
    const char *text;
    gsize length;
    guint rule;
    struct Gate *next;
} Gate;

/* All gates by their first bytes, so that one pass over a line finds the rules worth trying. */
typedef struct {
    Rule *rules[RULE_MAX_COUNT];
    guint count;
    Gate *gates[1 << GATE_HASH_BITS];
} Index;

static guint hash_gate(const char *at)
{
    guint32 bytes;
    memcpy(&bytes, at, GATE_BYTES);
    return (bytes * 2654435761U) >> (32 - GATE_HASH_BITS);
}

static void index_rule(Index *index, Rule *rule)
{
    g_assert(index->count < RULE_MAX_COUNT);
    for (const char *at = rule->gates; *at;) {
        Gate *gate = g_new(Gate, 1);
        *gate = (Gate){.text = at, .length = strcspn(at, "|"), .rule = index->count};
        g_assert(gate->length >= GATE_BYTES);
        gate->next = index->gates[hash_gate(at)];
        index->gates[hash_gate(at)] = gate;
        at += gate->length + (at[gate->length] == '|');
    }
    index->rules[index->count++] = rule;
}

static const Index *get_index(void)
{
    static Index *shared;
    if (g_once_init_enter(&shared)) {
        Rule *const families[] = {machine_rules, sanitizer_rules, crash_rules,   unit_rules,
                                  lit_rules,     python_rules,    linker_rules,  docs_rules,
                                  builder_rules, compiler_rules,  fallback_rules};
        Index *index = g_new0(Index, 1);
        for (gsize i = 0; i < G_N_ELEMENTS(families); i++)
            for (Rule *rule = families[i]; rule->gates; rule++)
                index_rule(index, rule);
        g_once_init_leave(&shared, index);
    }
    return shared;
}

/* Marks the rules that have a gate in `text`, and returns the highest of their ranks. */
static Rank open_gates(const Index *index, const char *text, guint8 *open)
{
    Rank highest = RANK_NONE;
    gsize length = strlen(text);
    for (gsize i = 0; i + GATE_BYTES <= length; i++) {
        for (const Gate *gate = index->gates[hash_gate(text + i)]; gate; gate = gate->next) {
            if (gate->length <= length - i && memcmp(text + i, gate->text, gate->length) == 0) {
                open[gate->rule] = TRUE;
                highest = MAX(highest, index->rules[gate->rule]->rank);
            }
        }
    }
    return highest;
}

char *rule_group(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static void read_place(Clue *clue, const GMatchInfo *match)
{
    g_autofree char *file = rule_group(match, "file");
    g_autofree char *line = rule_group(match, "line");
    if (file)
        clue_place(clue, file, line ? g_ascii_strtoll(line, NULL, 10) : 0);
}

gboolean rule_read_place(Clue *clue, Pattern *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = pattern_match(pattern, text);
    if (match)
        read_place(clue, match);
    return match != NULL;
}

static Clue *read_groups(const GMatchInfo *match, CauseKind kind, Rank rank)
{
    Clue *clue = clue_new(kind, rank);
    g_autofree char *summary = rule_group(match, "summary");
    clue_say(clue, "%s", summary ? summary : g_match_info_get_string(match));
    read_place(clue, match);
    return clue;
}

static Clue *apply(const Rule *rule, const Hit *hit)
{
    CauseKind kind = rule->kind == USUAL_KIND ? block_usual_kind(hit->block) : rule->kind;
    g_autoptr(Clue) clue = read_groups(hit->match, kind, rule->rank);
    if (rule->refine && !rule->refine(clue, hit))
        return NULL;
    if (clue->cause->excerpt->len == 0)
        clue_quote(clue, hit->block, hit->index);
    if (block_is_test(hit->block) && cause_is_build_error(clue->cause))
        clue->cause->kind = KIND_TEST;
    if (block_line(hit->block, hit->index)->harmless)
        clue->rank = MIN(clue->rank, RANK_GUESS);
    return g_steal_pointer(&clue);
}

void rule_try_builtin(const Block *block, int index, RuleBudget *budget, Clue **best)
{
    const Line *line = block_line(block, index);
    const Index *all = get_index();
    Rank to_beat = *best ? (*best)->rank : RANK_NONE;
    guint8 open[RULE_MAX_COUNT] = {0};
    if (line->role != LINE_OUTPUT || open_gates(all, line->text, open) <= to_beat)
        return;

    for (guint i = 0; i < all->count; i++) {
        Rule *rule = all->rules[i];
        g_autoptr(GMatchInfo) match = open[i] ? pattern_match(&rule->pattern, line->text) : NULL;
        if (!match)
            continue;
        if (rule->rank <= to_beat || budget->uses[i] >= MAX_USES)
            return;
        budget->uses[i]++;
        Clue *clue = apply(rule, &(Hit){block, index, line->text, match});
        if (clue) {
            clue_keep_better(best, clue);
            return;
        }
    }
}

Clue *rule_try_custom(const GPtrArray *rules, const char *text)
{
    EACH (const CauseRule, rule, rules) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(rule->pattern, text, 0, &match))
            continue;
        Clue *clue = read_groups(match, rule->kind, RANK_CUSTOM);
        clue->cause->test = rule_group(match, "test");
        clue->anywhere = clue->cause->file && !clue->cause->test;
        clue_quote_text(clue, text);
        return clue;
    }
    return NULL;
}
