/* A story for each rule of docs/verdicts.md, in its order. See judge_rig.h and judge_words.h. */
#include "base/list.h"
#include "judge/relevance.h"
#include "judge_words.h"
#include "model/incident.h"

#define SOURCE_FILE "llvm/lib/Analysis/Ranges.cpp"
#define OTHER_TEST_FILE "llvm/test/MC/relax.s"
#define DOCS_FILE "llvm/docs/LangRef.rst"
#define DAYS 24

// clang-format off
static const Cause other_test = {.id = "other", .kind = KIND_TEST, .summary = "bad offset", .test = "LLVM :: MC/relax.s", .test_file = OTHER_TEST_FILE};
static const Cause later_step = {.id = "later", .kind = KIND_TEST, .summary = "bad offset", .test = "LLVM :: MC/relax.s", .test_file = OTHER_TEST_FILE, .step = "stage 2"};
static const Cause compile = {.id = "compile", .kind = KIND_COMPILE, .summary = "no member named 'getShiftCost'", .file = SOURCE_FILE};
static const Cause outside = {.id = "outside", .kind = KIND_CRASH, .summary = "abort", .file = "Table.cpp", .outside_path = "/srv/llvm/lib/IR/Table.cpp"};
static const Cause docs = {.id = "docs", .kind = KIND_DOCS, .summary = "bad markup"};
static const Cause disk = {.id = "disk", .kind = KIND_INFRA, .summary = "no space left"};
static const Cause memory = {.id = "memory", .kind = KIND_INFRA, .summary = "out of memory", .file = SOURCE_FILE};
static const Cause unknown = {.id = "unknown", .kind = KIND_UNKNOWN, .summary = "exit 1", .generic = TRUE};
static const Cause generic_test = {.id = "generic", .kind = KIND_TEST, .summary = "failed", .test = "LLVM :: MC/relax.s", .generic = TRUE};

/* A PR is merged, and fails an hour later. */
#define HIT(pr, on, at) MERGE(pr, at), REPORT(pr, on, (at) + 1)
#define HIT_BY(pr, on, at, ...) MERGE(pr, at), REPORT(pr, on, (at) + 1, __VA_ARGS__)

/* #100 breaks the test that it changes, or the build. */
#define BROKEN MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1)
#define BROKEN_WORDS "#100* likely (changes_file)"
#define BROKEN_BUILD MERGE(100, 0), REPORT(100, "linux", 1, .cause = &compile)
#define BROKEN_BUILD_WORDS "#100* likely (new_build_error)"

#define FLAKE HIT(200, "arm", -6 * DAYS), HIT(201, "arm", -4 * DAYS), HIT(202, "arm", -2 * DAYS)
#define FLAKE_WORDS "flake: #200, #201, #202"

#define CAME_AND_WENT HIT_BY(200, "arm", -2 * DAYS, .green = -46, .at_once = TRUE)
#define CAME_AND_WENT_WORDS "#200* unclear (too_little passed_next other_prs) | "

/* Nothing tells these from each other. */
#define TWO_COMMITS MERGE(100, 0, .copies = 1)
#define RELATED_TITLE "[CodeGen] Merge before we sink"

typedef struct {
    const char *name;
    const Event *events;
    const char *expected;
} Story;

static const Story joining[] = {
    {"within-a-day", EVENTS(BROKEN, HIT(101, "linux", 20)),
     BROKEN_WORDS ", #101 inherited"},
    {"not-after-a-day", EVENTS(BROKEN, HIT(101, "linux", 26)),
     BROKEN_WORDS " | #101* unclear (too_little other_prs)"},
    {"after-a-day-of-watched-failures", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .repeats = 9, .until = 101), HIT_BY(101, "linux", 26, .repeats = 1)),
     BROKEN_WORDS ", #101 inherited"},
    {"slow-builder-within-a-week", EVENTS(BROKEN, HIT(101, "slow", 6 * DAYS)),
     BROKEN_WORDS ", #101 inherited"},
    {"not-a-slow-builder-after-a-week", EVENTS(BROKEN, HIT(101, "slow", 8 * DAYS)),
     BROKEN_WORDS " | #101* unclear (too_little other_prs)"},
    {"a-builder-that-lags-over-a-week", EVENTS(BROKEN, MERGE(101, 1), FIX(102, 100, 2), REPORT(101, "slow", 20 * DAYS)),
     BROKEN_WORDS ", #101 inherited; fixed by #102"},
    {"not-merged-after-the-revert", EVENTS(BROKEN, REVERT(101, 100, 2), HIT(102, "mac", 3)),
     BROKEN_WORDS "; reverted by #101 | #102* unclear (too_little other_prs)"},
    {"late-report-of-an-older-build", EVENTS(BROKEN, MERGE(101, 1), REVERT(102, 100, 2), REPORT(101, "mac", 9)),
     BROKEN_WORDS ", #101 inherited; reverted by #102"},
    {"within-a-day-of-a-fix-that-failed", EVENTS(BROKEN, FIX(101, 100, 2), HIT(102, "mac", 3)),
     BROKEN_WORDS ", #102 inherited"},
    {"not-over-a-day-after-a-fix", EVENTS(BROKEN, FIX(101, 100, 2), HIT(102, "mac", 30)),
     BROKEN_WORDS "; fixed by #101 | #102* unclear (too_little other_prs)"},
    {"not-after-all-builders-passed", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .green = 3), HIT(101, "linux", 5)),
     BROKEN_WORDS " | #101* unclear (too_little other_prs)"},
    {"not-merged-after-all-builders-passed", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .green = 3), HIT(101, "mac", 5)),
     BROKEN_WORDS " | #101* unclear (too_little other_prs)"},
    {"merged-before-they-passed", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .green = 3), MERGE(101, 2), REPORT(101, "mac", 6)),
     BROKEN_WORDS ", #101 inherited"},
    {"not-a-generic-cause", EVENTS(HIT_BY(100, "linux", 0, .cause = &unknown), HIT_BY(101, "mac", 0.5, .cause = &unknown)),
     "#100* unclear (too_little other_prs) | #101* unclear (too_little other_prs)"},
    {"a-generic-cause-that-names-a-test", EVENTS(HIT_BY(100, "linux", 0, .cause = &generic_test), HIT_BY(101, "mac", 0.5, .cause = &generic_test)),
     "#100* likely (builders_agree), #101 inherited"},
    {"not-a-later-pr-with-certain-evidence", EVENTS(BROKEN, MERGE(101, 26, .files = TEST_FILE), REPORT(101, "mac", 27)),
     BROKEN_WORDS " | #101* likely (changes_file)"},
    {"not-an-earlier-merge", EVENTS(BROKEN, MERGE(101, -1), REPORT(101, "mac", 2)),
     BROKEN_WORDS " | #101* unclear (too_little other_prs)"},
    {"an-earlier-merge-with-a-build-error", EVENTS(BROKEN_BUILD, MERGE(101, -1), REPORT(101, "mac", 2, .cause = &compile)),
     "#100 inherited, #101* likely (builders_agree)"},
    {"blame-mail", EVENTS(BROKEN, BLAME("mac", 2)),
     BROKEN_WORDS ", blame inherited"},
};

#define DEFLAKE(pr, at) MERGE(pr, at, .title = "Sort the output", .message = "It failed intermittently.", .files = TEST_FILE)
#define LATER HIT(100, "arm", 0)
#define ENDED FLAKE_WORDS " | #100* unclear (too_little)"
#define GOES_ON FLAKE_WORDS ", #100"

static const Story flakes[] = {
    {"three-occasions-and-authors", EVENTS(FLAKE), FLAKE_WORDS},
    {"not-two", EVENTS(HIT(100, "arm", 0), HIT(101, "arm", 2 * DAYS)),
     "#100* unclear (too_little other_prs) | #101* unclear (too_little other_prs)"},
    {"not-over-30-days", EVENTS(HIT(100, "arm", 0), HIT(101, "arm", 16 * DAYS), HIT(102, "arm", 31 * DAYS)),
     "#100* unclear (too_little other_prs) | #101* unclear (too_little other_prs) | #102* unclear (too_little other_prs)"},
    {"ends-after-30-days", EVENTS(FLAKE, HIT(100, "arm", 29 * DAYS)),
     FLAKE_WORDS " | #100* unclear (too_little)"},
    {"not-two-authors", EVENTS(HIT(100, "arm", 0), HIT(101, "arm", 2 * DAYS), MERGE(102, 4 * DAYS, .author = "Author 100"), REPORT(102, "arm", 4 * DAYS + 1)),
     "#100* unclear (too_little other_prs) | #101* unclear (too_little other_prs) | #102* unclear (too_little other_prs)"},
    {"not-an-unknown-author", EVENTS(HIT(100, "arm", 0), HIT(101, "arm", 2 * DAYS), REPORT(102, "arm", 4 * DAYS, .author = "")),
     "#100* unclear (too_little other_prs) | #101* unclear (too_little other_prs) | #102* unclear (too_little other_prs)"},
    {"one-builder-that-passed-between", EVENTS(HIT(100, "arm", 0), HIT(101, "arm", 2), HIT(102, "arm", 4)),
     "flake: #100, #101, #102"},
    {"not-three-builders-in-a-day", EVENTS(HIT(100, "arm", 0), HIT(101, "mac", 2), HIT(102, "linux", 4)),
     "#100* likely (builders_agree), #101 inherited, #102 inherited"},
    {"not-slow-builders-of-a-likely-breakage", EVENTS(BROKEN_BUILD, HIT_BY(101, "slow", 2 * DAYS, .cause = &compile), HIT_BY(102, "slower", 4 * DAYS, .cause = &compile)),
     BROKEN_BUILD_WORDS ", #101 inherited, #102 inherited"},
    {"not-blame-mail", EVENTS(BLAME("arm", 0), BLAME("arm", 2 * DAYS), BLAME("arm", 4 * DAYS)),
     "blame unclear (too_little) | blame unclear (too_little) | blame unclear (too_little)"},
    {"a-batch-is-an-author", EVENTS(HIT(200, "arm", -4 * DAYS), HIT(201, "arm", -2 * DAYS), TWO_COMMITS, BATCH(100, 101, "arm", 1)),
     "flake: #200, #201, batch"},
    {"not-a-generic-cause", EVENTS(HIT_BY(100, "arm", 0, .cause = &generic_test), HIT_BY(101, "arm", 2 * DAYS, .cause = &generic_test), HIT_BY(102, "arm", 4 * DAYS, .cause = &generic_test)),
     "#100* unclear (too_little other_prs) | #101* unclear (too_little other_prs) | #102* unclear (too_little other_prs)"},
    {"not-a-likely-and-closed-occasion", EVENTS(HIT(100, "arm", 0), REPORT(100, "mac", 1), REVERT(103, 100, 2), HIT(101, "arm", 2 * DAYS), HIT(102, "arm", 4 * DAYS)),
     "#100* x2 likely (builders_agree); reverted by #103 | #101* unclear (too_little other_prs) | #102* unclear (too_little other_prs)"},
    {"not-a-certain-occasion", EVENTS(BROKEN, HIT(101, "linux", 2 * DAYS), HIT(102, "linux", 4 * DAYS)),
     BROKEN_WORDS " | #101* unclear (too_little other_prs) | #102* unclear (too_little other_prs)"},
    {"not-three-failures-in-a-row", EVENTS(FLAKE, HIT_BY(100, "arm", 0, .repeats = 2)),
     FLAKE_WORDS " | #100* likely (next_build)"},
    {"two-failures-in-a-row", EVENTS(FLAKE, HIT_BY(100, "arm", 0, .repeats = 1)),
     FLAKE_WORDS ", #100"},
    {"not-the-main-cause", EVENTS(HIT(200, "arm", -4 * DAYS), HIT(201, "arm", -2 * DAYS), HIT_BY(100, "arm", 0, .cause = &compile, .also = &failed_test)),
     "flake: #200, #201, #100 | " BROKEN_BUILD_WORDS},
    {"goes-on-during-a-breakage", EVENTS(FLAKE, BROKEN, HIT(101, "arm", 2), HIT(102, "mac", 3)),
     FLAKE_WORDS ", #101 | " BROKEN_WORDS ", #102 inherited"},
    {"ends-with-a-fix-that-links-a-hit", EVENTS(FLAKE, MERGE(300, -9, .message = "Fixes " BUILD("arm", 201)), LATER), ENDED},
    {"ends-with-a-revert-that-links-a-hit", EVENTS(MERGE(199, -7 * DAYS), FLAKE, REVERT(300, 199, -9, .message = "See " BUILD("arm", 201)), LATER), ENDED},
    {"ends-when-its-test-is-disabled", EVENTS(FLAKE, MERGE(300, -9, .title = "Mark a test as UNSUPPORTED", .files = TEST_FILE), LATER), ENDED},
    {"ends-with-a-change-that-speaks-of-it", EVENTS(FLAKE, DEFLAKE(300, -9), LATER), ENDED},
    {"not-with-any-change-to-its-test", EVENTS(FLAKE, MERGE(300, -9, .files = TEST_FILE), LATER), GOES_ON},
    {"not-with-the-cure-of-another-test", EVENTS(FLAKE, MERGE(300, -9, .title = "Deflake a test", .files = OTHER_TEST_FILE), LATER), GOES_ON},
    {"not-with-a-mistaken-revert", EVENTS(FLAKE, REVERT(300, 201, -9, .message = "See " BUILD("arm", 201)), LATER), GOES_ON},
    {"not-with-a-cure-that-was-reverted", EVENTS(FLAKE, DEFLAKE(300, -9), REVERT(301, 300, -8, .message = "Still flaky.", .files = TEST_FILE), LATER), GOES_ON},
    {"not-with-the-fix-of-a-breakage", EVENTS(FLAKE, BROKEN, MERGE(300, 2, .message = "Fixes " BUILD("linux", 100), .files = TEST_FILE), HIT(101, "arm", 2 * DAYS)),
     FLAKE_WORDS ", #101 | " BROKEN_WORDS "; fixed by #300"},
    {"not-with-a-revert-that-links-an-inherited-build", EVENTS(FLAKE, BROKEN, HIT(101, "mac", 1), REVERT(300, 100, 3, .message = "See " BUILD("mac", 101)), HIT(102, "arm", 2 * DAYS)),
     FLAKE_WORDS ", #102 | " BROKEN_WORDS ", #101 inherited; reverted by #300"},
    {"keeps-a-late-hit-on-an-older-tree", EVENTS(FLAKE, MERGE(203, -10), DEFLAKE(300, -9), LATER, REPORT(203, "slow", 9)),
     FLAKE_WORDS ", #203 | #100* unclear (too_little)"},
    {"comes-back-with-three-new-occasions", EVENTS(FLAKE, DEFLAKE(300, -9), LATER, HIT(101, "arm", 2), HIT(102, "arm", 4)),
     GOES_ON ", #101, #102"},
};

#define FULL(pr, on, at) REPORT(pr, on, at, .cause = &disk)

static const Story machines[] = {
    {"one-worker", EVENTS(FULL(100, "linux", 0), REPORT(101, "mac", 23, .cause = &disk, .worker = "linux")),
     "machine: #100, #101"},
    {"a-pause-of-over-a-day", EVENTS(FULL(100, "linux", 0), FULL(101, "linux", 25)),
     "machine: #100 | machine: #101"},
    {"two-workers", EVENTS(FULL(100, "linux", 0), FULL(101, "mac", 0.5)),
     "machine: #100 | machine: #101"},
    {"an-outage", EVENTS(FULL(100, "linux", 0), FULL(101, "mac", 1), FULL(102, "arm", 2)),
     "machine: #100, #101, #102"},
    {"no-outage-with-a-pause", EVENTS(FULL(100, "linux", 0), FULL(101, "mac", 1), FULL(102, "arm", 2.1)),
     "machine: #100 | machine: #101 | machine: #102"},
    {"three-builders-on-one-pr", EVENTS(MERGE(100, 0), FULL(100, "linux", 1), FULL(100, "mac", 1), FULL(100, "arm", 1)),
     "machine: #100, #100, #100"},
    {"its-file-on-three-workers", EVENTS(MERGE(100, 0, .files = SOURCE_FILE), REPORT(100, "linux", 1, .cause = &memory), REPORT(100, "mac", 1, .cause = &memory), REPORT(100, "arm", 1, .cause = &memory)),
     "#100* x3 likely (changes_file)"},
    {"its-file-on-two-workers", EVENTS(MERGE(100, 0, .files = SOURCE_FILE), REPORT(100, "linux", 1, .cause = &memory), REPORT(100, "mac", 1, .cause = &memory), REPORT(100, "arm", 1, .cause = &memory, .worker = "mac")),
     "machine: #100, #100 | machine: #100"},
    {"two-builders-during-a-breakage", EVENTS(FLAKE, BROKEN, HIT(101, "arm", 2), REPORT(101, "mac", 3)), FLAKE_WORDS ", #101 x2 | " BROKEN_WORDS},
    {"no-commit-closes-it", EVENTS(MERGE(100, 0), FULL(100, "linux", 1), REVERT(101, 100, 2)),
     "machine: #100"},
};

#define ON_THREE(pr, at) HIT(pr, "arm", at), REPORT(pr, "mac", (at) + 1), REPORT(pr, "linux", (at) + 1)
#define TWO_FAIL REPORT(100, "linux", 1), REPORT(100, "mac", 1)

static const Story reasons[] = {
    {"1-changes-the-test", EVENTS(BROKEN), BROKEN_WORDS},
    {"1-changes-the-file", EVENTS(MERGE(100, 0, .files = SOURCE_FILE), REPORT(100, "linux", 1, .cause = &compile)),
     BROKEN_WORDS},
    {"1-files-from-pr-mail", EVENTS(OPEN(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1)),
     BROKEN_WORDS},
    {"1-outweighs-a-flake", EVENTS(FLAKE, BROKEN), FLAKE_WORDS " | " BROKEN_WORDS},
    {"1-reland", EVENTS(HIT(100, "linux", 0), REVERT(101, 100, 2), RELAND(102, 100, 3), REPORT(102, "linux", 4)),
     "#100* unclear (too_little other_prs); reverted by #101 | #102* likely (relands)"},
    {"1-reland-whose-merge-is-unseen", EVENTS(HIT(100, "linux", 0), REVERT(101, 100, 2), REPORT(102, "linux", 4, .title = "Reland #100")),
     "#100* unclear (too_little other_prs); reverted by #101 | #102* likely (relands)"},
    {"2-three-builders", EVENTS(FLAKE, ON_THREE(100, 0)),
     FLAKE_WORDS " | #100* x3 likely (wide)"},
    {"2-not-if-the-flake-is-as-wide", EVENTS(ON_THREE(100, 0), ON_THREE(101, 2 * DAYS), ON_THREE(102, 4 * DAYS)),
     "flake: #100 x3, #101 x3, #102 x3"},
    {"3-flake-outweighs-two-builders", EVENTS(FLAKE, MERGE(100, 0), TWO_FAIL), FLAKE_WORDS ", #100 x2"},
    {"4-inherited-from-a-closed-breakage", EVENTS(HIT(100, "linux", 0), HIT(101, "linux", 2), REVERT(102, 100, 4)),
     "#100* unclear (too_little other_prs), #101 inherited; reverted by #102"},
    {"5-blame-mail-of-the-next-build", EVENTS(HIT(100, "linux", 0), BLAME("linux", 2)),
     "#100* likely (next_build), blame inherited"},
    {"5-watched-next-build", EVENTS(HIT_BY(100, "linux", 0, .repeats = 1)), "#100* likely (next_build)"},
    {"5-its-revert-links-the-build", EVENTS(HIT(100, "linux", 0), REVERT(101, 100, 2, .message = "It broke " BUILD("linux", 100))),
     "#100* likely (linked); reverted by #101"},
    {"5-two-builders", EVENTS(MERGE(100, 0), TWO_FAIL), "#100* x2 likely (builders_agree)"},
    {"5-later-prs-agree", EVENTS(HIT(100, "linux", 0), HIT(101, "mac", 2)),
     "#100* likely (builders_agree), #101 inherited"},
    {"5-not-later-prs-if-seen-before", EVENTS(HIT(200, "arm", -20 * DAYS), HIT(100, "linux", 0), HIT(101, "mac", 2)),
     "#200* unclear (too_little other_prs) | #100 unclear (too_little other_prs), #101 unclear (before_merge other_prs)"},
    {"5-new-build-error", EVENTS(BROKEN_BUILD), BROKEN_BUILD_WORDS},
    {"5-not-a-known-build-error", EVENTS(BROKEN_BUILD, HIT_BY(101, "linux", 29 * DAYS, .cause = &compile)),
     BROKEN_BUILD_WORDS " | #101* unclear (too_little other_prs)"},
    {"5-a-build-error-of-long-ago", EVENTS(BROKEN_BUILD, HIT_BY(101, "linux", 31 * DAYS, .cause = &compile)),
     BROKEN_BUILD_WORDS " | #101* likely (new_build_error)"},
    {"7-one-builder", EVENTS(HIT(100, "linux", 0)), "#100* unclear (too_little)"},
    {"7-passed-next", EVENTS(HIT_BY(100, "linux", 0, .green = 3, .at_once = TRUE)),
     "#100* unclear (too_little passed_next)"},
    {"7-passed-next-with-a-possible-fix", EVENTS(HIT_BY(100, "linux", 0, .green = 3, .at_once = TRUE), MERGE(101, 2, .files = TEST_FILE)),
     "#100* unclear (too_little)"},
    {"strongest-evidence", EVENTS(MERGE(100, 0), MERGE(101, 0.5, .files = TEST_FILE), REPORT(100, "linux", 1), REPORT(101, "mac", 2)),
     "#100 inherited, #101* likely (changes_file)"},
    {"first-merged-of-two", EVENTS(BROKEN, MERGE(101, -1, .files = TEST_FILE), REPORT(101, "mac", 2)),
     "#100 inherited, #101* likely (changes_file)"},
    {"not-merged-after-the-first-report", EVENTS(BLAME("linux", 0, .cause = &compile), HIT_BY(100, "mac", 1, .cause = &compile)),
     "blame likely (new_build_error), #100 inherited"},
    {"docs-break-no-test", EVENTS(MERGE(100, 0, .files = DOCS_FILE), TWO_FAIL), "#100* x2 unclear (cannot_cause)"},
    {"docs-break-docs", EVENTS(MERGE(100, 0, .files = DOCS_FILE), REPORT(100, "linux", 1, .cause = &docs)),
     BROKEN_BUILD_WORDS},
    {"docs-may-cause-the-unknown", EVENTS(MERGE(100, 0, .files = DOCS_FILE), REPORT(100, "linux", 1, .cause = &unknown)),
     "#100* unclear (too_little)"},
    {"lit-tests-break-no-build", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .cause = &compile)),
     "#100* unclear (cannot_cause)"},
    {"other-build-systems-break-nothing", EVENTS(MERGE(100, 0, .files = "utils/bazel/BUILD.bazel llvm/utils/gn/BUILD.gn .github/labels.yml"), TWO_FAIL),
     "#100* x2 unclear (cannot_cause)"},
    {"outside-path-ends-in-the-file", EVENTS(MERGE(100, 0, .files = "llvm/lib/IR/Table.cpp"), REPORT(100, "linux", 1, .cause = &outside)),
     BROKEN_WORDS},
    {"outside-path-has-only-its-name", EVENTS(MERGE(100, 0, .files = "lld/Table.cpp"), REPORT(100, "linux", 1, .cause = &outside, .repeats = 1)),
     "#100* likely (next_build)"},
};

#define CRASH(name, of_kind, words) {.id = (name), .kind = (of_kind), .summary = (words), .test = "LLVM :: MC/relax.s"}
static const Cause segv = CRASH("segv", KIND_CRASH, "crashed with SIGSEGV in llvm::Layout::relax");
static const Cause asan = CRASH("asan", KIND_SANITIZER, "AddressSanitizer: heap-use-after-free in llvm::Layout::relax");
static const Cause asan_elsewhere = CRASH("asan", KIND_SANITIZER, "AddressSanitizer: heap-use-after-free in llvm::Lexer::next");

#define SEGV_THEN(second) MERGE(100, 0), MERGE(101, 0.5), REPORT(100, "linux", 1, .cause = &segv), REPORT(101, "asan", 4, .cause = (second)), REPORT(101, "hwasan", 4, .cause = (second))
#define REFORMATTED .title = "[NFC] Run clang-format", .files = SOURCE_FILE
#define RENAMED .title = "Rename getShiftCost"

static const Story vetoes[] = {
    {"before-merge", EVENTS(HIT(100, "linux", 0), HIT(101, "linux", 2)),
     "#100 unclear (too_little other_prs), #101 unclear (before_merge other_prs)"},
    {"cannot-cause", EVENTS(MERGE(100, 0, .files = DOCS_FILE), TWO_FAIL), "#100* x2 unclear (cannot_cause)"},
    {"red-without", EVENTS(MERGE(100, 0, .files = DOCS_FILE), BATCH(100, 100, "nightly", 1), MERGE(101, 2, .files = TEST_FILE), REPORT(101, "linux", 3)),
     "batch unclear (no_candidate other_prs) | #101* unclear (red_without)"},
    {"not-red-once-it-passed", EVENTS(MERGE(100, 0, .files = DOCS_FILE), BATCH(100, 100, "nightly", 1, .green = 1.5), MERGE(101, 2, .files = TEST_FILE), REPORT(101, "linux", 3)),
     "batch unclear (no_candidate other_prs) | #101* likely (changes_file)"},
    {"seen-without", EVENTS(HIT(100, "slow", 0), ON_THREE(101, 2)),
     "#100* unclear (too_little other_prs) | #101* x3 unclear (seen_without other_prs)"},
    {"not-seen-long-before", EVENTS(HIT(100, "slow", 0), ON_THREE(101, 2 * DAYS)),
     "#100* unclear (too_little other_prs) | #101* x3 likely (wide)"},
    {"not-seen-by-what-may-be-a-flake", EVENTS(HIT(200, "slow", -3 * DAYS), HIT(100, "slow", 0), ON_THREE(101, 2)),
     "#200* unclear (too_little other_prs) | #100* unclear (too_little other_prs) | #101* x3 likely (wide)"},
    {"not-seen-before-a-revert", EVENTS(HIT(100, "slow", 0), REVERT(102, 100, 1.5), ON_THREE(101, 2)),
     "#100* unclear (too_little other_prs); reverted by #102 | #101* x3 likely (wide)"},
    {"a-flake-is-not-seen-without", EVENTS(FLAKE, HIT(203, "arm", -2), MERGE(100, 0), TWO_FAIL, REPORT(100, "win", 1)),
     FLAKE_WORDS ", #203 | #100* x3 likely (wide)"},
    {"known-crash", EVENTS(SEGV_THEN(&asan)), "#100* unclear (too_little) | #101* x2 unclear (known_crash)"},
    {"known-crash-with-a-culprit", EVENTS(SEGV_THEN(&asan), REVERT(102, 100, 2)),
     "#100* unclear (too_little); reverted by #102 | #101 x2 inherited; reverted by #102"},
    {"not-a-crash-in-another-function", EVENTS(SEGV_THEN(&asan_elsewhere)), "#100* unclear (too_little) | #101* x2 likely (builders_agree)"},
    {"blamed-elsewhere", EVENTS(MERGE(200, -1), MERGE(100, 0), TWO_FAIL, REVERT(101, 200, 2, .message = "It broke " BUILD("mac", 100))),
     "#100* x2 unclear (blamed_elsewhere); probably_fixed by #101"},
    {"not-blamed-elsewhere-for-another-cause", EVENTS(MERGE(200, -1), MERGE(100, 0, .files = TEST_FILE), REPORT(100, "mac", 1, .also = &other_test), REVERT(101, 200, 2, .message = "It broke " BUILD("mac", 100))),
     BROKEN_WORDS "; probably_fixed by #101 | #100* unclear (too_little); probably_fixed by #101"},
    {"no-effect-in-a-batch", EVENTS(MERGE(100, 0, RENAMED), MERGE(101, 0, REFORMATTED), BATCH(100, 101, "linux", 1, .cause = &compile)),
     "#100* likely (related=getShiftCost one_of_candidates)"},
    {"no-effect-on-its-own-report", EVENTS(MERGE(100, 0, RENAMED), MERGE(101, 0.1, REFORMATTED), REPORT(100, "mac", 1, .cause = &compile), REPORT(101, "linux", 1.1, .cause = &compile)),
     "#100* likely (builders_agree), #101 inherited"},
    {"only-formats", EVENTS(MERGE(100, 0), MERGE(101, 0, REFORMATTED), BATCH(100, 101, "linux", 1, .cause = &compile)),
     "batch unclear (several_candidates) suspects #101 #100"},
    {"only-formats-but-was-built-alone", EVENTS(MERGE(100, 0, REFORMATTED), REPORT(100, "linux", 1, .cause = &compile)), BROKEN_WORDS},
    {"red-without-on-the-same-builder", EVENTS(MERGE(100, 0), MERGE(101, 0.1, .files = SOURCE_FILE), REPORT(100, "linux", 1, .cause = &compile, .repeats = 1, .until = 101), REPORT(101, "linux", 1.1, .cause = &compile, .repeats = 1)),
     "#100* likely (next_build), #101 inherited"},
    {"no-effect-needs-a-rival", EVENTS(MERGE(100, 0), MERGE(101, 0, .title = "Rename a helper (NFC)", .files = SOURCE_FILE), BATCH(100, 101, "linux", 1, .cause = &compile)),
     "#101* likely (changes_file one_of_candidates)"},
    {"passed-next", EVENTS(HIT_BY(100, "linux", 0, .cause = &compile, .green = 3, .at_once = TRUE), MERGE(101, 2)),
     "#100* unclear (passed_next)"},
    {"not-passed-with-a-possible-fix", EVENTS(HIT_BY(100, "linux", 0, .cause = &compile, .green = 3, .at_once = TRUE), MERGE(101, 2, .files = SOURCE_FILE)),
     BROKEN_BUILD_WORDS},
    {"several-passed-with-a-quiet-fix", EVENTS(HIT_BY(100, "linux", 0, .green = 3, .at_once = TRUE), REPORT(100, "mac", 1, .green = 3, .at_once = TRUE), MERGE(101, 2)),
     "#100* x2 likely (builders_agree)"},
    {"a-pass-does-not-excuse-its-own-test", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .green = 3, .at_once = TRUE)),
     BROKEN_WORDS},
    {"one-worker", EVENTS(HIT(100, "linux", 0), REPORT(100, "mac", 1, .worker = "linux"), REPORT(100, "arm", 1, .worker = "linux")),
     "#100* x3 unclear (one_worker)"},
    {"two-workers-are-not-wide", EVENTS(HIT(100, "linux", 0), REPORT(100, "mac", 1), REPORT(100, "arm", 1, .worker = "linux")),
     "#100* x3 likely (builders_agree)"},
    {"one-of-candidates", EVENTS(MERGE(100, 0, .files = "runtimes/CMakeLists.txt"), MERGE(101, 0.5), REPORT(101, "linux", 1, .first = 100, .repeats = 1)),
     "#101* unclear (one_of_candidates)"},
    {"came-and-went", EVENTS(CAME_AND_WENT, MERGE(100, 0), MERGE(101, 0, .title = RELATED_TITLE), BATCH(100, 101, "linux", 1)),
     "#200* unclear (too_little passed_next) | batch unclear (several_candidates came_and_went other_prs) suspects #101 #100"},
    {"came-and-went-but-lasts", EVENTS(CAME_AND_WENT, MERGE(100, 0), MERGE(101, 0, .title = RELATED_TITLE), BATCH(100, 101, "linux", 1, .repeats = 2)),
     "#200* unclear (too_little passed_next) | #101* likely (related=codegen one_of_candidates)"},
    {"came-and-went-on-one-of-two", EVENTS(CAME_AND_WENT, MERGE(100, 0), BATCH(100, 100, "arm", 1), BATCH(100, 100, "linux", 1)),
     CAME_AND_WENT_WORDS "#100* x2 unclear (came_and_went other_prs)"},
    {"came-and-went-in-a-changed-test", EVENTS(CAME_AND_WENT, MERGE(100, 0, .files = TEST_FILE), BATCH(100, 100, "arm", 1)),
     CAME_AND_WENT_WORDS "#100* unclear (came_and_went other_prs)"},
    {"came-and-went-on-neither", EVENTS(CAME_AND_WENT, MERGE(100, 0), BATCH(100, 100, "mac", 1), BATCH(100, 100, "linux", 1)),
     CAME_AND_WENT_WORDS "#100* x2 likely (builders_agree)"},
    {"a-reland-that-passes-next", EVENTS(HIT(100, "linux", 0), REVERT(101, 100, 2), RELAND(102, 100, 3), REPORT(102, "linux", 4, .green = 5, .at_once = TRUE)),
     "#100* unclear (too_little other_prs); reverted by #101 | #102* unclear (passed_next other_prs)"},
    {"a-first-try-that-passed-before-its-revert", EVENTS(HIT_BY(100, "linux", 0, .green = 1.5, .at_once = TRUE), REVERT(101, 100, 2), RELAND(102, 100, 30), REPORT(102, "linux", 31)),
     "#100* unclear (too_little passed_next other_prs); reverted by #101 | #102* unclear (too_little other_prs)"},
    {"other-checkout", EVENTS(HIT_BY(100, "linux", 0, .cause = &compile, .other_checkout = "suite")), "#100* unclear (other_checkout)"},
    {"other-checkout-and-a-cure", EVENTS(MERGE(100, 0, .copies = 1), REVERT(102, 100, 2), BATCH(100, 101, "linux", 1, .green = 3, .green_with = 102, .other_checkout = "suite")),
     "batch unclear (several_candidates other_checkout) suspects #100 #101"},
    {"other-checkout-and-its-file", EVENTS(MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1, .other_checkout = "suite")), BROKEN_WORDS},
};

#define ONCE(...) MERGE(100, 0, __VA_ARGS__), REPORT(100, "linux", 1)
#define OTHER_COMMITS MERGE(300, -40 * DAYS, .copies = 199)

#define FAILS(with, ...) MERGE(100, 0, __VA_ARGS__), REPORT(100, "linux", 1, .cause = (with))
#define SEEN(with) HIT_BY(200, "arm", -20 * DAYS, .cause = (with))
#define SEEN_WORDS "#200* likely (new_build_error) | #100* "

static const Cause in_folder = {.id = "folder", .kind = KIND_TEST, .summary = "no", .test = "LLVM :: Transforms/LoopUnroll/a.ll", .test_file = "llvm/test/Transforms/LoopUnroll/a.ll"};
static const Cause like_a_part = {.id = "part", .kind = KIND_TEST, .summary = "no", .test = "LLVM :: MC/loop-align.s", .test_file = "llvm/test/MC/loop-align.s"};
static const Cause short_name = {.id = "short", .kind = KIND_COMPILE, .summary = "no member named 'isOdd' in 'llvm::Bits'", .file = "clang/lib/AST/Eval.cpp"};
static const Cause plain_name = {.id = "plain", .kind = KIND_LINK, .summary = "undefined symbol: llvm::peel(int)"};
static const Cause not_generated = {.id = "race", .kind = KIND_INFRA, .summary = CAUSE_NOT_GENERATED "llvm/IR/Ops.inc", .file = "llvm/include/llvm/IR/Ops.h", .source = SOURCE_FILE};
static const Cause stale_header = {.id = "stale", .kind = KIND_INFRA, .summary = CAUSE_STALE_HEADER "out of date", .generic = TRUE};

static const Story relatedness[] = {
    {"words-of-the-test", EVENTS(ONCE(.title = RELATED_TITLE)), "#100* likely (related=codegen)"},
    {"not-common-words", EVENTS(MERGE(300, -40 * DAYS, .title = RELATED_TITLE, .copies = 99), ONCE(.title = RELATED_TITLE)),
     "#100* unclear (too_little)"},
    {"not-parts-of-words", EVENTS(ONCE(.title = "Emerge from sinking")), "#100* unclear (too_little)"},
    {"identifier-in-the-log", EVENTS(HIT_BY(200, "arm", -20 * DAYS, .cause = &compile), MERGE(100, 0, .title = "Rename getShiftCost"), REPORT(100, "linux", 1, .cause = &compile)),
     "#200* likely (new_build_error) | #100* likely (related=getShiftCost)"},
    {"file-that-changed-with-the-test", EVENTS(OTHER_COMMITS, MERGE(200, -9 * DAYS, .files = SOURCE_FILE " " TEST_FILE, .copies = 4), ONCE(.files = SOURCE_FILE)),
     "#100* likely (related=" SOURCE_FILE ")"},
    {"folder-that-changed-with-its-folder", EVENTS(OTHER_COMMITS, MERGE(200, -9 * DAYS, .files = "llvm/lib/Analysis/Loads.cpp llvm/test/CodeGen/a.ll", .copies = 3), ONCE(.files = SOURCE_FILE)),
     "#100* likely (related=llvm/lib/Analysis/)"},
    {"not-the-author-alone", EVENTS(OTHER_COMMITS, MERGE(200, -9 * DAYS, .files = TEST_FILE, .title = "Update", .author = "Ada", .copies = 9), ONCE(.files = SOURCE_FILE, .author = "Ada")),
     "#100* unclear (too_little)"},
    {"a-word-is-enough", EVENTS(ONCE(.title = "Sink")), "#100* likely (related=sink)"},
    {"not-with-nfc", EVENTS(ONCE(.title = "Sink NFC")), "#100* unclear (too_little)"},
    {"not-in-a-revert", EVENTS(ONCE(.title = "Revert \"Sink\"")), "#100* unclear (too_little)"},
    {"not-in-a-broad-change", EVENTS(ONCE(.title = "Sink calls, loads, stores, casts, shifts, selects, branches and returns")),
     "#100* unclear (too_little)"},
    {"not-with-only-tests", EVENTS(ONCE(.title = "Sink", .files = OTHER_TEST_FILE)), "#100* unclear (too_little)"},
    {"not-in-another-subproject", EVENTS(ONCE(.title = "Sink", .files = "lld/ELF/Driver.cpp")), "#100* unclear (too_little)"},
    {"a-tag-that-is-the-folder", EVENTS(FAILS(&in_folder, .title = "[LoopUnroll] Peel twice before we rotate")), "#100* likely (related=loopunroll)"},
    {"not-a-part-of-a-tag", EVENTS(FAILS(&like_a_part, .title = "[LoopUnroll] Peel")), "#100* unclear (too_little)"},
    {"not-a-part-of-a-folder", EVENTS(FAILS(&like_a_part, .title = "[LoopUnroll] Peel", .files = "llvm/lib/LoopUnroll/LoopUnrollPass.cpp")), "#100* unclear (too_little)"},
    {"a-short-quoted-name", EVENTS(SEEN(&short_name), FAILS(&short_name, .title = "Remove isOdd")), SEEN_WORDS "likely (related=isOdd)"},
    {"a-plain-name-written-as-code", EVENTS(SEEN(&plain_name), FAILS(&plain_name, .title = "Tidy", .message = "Nobody calls peel().")), SEEN_WORDS "likely (related=peel)"},
    {"not-a-plain-name-in-prose", EVENTS(SEEN(&plain_name), FAILS(&plain_name, .title = "Tidy", .message = "We peel less.")), SEEN_WORDS "unclear (too_little other_prs)"},
};

#define RACE(pr, on, at, ...) REPORT(pr, on, at, .cause = &not_generated, __VA_ARGS__)
#define LLD_PR MERGE(100, 0, .files = "lld/ELF/Driver.cpp")

static const Story build_folders[] = {
    {"a-race", EVENTS(LLD_PR, RACE(100, "linux", 1)), "machine: #100"},
    {"another-projects-tablegen", EVENTS(FAILS(&not_generated, .files = "lld/ELF/Options.td")), "machine: #100"},
    {"changes-the-includer", EVENTS(FAILS(&not_generated, .files = "llvm/include/llvm/IR/Ops.h")), "#100* likely (changes_file)"},
    {"changes-the-td", EVENTS(FAILS(&not_generated, .files = "llvm/include/llvm/IR/Ops.td")), "#100* likely (related=llvm/include/llvm/IR/Ops.td)"},
    {"changes-its-cmake-file", EVENTS(FAILS(&not_generated, .files = "llvm/lib/Analysis/CMakeLists.txt")), "#100* likely (related=llvm/lib/Analysis/CMakeLists.txt)"},
    {"changes-another-cmake-file", EVENTS(FAILS(&not_generated, .files = "llvm/lib/MC/CMakeLists.txt")), "#100* unclear (too_little)"},
    {"three-workers-that-each-passed-next", EVENTS(MERGE(100, 0, .copies = 2), RACE(100, "linux", 1, .green = 2, .at_once = TRUE), RACE(101, "mac", 4, .green = 5, .at_once = TRUE), RACE(102, "arm", 7, .green = 8, .at_once = TRUE)),
     "machine: #100 | machine: #101 | machine: #102"},
    {"the-next-build-too", EVENTS(MERGE(100, 0), RACE(100, "linux", 1, .repeats = 1)), "#100* likely (next_build)"},
    {"three-workers", EVENTS(MERGE(100, 0), RACE(100, "linux", 1), RACE(100, "mac", 1), RACE(100, "arm", 1)), "#100* x3 likely (wide)"},
    {"a-stale-header-lasts", EVENTS(MERGE(100, 0), REPORT(100, "linux", 1, .cause = &stale_header, .repeats = 3)), "machine: #100"},
};

static void test_reach(void)
{
    static const Cause old_tool = {.kind = KIND_CONFIGURE, .summary = "Ninja 1.11 or newer is required"};
    static const Cause no_package = {.kind = KIND_CONFIGURE, .summary = "Could NOT find SWIG (missing: SWIG_DIR), see Glue.cpp"};
    static const Cause old_host = {.kind = KIND_CONFIGURE, .summary = "Host Clang version must be at least 9"};
    static const Cause no_threads = {.kind = KIND_CONFIGURE, .summary = "Could NOT find Threads (missing: Threads_FOUND)"};
    static const Cause no_source = {.kind = KIND_CONFIGURE, .summary = "Cannot find source file: Gone.cpp"};
    static const Cause in_header = {.kind = KIND_COMPILE, .summary = "no", .file = "llvm/include/llvm/ADT/Set.h"};
    static const Cause in_system = {.kind = KIND_COMPILE, .summary = "no", .file = "tty.h", .source = "lldb/source/Host/Tty.cpp"};
    static const Cause in_flang = {.kind = KIND_COMPILE, .summary = "no", .file = "flang/lib/Lower/Call.cpp"};
    static const Cause in_cir = {.kind = KIND_TEST, .summary = "no", .test = "Clang :: CIR/a.c", .test_file = "clang/test/CIR/a.c"};
    static const Cause in_sema = {.kind = KIND_TEST, .summary = "no", .test = "Clang :: Sema/a.c", .test_file = "clang/test/Sema/a.c"};
    static const struct { const char *files; const Cause *cause; gboolean reaches; } rows[] = {
        {SOURCE_FILE, &old_tool, FALSE}, {SOURCE_FILE, &no_package, FALSE}, {SOURCE_FILE, &old_host, FALSE},
        {"lldb/bindings/CMakeLists.txt", &no_package, TRUE}, {"lldb/Glue.cpp", &no_package, TRUE},
        {SOURCE_FILE, &no_threads, TRUE}, {SOURCE_FILE, &no_source, TRUE},
        {"mlir/lib/IR/A.cpp", &compile, FALSE}, {"mlir/lib/IR/A.cpp", &in_flang, TRUE}, {"mlir/lib/IR/A.cpp", &in_header, TRUE},
        {"mlir/lib/IR/A.cpp", &in_cir, TRUE}, {"mlir/lib/IR/A.cpp", &in_sema, FALSE}, {"mlir/CMakeLists.txt", &in_sema, TRUE},
        {"mlir/lib/IR/A.cpp", &in_system, FALSE}, {"lldb/source/Core/A.cpp", &in_system, TRUE}, {"clang/lib/Sema/A.cpp", &in_system, TRUE},
        {"lld/ELF/A.cpp", &compile, FALSE}, {"lld/ELF/A.cpp", &in_sema, TRUE}, {"libcxx/src/a.cpp", &compile, TRUE},
        {"newproject/A.cpp", &old_tool, TRUE}, {DOCS_FILE " " COMMIT_MORE_FILES, &compile, TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GPtrArray) files = list_split(rows[i].files, " "), excerpt = g_ptr_array_new();
        Cause cause = *rows[i].cause;
        cause.excerpt = excerpt;
        g_test_message("%s, row %zu", rows[i].files, i);
        g_assert_cmpint(relevance_is_possible(files, &cause), ==, rows[i].reaches);
    }
}

static void test_claims_of_no_effect(void)
{
    static const char *const claims[] = {"[IR] Tidy (NFCI)", "[nfc] Tidy", "Reformat Ops.cpp", "Run clang-format on lld", "Remove trailing whitespace", "Fix a typo in a comment"};
    static const char *const others[] = {"[clang-format] Fix a crash", "[Lex] Skip whitespace in pragmas", "Fix a typo in an option", "Parse nested comments"};
    for (gsize i = 0; i < G_N_ELEMENTS(claims); i++)
        g_assert_true(terms_claims_no_effect(claims[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(terms_claims_no_effect(others[i]));
}

#define BOTH BATCH(100, 101, "linux", 1)
#define UNDECIDED "batch unclear (several_candidates) suspects #100 #101"

static const Story batches[] = {
    {"nothing-singles-one-out", EVENTS(TWO_COMMITS, BOTH), UNDECIDED},
    {"however-many-builders-agree", EVENTS(TWO_COMMITS, BOTH, BATCH(100, 101, "mac", 1), BATCH(100, 101, "arm", 1, .repeats = 3)),
     "batch x3 unclear (several_candidates repeated) suspects #100 #101"},
    {"three-suspects-at-most", EVENTS(MERGE(100, 0, .files = "lld/A.cpp", .copies = 1), MERGE(102, 0, .copies = 2), BATCH(100, 104, "linux", 1)),
     "batch unclear (several_candidates) suspects #102 #103 #104"},
    {"many-need-more-than-the-subproject", EVENTS(MERGE(100, 0, .copies = 9), MERGE(110, 0, .title = "Sink NFC"), BATCH(100, 110, "linux", 1)),
     "batch unclear (several_candidates) suspects #110"},
    {"so-do-four-with-no-cause", EVENTS(MERGE(100, 0, .copies = 3), BATCH(100, 103, "linux", 1, .cause = &unknown)),
     "batch unclear (several_candidates)"},
    {"no-known-pass", EVENTS(TWO_COMMITS, BATCH(0, 101, "linux", 1)), "batch unclear (no_known_pass)"},
    {"no-candidate", EVENTS(MERGE(100, 0, .files = DOCS_FILE, .copies = 1), BOTH), "batch unclear (no_candidate)"},
    {"the-only-possible-one", EVENTS(MERGE(100, 0), MERGE(101, 0, .files = DOCS_FILE), BOTH),
     "#100* unclear (too_little only_possible)"},
    {"not-one-that-was-reverted", EVENTS(MERGE(100, 0), MERGE(101, 0), REVERT(102, 100, 2), BATCH(100, 101, "linux", 1, .repeats = 1, .until = 102)),
     "#101* likely (next_build only_possible)"},
    {"a-direct-push", EVENTS(PUSH(100, 0, .files = TEST_FILE), BATCH(100, 100, "linux", 1), MERGE(101, 2, .title = "Revert it", .message = "This reverts commit " SHA(100) ".")),
     "push100* likely (changes_file); reverted by #101"},
    {"joins-a-pr-among-its-candidates", EVENTS(TWO_COMMITS, REPORT(100, "mac", 1), BOTH, REVERT(102, 100, 2)),
     "#100* x2 likely (builders_agree); reverted by #102"},
    {"keeps-the-shared-candidates", EVENTS(MERGE(100, 0, .copies = 3), BATCH(100, 102, "linux", 1), BATCH(101, 103, "mac", 1)),
     "batch x2 unclear (several_candidates) suspects #101 #102"},
    {"the-only-shared-candidate", EVENTS(MERGE(100, 0, .copies = 2), BOTH, BATCH(101, 102, "mac", 1)),
     "#101* x2 likely (builders_agree only_in_all_builds)"},
    {"no-shared-candidate", EVENTS(MERGE(100, 0, .copies = 3), BOTH, BATCH(102, 103, "mac", 2)),
     UNDECIDED " | batch unclear (several_candidates) suspects #102 #103"},
    {"not-joined-if-one-passed-at-once", EVENTS(MERGE(100, 0, .copies = 2), BATCH(100, 101, "linux", 1, .green = 2, .green_with = 102, .at_once = TRUE), BATCH(101, 102, "mac", 2)),
     "batch unclear (several_candidates passed_next) suspects #100 #101 | batch unclear (several_candidates came_and_went) suspects #101 #102"},
    {"not-joined-if-that-drops-the-file", EVENTS(MERGE(100, 0), MERGE(101, 0.5, .files = TEST_FILE), REPORT(100, "mac", 0.2), BOTH),
     "#100* unclear (too_little other_prs) | #101* likely (changes_file one_of_candidates)"},
    {"changes-the-file", EVENTS(MERGE(100, 0), MERGE(101, 0, .files = TEST_FILE), BOTH),
     "#101* likely (changes_file one_of_candidates)"},
    {"not-if-two-change-the-file", EVENTS(MERGE(100, 0, .files = TEST_FILE, .copies = 1), BOTH), UNDECIDED},
    {"its-revert-links-the-build", EVENTS(TWO_COMMITS, BOTH, REVERT(102, 100, 2, .message = "It broke " BUILD("linux", 101))),
     "#100* likely (linked one_of_candidates); reverted by #102"},
    {"not-a-link-in-passing", EVENTS(TWO_COMMITS, BOTH, REVERT(102, 100, 2, .message = "This does not fix " BUILD("linux", 101))),
     UNDECIDED},
    {"a-reland", EVENTS(HIT(200, "linux", -9), REVERT(201, 200, -7), MERGE(100, 0), RELAND(101, 200, 0), BOTH),
     "#200* unclear (too_little other_prs); reverted by #201 | #101* likely (relands one_of_candidates)"},
    {"passed-with-its-revert", EVENTS(TWO_COMMITS, REVERT(102, 100, 2), BATCH(100, 101, "linux", 1, .green = 3, .green_with = 102)),
     "#100* likely (cured one_of_candidates); reverted by #102"},
    {"not-if-that-pass-has-a-change-to-the-test", EVENTS(TWO_COMMITS, REVERT(102, 100, 2), MERGE(103, 2, .files = TEST_FILE), BATCH(100, 101, "linux", 1, .green = 3, .green_with = 103)),
     UNDECIDED},
    {"not-so-among-many", EVENTS(MERGE(100, 0, .copies = 10), REVERT(111, 100, 2), BATCH(100, 110, "linux", 1, .green = 3, .green_with = 111)),
     "batch unclear (several_candidates)"},
    {"unless-it-was-seen-twice", EVENTS(MERGE(100, 0, .copies = 10), REVERT(111, 100, 2), BATCH(100, 110, "linux", 1, .repeats = 1, .green = 3, .green_with = 111)),
     "#100* likely (cured one_of_candidates); reverted by #111"},
    {"or-it-stands-out", EVENTS(MERGE(100, 0, .title = RELATED_TITLE), MERGE(101, 0, .copies = 9), REVERT(111, 100, 2), BATCH(100, 110, "linux", 1, .green = 3, .green_with = 111)),
     "#100* likely (cured one_of_candidates); reverted by #111"},
    {"stands-well-ahead", EVENTS(MERGE(100, 0), MERGE(101, 0, .title = RELATED_TITLE), BOTH),
     "#101* likely (related=codegen one_of_candidates)"},
    {"not-without-a-lead", EVENTS(MERGE(100, 0, .title = RELATED_TITLE, .copies = 1), BOTH), UNDECIDED},
    {"not-ahead-in-a-flake", EVENTS(FLAKE, MERGE(100, 0), MERGE(101, 0, .title = RELATED_TITLE), BOTH),
     FLAKE_WORDS ", batch"},
};

#define SEE(pr, of, ...) MERGE(pr, __VA_ARGS__, .message = "See #" #of ".")
#define SECOND_FILE "llvm/lib/IR/Table.cpp"
#define TWO_PARTS MERGE(100, 0, .files = SOURCE_FILE " " SECOND_FILE), REPORT(100, "linux", 1, .cause = &compile), REPORT(100, "mac", 1.5)
#define RELANDED BROKEN, REVERT(101, 100, 2), RELAND(102, 100, 4)

static const Story closings[] = {
    {"reverted", EVENTS(BROKEN, REVERT(101, 100, 2)), BROKEN_WORDS "; reverted by #101"},
    {"a-reland-does-not-reopen", EVENTS(BROKEN, REVERT(101, 100, 2), RELAND(102, 100, 3)), BROKEN_WORDS "; reverted by #101"},
    {"open-if-it-fails-with-the-revert", EVENTS(MERGE(100, 0, .files = TEST_FILE), REVERT(101, 100, 2), REPORT(100, "linux", 1, .repeats = 1, .until = 101)),
     "#100* likely (changes_file outlasted)"},
    {"open-if-it-fails-with-the-fix", EVENTS(MERGE(100, 0, .files = TEST_FILE), FIX(101, 100, 2), REPORT(100, "linux", 1, .repeats = 1, .until = 101)),
     "#100* likely (changes_file outlasted)"},
    {"fixed", EVENTS(BROKEN, FIX(101, 100, 2)), BROKEN_WORDS "; fixed by #101"},
    {"not-by-files-that-cannot-help", EVENTS(BROKEN_BUILD, FIX(101, 100, 2, .files = DOCS_FILE)), BROKEN_BUILD_WORDS},
    {"not-by-the-fix-of-an-earlier-failure", EVENTS(BROKEN_BUILD, FIX(101, 100, 2), REPORT(100, "mac", 3)),
     BROKEN_BUILD_WORDS "; fixed by #101 | #100* unclear (too_little)"},
    {"unless-it-changes-the-test", EVENTS(BROKEN_BUILD, FIX(101, 100, 2, .files = SOURCE_FILE " " TEST_FILE), REPORT(100, "mac", 3)),
     BROKEN_BUILD_WORDS "; fixed by #101 | #100* unclear (too_little); fixed by #101"},
    {"not-by-the-fix-of-a-build-error", EVENTS(BROKEN_BUILD, REPORT(100, "mac", 1.5), FIX(101, 100, 2, .files = SOURCE_FILE)),
     BROKEN_BUILD_WORDS "; fixed by #101 | #100* unclear (too_little)"},
    {"a-link-under-a-repairs-title", EVENTS(BROKEN, MERGE(101, 2, .title = "Fix the bots", .message = BUILD("linux", 100))),
     BROKEN_WORDS "; fixed by #101"},
    {"a-link-behind-fixes", EVENTS(BROKEN, MERGE(101, 2, .message = "This fixes " BUILD("linux", 100))),
     BROKEN_WORDS "; fixed by #101"},
    {"not-by-a-reverted-fix", EVENTS(BROKEN, FIX(101, 100, 2), REVERT(102, 101, 3)), BROKEN_WORDS},
    {"not-by-a-fix-that-fails-alike", EVENTS(BROKEN, FIX(101, 100, 2), REPORT(101, "mac", 3)), BROKEN_WORDS ", #101 inherited"},
    {"guess-by-a-reference", EVENTS(BROKEN, SEE(101, 100, 6 * DAYS)), BROKEN_WORDS "; probably_fixed by #101"},
    {"no-guess-after-a-week", EVENTS(BROKEN, SEE(101, 100, 8 * DAYS)), BROKEN_WORDS},
    {"guess-by-a-link", EVENTS(BROKEN, MERGE(101, 2, .message = "See " BUILD("linux", 100))), BROKEN_WORDS "; probably_fixed by #101"},
    {"guess-by-a-repair-of-the-file", EVENTS(BROKEN, MERGE(101, 24, .title = "Fix a test", .files = TEST_FILE)),
     BROKEN_WORDS "; probably_fixed by #101"},
    {"no-repair-after-a-day", EVENTS(BROKEN, MERGE(101, 26, .title = "Fix a test", .files = TEST_FILE)), BROKEN_WORDS},
    {"a-repair-that-names-another", EVENTS(BROKEN, FIX(101, 200, 2, .files = TEST_FILE)), BROKEN_WORDS "; probably_fixed by #101"},
    {"a-repair-by-its-message", EVENTS(BROKEN, MERGE(101, 2, .message = "This fixes the build after #200.", .files = TEST_FILE)),
     BROKEN_WORDS "; probably_fixed by #101"},
    {"no-repair-by-closing-an-issue", EVENTS(BROKEN, MERGE(101, 2, .message = "Fixes #200.", .files = TEST_FILE)), BROKEN_WORDS},
    {"a-renamed-test", EVENTS(BROKEN, MERGE(101, 2, .title = "Rename sink-merge.ll", .files = TEST_FILE " " OTHER_TEST_FILE)),
     BROKEN_WORDS "; probably_fixed by #101"},
    {"not-a-line-removed-from-the-test", EVENTS(BROKEN, MERGE(101, 2, .title = "Remove attributes from tests", .files = TEST_FILE)), BROKEN_WORDS},
    {"a-reland-shows-an-unseen-revert", EVENTS(BROKEN, RELAND(102, 100, 3)), BROKEN_WORDS "; reverted by #102"},
    {"no-guess-by-a-reland", EVENTS(BROKEN, RELAND(101, 200, 2, .message = "See " BUILD("linux", 100))), BROKEN_WORDS},
    {"a-partial-revert-by-its-files", EVENTS(TWO_PARTS, MERGE(101, 2, .title = "Partially revert #100", .files = SOURCE_FILE)),
     BROKEN_WORDS "; fixed by #101 | #100* unclear (too_little)"},
    {"a-partial-revert-by-its-link", EVENTS(TWO_PARTS, MERGE(101, 2, .title = "Revert a part of #100", .message = "For " BUILD("mac", 100), .files = SECOND_FILE)),
     BROKEN_WORDS " | #100* likely (linked); fixed by #101"},
    {"a-revert-of-some-files", EVENTS(TWO_PARTS, REVERT(101, 100, 2, .files = SOURCE_FILE)),
     BROKEN_WORDS "; reverted by #101 | #100* unclear (too_little)"},
    {"and-a-revert-of-the-rest", EVENTS(TWO_PARTS, REVERT(101, 100, 2, .files = SECOND_FILE), REVERT(102, 100, 3, .files = SOURCE_FILE)),
     BROKEN_WORDS "; reverted by #102 | #100* unclear (too_little); reverted by #101"},
    {"a-revert-that-keeps-the-test", EVENTS(MERGE(100, 0, .files = SOURCE_FILE " " TEST_FILE), REPORT(100, "linux", 1), REVERT(101, 100, 2, .files = SOURCE_FILE)),
     BROKEN_WORDS "; reverted by #101"},
    {"a-reland-fails-on-the-first-pr", EVENTS(RELANDED, REPORT(100, "linux", 5, .build = 102)),
     BROKEN_WORDS "; reverted by #101 | #102* likely (relands)"},
    {"a-reland-with-a-new-error", EVENTS(RELANDED, REPORT(100, "mac", 5, .cause = &compile)),
     BROKEN_WORDS "; reverted by #101 | #102* likely (new_build_error)"},
    {"a-late-report-of-the-first-try", EVENTS(RELANDED, REPORT(100, "slow", 5)), "#100* x2 likely (changes_file); reverted by #101"},
    {"a-watched-build-of-the-first-try", EVENTS(RELANDED, REPORT(100, "mac", 5, .cause = &compile, .repeats = 1)),
     BROKEN_WORDS "; reverted by #101 | #100* unclear (cannot_cause); reverted by #101"},
    {"disabled", EVENTS(BROKEN, MERGE(101, 2, .title = "XFAIL a test", .files = TEST_FILE)), BROKEN_WORDS "; disabled by #101"},
    {"disabled-by-a-fix", EVENTS(BROKEN, FIX(101, 100, 2, .message = "Mark it UNSUPPORTED.", .files = TEST_FILE)),
     BROKEN_WORDS "; disabled by #101"},
    {"not-disabled-with-code", EVENTS(BROKEN, FIX(101, 100, 2, .message = "Mark it UNSUPPORTED.", .files = TEST_FILE " " SOURCE_FILE)),
     BROKEN_WORDS "; fixed by #101"},
    {"a-later-fix-beats-a-guess", EVENTS(BROKEN, SEE(101, 100, 2), FIX(102, 100, 3)), BROKEN_WORDS "; fixed by #102"},
    {"no-guess-before-the-merge", EVENTS(BROKEN, MERGE(101, -1, .title = "Fix a test", .files = TEST_FILE)), BROKEN_WORDS},
    {"no-guess-before-the-report-of-an-unseen-merge", EVENTS(REPORT(100, "linux", 1), MERGE(101, 0.5, .title = "Fix a test", .files = TEST_FILE)),
     "#100* unclear (too_little)"},
    {"no-guess-by-other-tests", EVENTS(BROKEN, SEE(101, 100, 2, .files = OTHER_TEST_FILE)), BROKEN_WORDS},
    {"a-guess-is-no-evidence", EVENTS(HIT(100, "linux", 0), HIT(101, "linux", 2), MERGE(102, 4, .title = "Fix a test", .files = TEST_FILE)),
     "#100 unclear (too_little other_prs), #101 unclear (before_merge other_prs); probably_fixed by #102"},
};

static const Story filings[] = {
    {"a-flake-hides-nothing", EVENTS(FLAKE, HIT_BY(100, "arm", 0, .also = &other_test)),
     "#200 test recurring, #201 test recurring, #202 test recurring, #100 other unclear"},
    {"the-most-urgent-cause", EVENTS(HIT_BY(100, "linux", 0, .also = &compile)), "#100 compile likely"},
    {"not-a-generic-cause", EVENTS(HIT_BY(100, "linux", 0, .also = &unknown), REPORT(100, "mac", 2, .cause = &unknown)),
     "#100 test unclear, #100 unknown likely"},
    {"machine-trouble-explains-the-rest", EVENTS(HIT_BY(100, "linux", 0, .cause = &disk, .also = &compile)), "#100 disk machine"},
    {"a-batch-under-its-culprit", EVENTS(MERGE(100, 0), MERGE(101, 0, .files = TEST_FILE), BOTH), "#101 test likely"},
    {"a-reland-under-both-prs", EVENTS(RELANDED, REPORT(100, "linux", 5, .build = 102)),
     "#100 test likely, #100 test inherited, also #102 test likely"},
    {"a-commit-that-starts-no-build", EVENTS(MERGE(200, -1), MERGE(100, 0, .files = TEST_FILE), MERGE(101, 0), REPORT(101, "linux", 1, .first = 100)),
     "#101 test inherited, also #100 test likely"},
    {"a-batch-with-suspects", EVENTS(TWO_COMMITS, BOTH), "no PR test unclear"},
    {"a-direct-push", EVENTS(PUSH(100, 0, .files = TEST_FILE), BATCH(100, 100, "linux", 1)), "no PR test likely"},
    {"a-batch-under-two-culprits", EVENTS(MERGE(100, 0, .files = TEST_FILE), MERGE(101, 0, .files = OTHER_TEST_FILE), BATCH(100, 101, "linux", 1, .also = &other_test)),
     "#100 test likely, also #101 other likely"},
    {"one-culprit-explains-other-tests", EVENTS(MERGE(100, 0, .files = TEST_FILE), MERGE(101, 0), BATCH(100, 101, "linux", 1, .also = &other_test)),
     "#100 test likely"},
    {"not-those-of-another-step", EVENTS(MERGE(100, 0, .files = TEST_FILE), MERGE(101, 0), BATCH(100, 101, "linux", 1, .also = &later_step)),
     "#100 test likely, also no PR later unclear"},
    {"two-steps-with-suspects", EVENTS(TWO_COMMITS, BATCH(100, 101, "linux", 1, .also = &later_step)), "no PR test unclear, also no PR later unclear"},
    {"two-steps-with-one-culprit", EVENTS(MERGE(100, 0, .files = TEST_FILE " " OTHER_TEST_FILE), MERGE(101, 0), BATCH(100, 101, "linux", 1, .also = &later_step)),
     "#100 test likely"},
};

/* tests/unit/intent_test.c has the spellings. */
#define FOLD MERGE(100, 0, .title = "Fold shifts", .files = SOURCE_FILE, .author = "Ada")

static const Story pulls[] = {
    {"author-from-the-report", EVENTS(REPORT(100, "linux", 1, .author = "Cy")), "Cy: unresolved"},
    {"author-from-the-commit", EVENTS(FOLD, REPORT(100, "linux", 1, .author = "Cy")), "Ada: unresolved"},
    {"author-from-pr-mail", EVENTS(OPEN(100, -1, .author = "Bo"), FOLD), "Bo: unresolved"},
    {"reverted-by-title", EVENTS(FOLD, MERGE(101, 1, .title = "Revert \"Fold shifts\"")), "Ada: reverted by #101"},
    {"reverted-by-sha", EVENTS(FOLD, PUSH(101, 1, .message = "This reverts commit " SHA(100) ".")), "Ada: reverted by push101"},
    {"the-message-beats-the-title", EVENTS(FOLD, MERGE(101, 1), REVERT(102, 100, 2, .message = "This reverts commit " SHA(101) ".")),
     "Ada: unresolved"},
    {"unless-its-commit-is-unknown", EVENTS(FOLD, REVERT(102, 100, 2, .message = "This reverts commit " SHA(101) ".")),
     "Ada: reverted by #102"},
    {"a-revert-of-the-revert", EVENTS(FOLD, REVERT(101, 100, 1), MERGE(102, 2, .title = "Revert \"Revert #100\"", .message = "Reverts #101", .files = SOURCE_FILE)),
     "Ada: relanded by #102"},
    {"a-reverted-reland", EVENTS(FOLD, REVERT(101, 100, 1), RELAND(102, 100, 2), REVERT(103, 102, 3)), "Ada: reverted by #103"},
    {"a-reland-by-its-files-and-title", EVENTS(FOLD, REVERT(101, 100, 1), MERGE(102, 2, .title = "Fold shifts", .files = SOURCE_FILE)),
     "Ada: relanded by #102"},
    {"a-reland-by-its-files-and-a-reference", EVENTS(FOLD, REVERT(101, 100, 1), SEE(102, 101, 2, .files = SOURCE_FILE)),
     "Ada: relanded by #102"},
    {"no-reland-with-other-files", EVENTS(FOLD, REVERT(101, 100, 1), MERGE(102, 2, .title = "Fold shifts")), "Ada: reverted by #101"},
    {"no-reland-if-its-files-stay-out", EVENTS(FOLD, MERGE(200, 0), MERGE(101, 1, .title = "Revert both", .message = "Reverts #100 and #200", .files = SOURCE_FILE " llvm/lib/Other/File200.cpp"),
                                               MERGE(102, 2, .title = "Reapply the second", .message = "This reverts commit " SHA(101) ".", .files = "llvm/lib/Other/File200.cpp")),
     "Ada: reverted by #101"},
    {"fixed", EVENTS(FOLD, FIX(101, 100, 1)), "Ada: fixed by #101"},
    {"a-reverted-fix", EVENTS(FOLD, FIX(101, 100, 1), REVERT(102, 101, 2)), "Ada: unresolved"},
    {"a-revert-after-a-fix", EVENTS(FOLD, FIX(101, 100, 1), REVERT(102, 100, 2)), "Ada: reverted by #102"},
    {"not-in-passing", EVENTS(FOLD, MERGE(101, 1, .title = "Fix a typo", .message = "This builds on #100.")), "Ada: unresolved"},
};
// clang-format on

typedef char *(*Describer)(Rig *rig);

static char *tell(const Event *events, Describer describe)
{
    g_autoptr(Rig) rig = rig_new(events);
    return describe(rig);
}

static char *words_of_everything(Rig *rig)
{
    g_autofree char *incidents = words_of_incidents(rig), *ids = words_of_ids(rig);
    g_autofree char *filed = words_of_filings(rig);
    return g_strjoin("\n", incidents, ids, filed, NULL);
}

/* The order gives the reports their serials, and all records their addresses. */
static void assert_order_does_not_matter(const Event *events, GRand *random)
{
    g_autoptr(GArray) shuffled = g_array_new(TRUE, TRUE, sizeof(Event));
    for (const Event *event = events; event->type; event++)
        g_array_insert_vals(shuffled, g_rand_int_range(random, 0, (int)shuffled->len + 1), event,
                            1);
    g_autofree char *expected = tell(events, words_of_everything);
    g_autofree char *actual = tell(&g_array_index(shuffled, Event, 0), words_of_everything);
    g_assert_cmpstr(actual, ==, expected);
}

typedef struct {
    const Story *story;
    Describer describe;
} StoryTest;

static void test_story(gconstpointer data)
{
    const StoryTest *test = data;
    g_autofree char *actual = tell(test->story->events, test->describe);
    g_assert_cmpstr(actual, ==, test->story->expected);
}

static void add_stories(const char *group, const Story *stories, gsize count, Describer describe)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *path = g_strconcat("/judge/", group, "/", stories[i].name, NULL);
        StoryTest test = {&stories[i], describe};
        g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), test_story, g_free);
    }
}

#define ADD_STORIES(stories, describe)                                                             \
    add_stories(#stories, stories, G_N_ELEMENTS(stories), describe)

static void test_ids(void)
{
    g_autofree char *id = tell(EVENTS(BROKEN), words_of_ids);
    g_autofree char *with_later =
        tell(EVENTS(BROKEN, HIT(101, "mac", 2), REVERT(102, 100, 4)), words_of_ids);
    g_autofree char *with_earlier = tell(EVENTS(BROKEN, BLAME("mac", 0.5)), words_of_ids);
    g_autofree char *of_other_cause = tell(EVENTS(BROKEN_BUILD), words_of_ids);
    g_assert_cmpstr(with_later, ==, id);
    g_assert_cmpstr(with_earlier, !=, id);
    g_assert_cmpstr(of_other_cause, !=, id);
}

static void test_stale(void)
{
    g_assert_cmpint(incident_state_at(STATE_OPEN, 0, 0, WEEK), ==, STATE_OPEN);
    g_assert_cmpint(incident_state_at(STATE_OPEN, 0, 0, WEEK + 1), ==, STATE_STALE);
    g_assert_cmpint(incident_state_at(STATE_OPEN, 1, 0, WEEK + 1), ==, STATE_OPEN);
    g_assert_cmpint(incident_state_at(STATE_FIXED, 0, 0, WEEK + 1), ==, STATE_FIXED);
}

#define RANDOM_STORIES 150
#define RANDOM_COMMITS 12
#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

/* Whole hours and few names make many ties. */
static void add_random_events(GArray *events, GRand *random, int number, double hour)
{
    static const char *const titles[] = {NULL,          NULL,          NULL,
                                         RELATED_TITLE, "Fix a test",  "Revert #100",
                                         "Revert #103", "Reland #100", "Fix the build after #102"};
    static const char *const files[] = {NULL, NULL, NULL, TEST_FILE, SOURCE_FILE, DOCS_FILE};
    static const char *const builders[] = {"linux", "mac", "arm"};
    static const Cause *const causes[] = {NULL, NULL, NULL, &compile, &disk, &unknown};
    Event commit = MERGE(number, hour);
    commit.title = PICK(random, titles);
    commit.files = PICK(random, files);
    g_array_append_val(events, commit);
    for (gsize i = 0; i < G_N_ELEMENTS(builders); i++) {
        Event builds[] = {REPORT(number, builders[i], hour),
                          BATCH(MAX(number - 2, 100), number, builders[i], hour),
                          BLAME(builders[i], hour, .build = number)};
        Event build = PICK(random, builds);
        build.hour += g_rand_int_range(random, 1, 4);
        build.cause = PICK(random, causes);
        build.also = g_rand_boolean(random) ? NULL : &other_test;
        build.green = g_rand_boolean(random) ? 0 : build.hour + 1;
        if (g_rand_int_range(random, 0, 3) == 0)
            g_array_append_val(events, build);
    }
}

static void test_order_does_not_matter(void)
{
    static const double pauses[] = {0, 1, 1, 2, 2 * DAYS};
    for (guint32 seed = 0; seed < RANDOM_STORIES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GArray) events = g_array_new(TRUE, TRUE, sizeof(Event));
        double hour = 0;
        for (int i = 0; i < RANDOM_COMMITS; i++) {
            hour += PICK(random, pauses);
            add_random_events(events, random, 100 + i, hour);
        }
        g_test_message("seed %u", seed);
        assert_order_does_not_matter(&g_array_index(events, Event, 0), random);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions(); /* a changed rule shows every story that it changes */
    ADD_STORIES(joining, words_of_incidents);
    ADD_STORIES(flakes, words_of_incidents);
    ADD_STORIES(machines, words_of_incidents);
    ADD_STORIES(reasons, words_of_incidents);
    ADD_STORIES(vetoes, words_of_incidents);
    ADD_STORIES(relatedness, words_of_incidents);
    ADD_STORIES(build_folders, words_of_incidents);
    g_test_add_func("/judge/reach", test_reach);
    g_test_add_func("/judge/claims-of-no-effect", test_claims_of_no_effect);
    ADD_STORIES(batches, words_of_incidents);
    ADD_STORIES(closings, words_of_incidents);
    ADD_STORIES(filings, words_of_filings);
    ADD_STORIES(pulls, words_of_pull);
    g_test_add_func("/judge/ids", test_ids);
    g_test_add_func("/judge/stale", test_stale);
    g_test_add_func("/judge/order-does-not-matter", test_order_does_not_matter);
    return g_test_run();
}
