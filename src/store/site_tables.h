/* `run` leaves a mark when it starts on the site, and any change to what the site shows wipes it.
 * So one look at one row tells whether there is work, however large the store. */
#pragma once

// clang-format off
#define SITE_WIPE(table, event, condition)                                                         \
    "CREATE TRIGGER site_" table "_" event " AFTER " event " ON " table condition                  \
    " BEGIN DELETE FROM site_mark WHERE mark NOT NULL; END;"
#define SITE_WATCH(table, condition)                                                               \
    SITE_WIPE(table, "insert", condition) SITE_WIPE(table, "update", condition)

/* A report's other rows change only together with one of these. */
#define SITE_TABLES                                                                                \
    "CREATE TABLE site_mark (mark TEXT);"                                                          \
    SITE_WATCH("reports", "") SITE_WIPE("reports", "delete", "")                                   \
    SITE_WATCH("recoveries", "") SITE_WIPE("recoveries", "delete", "")                             \
    SITE_WATCH("commits", "") SITE_WIPE("commits", "delete", "")                                   \
    SITE_WATCH("pull_facts", " WHEN EXISTS (SELECT 1 FROM reports WHERE pr = new.pr)")             \
    SITE_WIPE("report_mails", "insert", "")                                                        \
    SITE_WIPE("causes", "insert", "")
// clang-format on
