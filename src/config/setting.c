#include "config/setting.h"

#include "base/limits.h"
#include "config/config.h"

#include <stddef.h>
#include <string.h>

static const char *const auth_names[] = {"password", "xoauth2", NULL};
static const char *const detail_names[] = {"brief", "full", NULL};
static const char *const source_schemes[] = {"imaps", "imap", "https", "http", NULL};
static const char *const smtp_schemes[] = {"smtps", "smtp", NULL};
static const char *const web_schemes[] = {"https", "http", NULL};

const char *const setting_sections[] = {
    "digest", "store",         "source",  "smtp", "buildbot",
    "site",   "subscriptions", "project", "rule", NULL,
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member names
#define IN(section, key, type) #section, #key, type, offsetof(Config, section.key)
#define IN_SOURCE(key, type) "source", #key, type, offsetof(SourceConfig, key)
#define IN_RULE(key, type) "rule", #key, type, offsetof(CauseRule, key)
#define IN_ACCOUNT(section, start, key, type) section, #key, type, (start) + offsetof(Account, key)
// NOLINTEND(bugprone-macro-parentheses)
#define SOURCE_ACCOUNT offsetof(SourceConfig, account)
#define SMTP_ACCOUNT offsetof(Config, smtp.account)

#define LOGIN_SETTINGS(section, start, protocol) \
    {IN_ACCOUNT(section, start, user, VALUE_TEXT), \
     "The login name.", .example = "digest"}, \
    {IN_ACCOUNT(section, start, password_file, VALUE_PATH), \
     "A file whose first line is the password. Others must not be able to read it.", \
     .example = "/etc/botdigest/" protocol "-password"}, \
    {IN_ACCOUNT(section, start, password_command, VALUE_VERBATIM), \
     "Or a shell command that prints it.", .example = "pass show botdigest/" protocol}, \
    {IN_ACCOUNT(section, start, password, VALUE_VERBATIM), \
     "Or the password itself, if others cannot read this file.", .example = "secret"}, \
    {IN_ACCOUNT(section, start, auth, VALUE_CHOICE), \
     "password, or xoauth2: the secret is then an access token.", \
     .fallback = "password", .choices = auth_names}, \
    {IN_ACCOUNT(section, start, ca_file, VALUE_PATH), \
     "Certificate authorities to trust in place of the system's.", \
     .example = "/etc/ssl/private-ca.pem"}, \
    {IN_ACCOUNT(section, start, timeout, VALUE_SPAN), \
     "The longest wait for the server or a command.", .fallback = "60s", .minimum = 1}

const Setting setting_table[] = {
    {IN(digest, from, VALUE_ADDRESS),
     "The sender of all mail. Bounces go to this address.",
     .example = "LLVM CI digest <digest@example.org>"},
    {IN(digest, to, VALUE_ADDRESS),
     "Who gets the list edition. Leave it out to mail subscribers only.",
     .example = "llvm-commits@example.org"},
    {IN(digest, reply_to, VALUE_ADDRESS),
     "Where replies to a digest go.", .example = "ci-team@example.org"},
    {IN(digest, subject_prefix, VALUE_TEXT),
     "The start of each subject.", .fallback = "[llvm CI]"},
    {IN(digest, format, VALUE_CHOICE),
     "text, html or both.", .fallback = "both", .choices = recipient_format_names},
    {IN(digest, by, VALUE_CHOICE),
     "Group by pr or by builder.", .fallback = "pr", .choices = config_order_names},
    {IN(digest, detail, VALUE_CHOICE),
     "brief, or full to give every entry in full.", .fallback = "brief", .choices = detail_names},
    {IN(digest, timezone, VALUE_ZONE),
     "The zone that days and times are in.", .fallback = "UTC"},
    {IN(digest, at, VALUE_CLOCK),
     "When a digest's day ends.", .fallback = "00:00"},
    {IN(digest, max_size, VALUE_SIZE),
     "The size of a subscriber's mail. Gmail clips at about 100 KB.",
     .fallback = "90KB", .minimum = 8 * KIB},
    {IN(digest, list_max_size, VALUE_SIZE),
     "The size of the list's mail. Mailman holds mail over 40 KB.",
     .fallback = "38KB", .minimum = 8 * KIB},
    {IN(digest, templates, VALUE_PATH),
     "A folder whose files replace the built-in templates of the same name.",
     .example = "/etc/botdigest/templates"},

    {IN(store, path, VALUE_PATH),
     "The database. The default is botdigest/botdigest.db under XDG_DATA_HOME.",
     .example = "/var/lib/botdigest/botdigest.db"},
    {IN(store, retention, VALUE_SPAN),
     "Delete reports older than this, such as 365d.", .fallback = "off"},

    {IN_ACCOUNT("source", SOURCE_ACCOUNT, url, VALUE_LOCATION),
     "imaps://, imap:// (STARTTLS), a pipermail https:// URL, or a path.",
     .example = "imaps://mail.example.org:993/INBOX", .choices = source_schemes},
    LOGIN_SETTINGS("source", SOURCE_ACCOUNT, "imap"),
    {IN_SOURCE(since, VALUE_MOMENT),
     "How far back to start: a date or a span. Verdicts look back 30 days.", .example = "30d"},
    {IN_SOURCE(stale_after, VALUE_SPAN),
     "Report a fault when no report has come for this long.", .example = "3d"},
    {IN_SOURCE(trust, VALUE_URL_LIST),
     "Take reports from these Buildbots only. The default is url in [buildbot], or else LLVM's.",
     .example = "https://lab.llvm.org/buildbot/", .choices = web_schemes},

    {IN_ACCOUNT("smtp", SMTP_ACCOUNT, url, VALUE_URL),
     "smtps://, or smtp:// with STARTTLS required except to loopback.",
     .example = "smtp://localhost:25", .choices = smtp_schemes},
    {IN(smtp, sendmail, VALUE_VERBATIM),
     "Or a program that takes mail as sendmail does.", .example = "/usr/sbin/sendmail"},
    {IN(smtp, hostname, VALUE_WORD),
     "The full host name to greet the server with.", .example = "ci.example.org"},
    LOGIN_SETTINGS("smtp", SMTP_ACCOUNT, "smtp"),

    {IN(buildbot, url, VALUE_URL),
     "Ask this Buildbot for recoveries and full logs.",
     .example = "https://lab.llvm.org/buildbot/", .choices = web_schemes},
    {IN(buildbot, watch, VALUE_TEXT),
     "Follow every build of these builders, separated by commas. * is all of them.",
     .example = "sanitizer-*, clang-ppc64*"},
    {IN(buildbot, ca_file, VALUE_PATH),
     "Certificate authorities to trust in place of the system's.",
     .example = "/etc/ssl/private-ca.pem"},
    {IN(buildbot, timeout, VALUE_SPAN),
     "The longest wait for an answer.", .fallback = "15s", .minimum = 1},
    {IN(buildbot, max_requests, VALUE_COUNT),
     "The requests that one run may make.", .fallback = "300", .minimum = 5},
    {IN(buildbot, max_time, VALUE_SPAN),
     "The time that one run may spend on them.", .fallback = "60s", .minimum = 1},
    {IN(buildbot, max_log_size, VALUE_SIZE),
     "The most to download of one log.", .fallback = "32MB", .minimum = KIB},

    {IN(site, path, VALUE_PATH),
     "Keep a static site current in this folder, which must not hold the store or the config.", .example = "/var/www/botdigest"},
    {IN(site, url, VALUE_URL),
     "Where that folder is served. Digests then link into it.",
     .example = "https://ci.example.org/digest/", .choices = web_schemes},

    {IN(subscriptions, address, VALUE_ADDRESS),
     "The address that people mail their commands to.", .example = "digest-request@example.org"},
    {IN(subscriptions, source, VALUE_TEXT),
     "The name of the [source] that holds those commands, and bounces.", .example = "requests"},
    {IN(subscriptions, url, VALUE_URL),
     "Where the web server runs \"botdigest cgi\".",
     .example = "https://ci.example.org/subscribe", .choices = web_schemes},
    {IN(subscriptions, confirmations_per_address, VALUE_COUNT),
     "The unasked-for mails that one address may get in a day.", .fallback = "3", .minimum = 1},
    {IN(subscriptions, confirmations_per_day, VALUE_COUNT),
     "The same, for all addresses together.", .fallback = "200", .minimum = 1},

    {IN(project, repository, VALUE_REPOSITORY),
     "The repository whose commits and PRs count: its URL, or OWNER/NAME on GitHub.",
     .fallback = LLVM_REPOSITORY},
    {IN(project, reporter, VALUE_WORD),
     "The login that comments on a PR when a build fails.", .fallback = LLVM_REPORTER},
    {IN(project, branch, VALUE_WORD),
     "The branch whose commits count.", .fallback = LLVM_BRANCH},

    {IN_RULE(pattern, VALUE_REGEX),
     "A regex for one log line. It may name the groups summary, test, file and line.",
     .example = "^mytool: fatal: (?<summary>.+)"},
    {IN_RULE(kind, VALUE_CHOICE),
     "The kind of cause that such a line shows.", .example = "infra", .choices = cause_kind_names},
    {0},
};
// clang-format on

const Setting *setting_find(const char *section, const char *key)
{
    for (const Setting *setting = setting_table; setting->key; setting++)
        if (strcmp(setting->section, section) == 0 && strcmp(setting->key, key) == 0)
            return setting;
    return NULL;
}

gboolean setting_section_is_named(const char *section)
{
    return strcmp(section, "source") == 0 || strcmp(section, "rule") == 0;
}

static void append_heading(GString *text, const char *section)
{
    if (strcmp(section, "source") == 0)
        g_string_append(text, "\n# Any number of sources, each with a name of its own.\n"
                              "[source llvm]\n");
    else if (strcmp(section, "rule") == 0)
        g_string_append(text, "\n# Any number of rules for causes that botdigest does not know.\n"
                              "#[rule mytool]\n");
    else
        g_string_append_printf(text, "\n[%s]\n", section);
}

/* The guards of a source are switched on, so that they are there once its url is filled in. */
static gboolean is_switched_on(const Setting *setting)
{
    return strcmp(setting->section, "source") == 0 &&
           (strcmp(setting->key, "since") == 0 || strcmp(setting->key, "stale_after") == 0);
}

char *setting_sample_config(void)
{
    GString *text = g_string_new(
        "# botdigest's settings; see botdigest.conf(5). To use one, remove the # before it.\n"
        "# A daily digest needs \"from\" and \"to\" in [digest], a source, and [smtp].\n"
        "# Try the result with \"botdigest check\".\n");
    const char *section = "";
    for (const Setting *setting = setting_table; setting->key; setting++) {
        if (strcmp(section, setting->section) != 0)
            append_heading(text, setting->section);
        section = setting->section;
        g_string_append_printf(text, "# %s\n%s%s = %s\n", setting->help,
                               is_switched_on(setting) ? "" : "#", setting->key,
                               setting->fallback ? setting->fallback : setting->example);
    }
    return g_string_free(text, FALSE);
}
