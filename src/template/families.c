#include "template/families.h"

#include <glib.h>

/* tests/system/test_overrides.py compares these lists with the docs and the real models. */
const Family families[FAMILY_COUNT] = {
    [FAMILY_SITE] = {"site/", ""},
    [FAMILY_SUBSCRIBE] = {"subscribe/",
                          "every filters floor format last_sent options state welcome"},
    [FAMILY_STATUS] = {"status.", "comments other prs"},
    [FAMILY_EXPLAIN] = {"explain.", "commit id login pattern url"},
    [FAMILY_DIGEST] = {"", "action began builder_count builders culprit duplicates incident "
                           "incidents inherited key kind_label last_green problem recovery red_now "
                           "red_since repository resolved_by revert_reason schema set_aside since "
                           "step time totals unclear until watched"},
};

FamilyId families_find(const char *name)
{
    FamilyId family = 0;
    while (!g_str_has_prefix(name, families[family].prefix))
        family++;
    return family;
}
