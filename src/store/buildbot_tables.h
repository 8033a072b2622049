/* What has been asked of Buildbot. docs/buildbot.md describes the columns. */
#pragma once

#define BUILDBOT_TABLES                                                                            \
    "CREATE TABLE questions (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"        \
    " topic TEXT NOT NULL, state TEXT NOT NULL, asked INTEGER NOT NULL, skips INTEGER NOT NULL,"   \
    " problem TEXT, seen INTEGER NOT NULL, failed_again INTEGER NOT NULL,"                         \
    " PRIMARY KEY (report, topic)) WITHOUT ROWID;"                                                 \
    "CREATE TABLE buildbot_pause (server TEXT NOT NULL, since INTEGER NOT NULL,"                   \
    " length INTEGER NOT NULL, problem TEXT NOT NULL);"
