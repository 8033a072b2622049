/* docs/subscriptions.md describes these tables. */
#pragma once

// clang-format off
#define SELF_SERVICE_TABLES \
    "CREATE TABLE requests (id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL," \
    " expires INTEGER NOT NULL);" \
    \
    "CREATE TABLE request_changes (request INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE," \
    " position INTEGER NOT NULL, removes INTEGER NOT NULL, rule INTEGER NOT NULL, filter TEXT," \
    " format TEXT, every TEXT, at TEXT, timezone TEXT," \
    " PRIMARY KEY (request, position)) WITHOUT ROWID;" \
    \
    "CREATE TABLE replies (address TEXT NOT NULL, mailbox TEXT NOT NULL, proven INTEGER NOT NULL," \
    " time INTEGER NOT NULL);" \
    \
    "CREATE TABLE handled_mails (mail_key TEXT PRIMARY KEY, time INTEGER) WITHOUT ROWID;"
// clang-format on
