/* The settings, as read from the config file. Strings are NULL when not set, paths are absolute
 * and spans are seconds. config/setting.c holds the keys, their defaults and their meaning. */
#pragma once

#include "model/project.h"
#include "model/recipient.h"

typedef enum { AUTH_PASSWORD, AUTH_XOAUTH2 } AuthMethod;
typedef enum { BY_PR, BY_BUILDER } DigestOrder;
typedef enum { DETAIL_BRIEF, DETAIL_FULL } DigestDetail;

/* Indexed by DigestOrder; NULL-terminated. */
extern const char *const config_order_names[];

/* How to reach a server and log in. */
typedef struct {
    char *url;
    char *user;
    char *password;
    char *password_file;
    char *password_command;
    int auth; /* AuthMethod */
    char *ca_file;
    gint64 timeout; /* of each wait */
} Account;

typedef struct {
    char *name;
    Account account;    /* url: imaps://, imap://, http(s)://, a path, or "-" for standard input */
    char *since;        /* for moment_parse */
    gint64 stale_after; /* 0: never stale */
    char *trust;        /* Buildbot base URLs, separated by spaces; NULL for an import */
} SourceConfig;

typedef struct {
    char *path; /* of the file; NULL if there is none */
    Project project;
    struct {
        char *from;
        char *to;
        char *reply_to;
        char *subject_prefix;
        int format; /* MailFormat */
        int by;     /* DigestOrder */
        int detail; /* DigestDetail */
        GTimeZone *timezone;
        int at; /* minutes after midnight */
        gint64 max_size;
        gint64 list_max_size;
        char *templates;
    } digest;
    struct {
        char *path;
        gint64 retention; /* 0: keep everything */
    } store;
    struct {
        Account account;
        char *sendmail;
        char *hostname; /* to greet the server with */
    } smtp;
    struct {
        char *url;
        char *ca_file;
        gint64 timeout;
        int max_requests;
        gint64 max_time;
        gint64 max_log_size;
        char *watch; /* patterns of builders' names, separated by commas */
    } buildbot;
    struct {
        char *address;                 /* that commands are mailed to */
        char *source;                  /* the name of the source that holds them */
        char *url;                     /* of the CGI */
        int confirmations_per_address; /* a day */
        int confirmations_per_day;
    } subscriptions;
    struct {
        char *path;
        char *url;
    } site;
    GPtrArray *sources; /* SourceConfig * */
    GPtrArray *rules;   /* CauseRule * */
} Config;

/* Whether `source` holds subscribers' commands, not list mail. */
gboolean config_is_command_source(const Config *config, const SourceConfig *source);

/* What a recipient gets unless it chose otherwise. The zone is borrowed. */
Preferences config_preferences(const Config *config);

gboolean config_can_send(const Config *config);

/* Fails with ERROR_CONFIG unless the config names a sender and, except for a dry run, a way to
 * send. */
gboolean config_check_sender(const Config *config, gboolean dry_run, GError **error);
