#include "config/config_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "config/ini.h"
#include "config/secret.h"
#include "config/value.h"

#include <string.h>

#define SHORTEST_RETENTION_DAYS 7
#define LLVM_BUILDBOTS "https://lab.llvm.org/buildbot/ https://lab.llvm.org/staging/"

typedef struct {
    const IniLine *heading;
    char *label; /* "[source llvm]" */
    gpointer record;
} ConfigSection;

typedef struct {
    Config *config;
    char *folder;
    GPtrArray *sections; /* ConfigSection *; the last is being read */
    GHashTable *seen;    /* a label, or a label and key, to the line that has it */
} ConfigReader;

static void source_free(SourceConfig *source)
{
    value_clear_all("source", source);
    g_free(source->name);
    g_free(source);
}

static void rule_free(CauseRule *rule)
{
    value_clear_all("rule", rule);
    g_free(rule->name);
    g_free(rule);
}

Config *config_new(void)
{
    Config *config = g_new0(Config, 1);
    config->sources = list_new(source_free);
    config->rules = list_new(rule_free);
    for (const char *const *section = setting_sections; *section; section++)
        if (!setting_section_is_named(*section))
            value_set_defaults(*section, config);
    config->store.path = g_build_filename(g_get_user_data_dir(), "botdigest", "botdigest.db", NULL);
    return config;
}

void config_free(Config *config)
{
    for (const char *const *section = setting_sections; *section; section++)
        if (!setting_section_is_named(*section))
            value_clear_all(*section, config);
    g_ptr_array_unref(config->sources);
    g_ptr_array_unref(config->rules);
    g_free(config->project.location);
    g_free(config->path);
    g_free(config);
}

static void section_free(ConfigSection *section)
{
    g_free(section->label);
    g_free(section);
}

static char *suggest(const char *word, const char *const *choices)
{
    const char *closest = text_closest(word, choices);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return closest ? g_strdup_printf("did you mean \"%s\"?", closest)
                   : g_strdup_printf("choose from %s", all);
}

/* Notes that `what` is on `line`. Returns the line on which it was seen before, or 0. */
static int remember(ConfigReader *reader, const char *what, int line)
{
    char *key = g_ascii_strdown(what, -1);
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(reader->seen, key));
    g_hash_table_insert(reader->seen, key, GINT_TO_POINTER(line));
    return earlier;
}

static gpointer new_record(Config *config, const IniLine *heading)
{
    if (strcmp(heading->section, "source") == 0) {
        SourceConfig *source = g_new0(SourceConfig, 1);
        source->name = text_one_line(heading->name ? heading->name : "default");
        value_set_defaults("source", source);
        g_ptr_array_add(config->sources, source);
        return source;
    }
    CauseRule *rule = g_new0(CauseRule, 1);
    rule->name = text_one_line(heading->name ? heading->name : "default");
    rule->kind = (CauseKind)-1;
    g_ptr_array_add(config->rules, rule);
    return rule;
}

static gboolean read_heading(ConfigReader *reader, const IniLine *line, GError **error)
{
    if (text_choice(line->section, setting_sections) < 0) {
        g_autofree char *remedy = suggest(line->section, setting_sections);
        return error_set(error, ERROR_CONFIG, "unknown section [%s]; %s", line->section, remedy);
    }
    gboolean named = setting_section_is_named(line->section);
    if (line->name && !named)
        return error_set(error, ERROR_CONFIG, "[%s] takes no name; remove \"%s\"", line->section,
                         line->name);
    ConfigSection *section = g_new(ConfigSection, 1);
    section->heading = line;
    section->label = g_strdup_printf("[%s%s%s]", line->section, line->name ? " " : "",
                                     line->name ? line->name : "");
    section->record = named ? new_record(reader->config, line) : reader->config;
    g_ptr_array_add(reader->sections, section);
    int earlier = remember(reader, section->label, line->number);
    return !(named && earlier) ||
           error_set(error, ERROR_CONFIG, "%s is already on line %d; give each its own name",
                     section->label, earlier);
}

static gboolean refuse_key(const ConfigSection *section, const char *key, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    const char *home = NULL;
    for (const Setting *setting = setting_table; setting->key; setting++) {
        if (strcmp(setting->section, section->heading->section) == 0)
            g_ptr_array_add(keys, (char *)setting->key);
        else if (!home && strcmp(setting->key, key) == 0)
            home = setting->section;
    }
    g_ptr_array_add(keys, NULL);
    g_autofree char *remedy = home ? g_strdup_printf("it belongs in [%s]", home)
                                   : suggest(key, (const char *const *)keys->pdata);
    return error_set(error, ERROR_CONFIG, "unknown key \"%s\" in %s; %s", key, section->label,
                     remedy);
}

static gboolean read_setting(ConfigReader *reader, const IniLine *line, GError **error)
{
    if (reader->sections->len == 0)
        return error_set(
            error, ERROR_CONFIG,
            "\"%s\" stands before any section; put a heading such as [digest] above it", line->key);
    const ConfigSection *section = reader->sections->pdata[reader->sections->len - 1];
    const Setting *setting = setting_find(section->heading->section, line->key);
    if (!setting)
        return refuse_key(section, line->key, error);
    g_autofree char *place = g_strconcat(section->label, line->key, NULL);
    int earlier = remember(reader, place, line->number);
    if (earlier)
        return error_set(error, ERROR_CONFIG, "\"%s\" is already set on line %d; keep one of them",
                         line->key, earlier);
    g_autofree char *text = ini_plain_value(line->value, setting->type == VALUE_VERBATIM ||
                                                             setting->type == VALUE_REGEX);
    /* An empty value leaves a setting unset; only plain text can be set to nothing. */
    if (!*text && !(setting->type == VALUE_TEXT && setting->fallback))
        return TRUE;
    if (value_set(setting, section->record, text, reader->folder, error))
        return TRUE;
    g_prefix_error(error, "%s in %s: ", line->key, section->label);
    return FALSE;
}

static gboolean require(gboolean holds, const char *problem, GError **error)
{
    return holds || error_set(error, ERROR_CONFIG, "%s", problem);
}

static gboolean check_login(const Config *config, const Account *account, gboolean needed,
                            GError **error)
{
    int secrets = !!account->password + !!account->password_file + !!account->password_command;
    return require(secrets <= 1, "keep only one of password, password_file and password_command",
                   error) &&
           require(account->user || !(needed || secrets), "no login name; add \"user = NAME\"",
                   error) &&
           require(secrets || !account->user, "no password; add password_file or password_command",
                   error) &&
           require(!account->password || !secret_file_is_public(config->path),
                   "a password stands in a file that anyone can read; run chmod o-r on it, or use "
                   "password_file",
                   error);
}

/* Anyone can post to a list, and a report's link goes into alerts, so no source trusts all. */
static gboolean choose_trust(const Config *config, SourceConfig *source, GError **error)
{
    if (source->trust || config_is_command_source(config, source))
        return TRUE;
    gboolean is_llvm = !project_is_other_repository(LLVM_REPOSITORY, config->project.repository);
    source->trust = g_strdup(config->buildbot.url ? config->buildbot.url
                             : is_llvm            ? LLVM_BUILDBOTS
                                                  : NULL);
    return source->trust ||
           error_set(error, ERROR_CONFIG,
                     "the Buildbot of %s is not known, and anyone can mail a report; add "
                     "\"trust = URL\" with its base URL",
                     config->project.repository);
}

static gboolean check_source(const Config *config, SourceConfig *source, GError **error)
{
    const char *url = source->account.url;
    /* `init` writes a source without url and user, for the operator to fill in. */
    if (!url)
        return require(!source->account.user, "no url; add \"url = imaps://HOST/INBOX\"", error);
    return check_login(config, &source->account, g_str_has_prefix(url, "imap"), error) &&
           choose_trust(config, source, error);
}

static gboolean check_subscriptions(const Config *config, GError **error)
{
    gboolean found = FALSE;
    EACH (const SourceConfig, source, config->sources)
        found = found || (source->account.url && config_is_command_source(config, source));
    return require(found || !config->subscriptions.source,
                   "source names no [source NAME] section; add one for the command mailbox",
                   error) &&
           require(config->subscriptions.source || !config->subscriptions.address,
                   "nothing reads the mail to that address; add \"source = NAME\"", error);
}

/* Checks the rules that tie several settings together, once the whole file is read. */
static gboolean validate_section(const Config *config, const char *section, gpointer record,
                                 GError **error)
{
    if (strcmp(section, "source") == 0)
        return check_source(config, record, error);
    if (strcmp(section, "subscriptions") == 0)
        return check_subscriptions(config, error);
    if (strcmp(section, "smtp") == 0)
        return require(!config->smtp.account.url || !config->smtp.sendmail,
                       "keep only one of url and sendmail", error) &&
               check_login(config, &config->smtp.account, FALSE, error);
    if (strcmp(section, "buildbot") == 0)
        return require(config->buildbot.url || !config->buildbot.watch, "watch needs a url", error);
    if (strcmp(section, "store") == 0)
        return require(
            config->store.retention == 0 ||
                config->store.retention >= SHORTEST_RETENTION_DAYS * DAY,
            "retention must be off or at least " G_STRINGIFY(SHORTEST_RETENTION_DAYS) "d", error);
    if (strcmp(section, "rule") == 0) {
        const CauseRule *rule = record;
        return require(rule->pattern != NULL, "no pattern; add \"pattern = REGEX\"", error) &&
               require((int)rule->kind >= 0, "no kind; add one, such as \"kind = infra\"", error);
    }
    return TRUE;
}

static gboolean read_lines(ConfigReader *reader, const GPtrArray *lines, GError **error)
{
    EACH (const IniLine, line, lines) {
        if (!(line->key ? read_setting(reader, line, error) : read_heading(reader, line, error))) {
            g_prefix_error(error, "%d: ", line->number);
            return FALSE;
        }
    }
    project_set_repository(&reader->config->project, reader->config->project.repository);
    EACH (const ConfigSection, section, reader->sections) {
        if (!validate_section(reader->config, section->heading->section, section->record, error)) {
            g_prefix_error(error, "%d: %s: ", section->heading->number, section->label);
            return FALSE;
        }
    }
    GPtrArray *sources = reader->config->sources;
    for (guint i = sources->len; i-- > 0;)
        if (!((SourceConfig *)sources->pdata[i])->account.url)
            g_ptr_array_remove_index(sources, i);
    return TRUE;
}

Config *config_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(Config) config = config_new();
    config->path = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(config->path);
    g_autoptr(GPtrArray) sections = list_new(section_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ConfigReader reader = {config, folder, sections, seen};

    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) lines = ini_parse(text, &cause);
    if (lines && read_lines(&reader, lines, &cause))
        return g_steal_pointer(&config);
    error_set(error, ERROR_CONFIG, "%s:%s", path, cause->message);
    return NULL;
}

Config *config_load(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = text_read_file(path, LIMIT_CONFIG_BYTES, &cause);
    if (text)
        return config_parse(text, path, error);
    error_set(error, ERROR_CONFIG, "%s%s", cause->message,
              cause->code == ERROR_NO_INPUT ? "; \"botdigest init\" writes a config" : "");
    return NULL;
}
