/* `run` leaves a mark when it starts on the site, and any change to what the site shows wipes it.
 * So one look at one row tells whether there is work, however large the store. */
#pragma once

// clang-format off
#define SITE_WIPE(table, event, condition)                                                         \
    "CREATE TRIGGER site_" table "_" event " AFTER " event " ON " table condition                  \
    " BEGIN DELETE FROM site_mark WHERE mark NOT NULL; END;"
#define SITE_IF_REPORTED " WHEN EXISTS (SELECT 1 FROM reports WHERE pr = new.pr AND pr != 0)"

/* Triggers slow an import down, so there are none for what changes only together with one of these.
 * Most commits neither merge a reported PR nor mention another change, and leave the mark alone. */
#define SITE_TABLES                                                                                \
    "CREATE TABLE site_mark (mark TEXT);"                                                          \
    SITE_WIPE("report_mails", "insert", "")                                                        \
    SITE_WIPE("reports", "update", "")                                                             \
    SITE_WIPE("reports", "delete", "")                                                             \
    SITE_WIPE("full_logs", "insert", "")                                                           \
    SITE_WIPE("full_logs", "update", "")                                                           \
    SITE_WIPE("recoveries", "insert", "")                                                          \
    SITE_WIPE("recoveries", "update", "")                                                          \
    SITE_WIPE("recoveries", "delete", "")                                                          \
    SITE_WIPE("commits", "insert", SITE_IF_REPORTED)                                               \
    SITE_WIPE("commits", "update", "")                                                             \
    SITE_WIPE("commits", "delete", "")                                                             \
    SITE_WIPE("mentions", "insert", "")                                                            \
    SITE_WIPE("pull_facts", "insert", SITE_IF_REPORTED)                                            \
    SITE_WIPE("pull_facts", "update", SITE_IF_REPORTED)
// clang-format on
