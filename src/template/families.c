#include "template/families.h"

#include <glib.h>

/* tests/system/test_overrides.py compares these lists with the docs and the real models. */
const Family families[FAMILY_COUNT] = {
    [FAMILY_SITE] = {"site/", ""},
    [FAMILY_SUBSCRIBE] = {"subscribe/",
                          "every filters floor format last_sent options state welcome"},
    [FAMILY_STATUS] = {"status.", "comments other prs"},
    [FAMILY_EXPLAIN] = {"explain.", "branch commit id login pattern url"},
    [FAMILY_DIGEST] =
        {"",
         "action author_count began behind branch builder_count builders cause_id coverage disputed only_on passed rate value waiting waits_for "
         "duplicates failed_builds has_evidence href incident incidents inherited "
         "is_over key last_green log_cut pr_count problem recovery red_now red_since "
         "report_count reports repository resolved_by revert_reason schema "
         "set_aside since state_label status step time totals unclear "
         "unplaced_builds until watched weighed"},
};

FamilyId families_find(const char *name)
{
    FamilyId family = 0;
    while (!g_str_has_prefix(name, families[family].prefix))
        family++;
    return family;
}
