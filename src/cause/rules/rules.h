/* What the files in this folder define: a table of rules for each family of tools, which ends with
 * an empty rule, and the checks that must see a whole block. */
#pragma once

#include "cause/path.h"
#include "cause/rule.h"
#include "cause/signature.h"

#include <string.h>

extern BuiltinRule machine_rules[], sanitizer_rules[], crash_rules[], unit_test_rules[],
    lit_rules[], python_rules[], python_test_rules[], linker_rules[], sphinx_rules[],
    build_system_rules[], compiler_rules[], message_rules[];

/* Returns the first hunk of a diff, or NULL. This is no rule because "1c1" has no keyword. */
Candidate *diff_find(const LogBlock *block);

/* Returns the index of a failed command's last line, if that may be its reason, or else -1. */
int message_find_last(const LogBlock *block);

/* Makes a cause of a line that no rule knows. Returns NULL if `index` is -1. */
Candidate *message_read(const LogBlock *block, int index, CandidateRank rank);

/* Returns a crash if something failed while a unit test was running, or NULL. */
Candidate *unit_test_find_unfinished(const LogBlock *block);

/* If the candidate's summary only announces a traceback, replaces it by the exception. */
void python_follow_heading(Candidate *candidate, const RuleHit *hit);

/* Replaces *best, which may be NULL, if lit's result for the test says more, as a timeout does. */
void lit_apply_outcome(const LogBlock *block, Candidate **best);

/* bash does not say which command failed. If FileCheck found a mismatch, this marks the errors of
 * earlier commands, and of commands under "not", as harmless. */
void lit_mark_harmless_errors(LogBlock *block);
