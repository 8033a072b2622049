/* Tells a story to judge/, in memory.
 *
 * A story is a list of events in any order. Each macro ends with the hour of the event, and then
 * takes any further fields of Event:
 *
 *     MERGE(100, 0, .files = TEST_FILE), REPORT(100, "linux", 1), REVERT(101, 100, 2)
 *
 * words_of_incidents gives "#100* likely (changes_file); reverted by #101" for these. */
#pragma once

#include "model/cause.h"
#include "model/pull.h"

typedef enum {
    EVENT_END,
    EVENT_MERGE,
    EVENT_PUSH,
    EVENT_OPEN,
    EVENT_REPORT,
    EVENT_BATCH,
} EventType;

/* Commits are named by their `number`, of three digits: that of their PR, or any other for a direct
 * push. */
typedef struct {
    EventType type;
    int number;
    double hour;

    /* Of a commit or a PR. By default, each has an author and a source file of its own. */
    const char *title; /* a report may give this and the author too */
    const char *message;
    const char *files;  /* with spaces between them */
    const char *author; /* "" if it is unknown */
    int copies;         /* so many more commits like it follow, with the next numbers */

    /* Of a failed build. */
    const char *builder;
    const char *worker;         /* by default, the builder's name */
    int build;                  /* the N of BUILD(builder, N); by default, `number` */
    const Cause *cause;         /* by default, `failed_test` */
    const Cause *also;          /* a second one */
    int first;                  /* a batch's first new commit, or 0 if no pass is known before it */
    int repeats;                /* how many of the builder's next builds failed alike, */
    int until;                  /* and the commit of the last */
    double green;               /* the hour at which the builder passed, */
    int green_with;             /* the commit of that build, */
    gboolean at_once;           /* and whether it was the very next one */
    const char *other_checkout; /* the step whose other repository changed too */
} Event;

// clang-format off
#define MERGE(pr, ...) {EVENT_MERGE, pr, .hour = __VA_ARGS__}
#define PUSH(name, ...) {EVENT_PUSH, name, .hour = __VA_ARGS__}
#define REVERT(pr, of, ...) MERGE(pr, __VA_ARGS__, .title = "Revert #" #of)
#define RELAND(pr, of, ...) MERGE(pr, __VA_ARGS__, .title = "Reland #" #of)
#define FIX(pr, of, ...) MERGE(pr, __VA_ARGS__, .title = "Fix the failure after #" #of)

/* The mail that opens a PR. */
#define OPEN(pr, ...) {EVENT_OPEN, pr, .hour = __VA_ARGS__}

/* A build of one PR, blame mail, and a watched build of the commits from `from` to `to`. */
#define REPORT(pr, on, ...) {EVENT_REPORT, pr, .builder = (on), .hour = __VA_ARGS__}
#define BLAME(on, ...) REPORT(0, on, __VA_ARGS__)
#define BATCH(from, to, on, ...) {EVENT_BATCH, to, .first = (from), .builder = (on), .hour = __VA_ARGS__}

#define EVENTS(...) ((const Event[]){__VA_ARGS__, {EVENT_END}})
// clang-format on

/* For messages. */
#define BUILD(builder, number) "https://ci.example.org/#/builders/" builder "/builds/" #number
#define SHA(number) "abc" #number "ffff"

#define TEST_FILE "llvm/test/CodeGen/sink-merge.ll"
extern const Cause failed_test;

typedef struct Rig Rig;

/* Judges the events, which must outlive the result. */
Rig *rig_new(const Event *events);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Judgement *, one for each cause, and Report *. Both are by time. */
const GPtrArray *rig_judgements(const Rig *rig);
const GPtrArray *rig_reports(const Rig *rig);

const Pull *rig_pull(Rig *rig, int number);
