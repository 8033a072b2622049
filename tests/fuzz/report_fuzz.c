/* One mail: reports, blame mail, commits and PR facts. */
#include "base/list.h"
#include "base/text.h"
#include "fuzz.h"
#include "mail/intent.h"
#include "mail/recognise.h"

static void check_report(const Report *report)
{
    const char *fields[] = {report->builder, report->worker, report->project, report->step,
                            report->title};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        fuzz_assert_clean(fields[i]);
    g_assert_nonnull(report->builder);
    g_assert_true(text_is_web_url(report->url));
    g_assert_true(!report->pr || text_is_web_url(report->pr_url));
    g_assert_true(g_utf8_validate(report->log, -1, NULL));
    EACH (const Person, person, report->blamed)
        fuzz_assert_clean(person->name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    RawMail mail = {.bytes = (const char *)data, .length = size, .place = "input"};
    g_autoptr(GPtrArray) parsed_mails = recognise_mail(&mail, &PROJECT_LLVM, FUZZ_NOW);
    EACH (const ParsedMail, parsed, parsed_mails) {
        g_assert_cmpint(parsed->time, <=, FUZZ_NOW);
        if (parsed->report)
            check_report(parsed->report);
        fuzz_assert_clean(parsed->problem);
        Commit *commit = parsed->commit;
        if (commit) {
            fuzz_assert_clean(commit->title);
            commit->intent = intent_parse(commit->title, commit->message, LLVM_REPOSITORY);
        }
        const PullFacts *facts = parsed->facts;
        if (facts)
            fuzz_assert_clean(facts->author->name);
        if (facts && facts->title) {
            Intent intent = intent_parse(facts->title, facts->message, LLVM_REPOSITORY);
            commit_intent_clear(&intent);
        }
    }
    return 0;
}
