#include "base/moment.h"
#include "base/text.h"
#include "config/config.h"
#include "config/config_file.h"
#include "config/setting.h"
#include "config/value.h"

#include <string.h>

#define PATH "/nowhere/botdigest.conf"

static void reads_a_config_as_people_type_it(void)
{
    static const char typed[] =
        "\xEF\xBB\xBF; mine\r\n  [ Digest ]  # main\r\n"
        "\tFrom: \"CI\" <ci@example.org> ; us\r\n"
        "  FORMAT = 'Html'\r\n timezone=europe/berlin\r\nat = 8:30 # early\r\n"
        "max-size = 50 kb\r\nto =\r\n[source \"llvm\"]\r\nurl = IMAPS://h/Entwürfe\r\n"
        "user = me\r\npassword_command = get 'a #b' ; echo\r\nca_file = ~/ca.pem\r\n"
        "stale_after = 3 days\r\n[store]\r\npath = db/x.db\r\n";
    g_autofree char *text = text_decode(typed, strlen(typed), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse(text, PATH, &error);
    g_assert_no_error(error);
    const SourceConfig *source = config->sources->pdata[0];
    g_autofree char *ca_file = g_build_filename(g_get_home_dir(), "ca.pem", NULL);
    g_assert_cmpstr(config->digest.from, ==, "\"CI\" <ci@example.org>");
    g_assert_null(config->digest.to);
    g_assert_cmpint(config->digest.format, ==, FORMAT_HTML);
    g_assert_cmpstr(g_time_zone_get_identifier(config->digest.timezone), ==, "Europe/Berlin");
    g_assert_cmpint(config->digest.at, ==, 510);
    g_assert_cmpint(config->digest.max_size, ==, 51200);
    g_assert_cmpstr(config->store.path, ==, "/nowhere/db/x.db");
    g_assert_cmpstr(source->name, ==, "llvm");
    g_assert_cmpstr(source->account.url, ==, "imaps://h/Entwürfe");
    g_assert_cmpstr(source->account.password_command, ==, "get 'a #b' ; echo");
    g_assert_cmpstr(source->account.ca_file, ==, ca_file);
    g_assert_cmpint(source->stale_after, ==, 3 * DAY);
}

static void a_huge_timeout_is_a_week_and_other_spans_are_not_cut(void)
{
    g_autoptr(Config) config = config_parse("[buildbot]\nmax_time = 999999y\ntimeout = 2000000000\n"
                                            "[smtp]\ntimeout = 1y\n[store]\nretention = 2y",
                                            PATH, NULL);
    g_assert_cmpint(config->buildbot.max_time, ==, WEEK);
    g_assert_cmpint(config->buildbot.timeout, ==, WEEK);
    g_assert_cmpint(config->smtp.account.timeout, ==, WEEK);
    g_assert_cmpint(config->store.retention, ==, 730 * DAY);
}

static void a_mistake_names_file_line_and_remedy_but_no_secret(void)
{
    static const char *const cases[][2] = {
        {"[source a]\npasword_file = x",
         "2: unknown key \"pasword_file\" in [source a]; did you mean \"password_file\"?"},
        {"[smtp]\nfrom = a@example.org", "2: *it belongs in [digest]"},
        {"[digset]", "1: *did you mean \"digest\"?"},
        {"from = a@example.org", "1: *put a heading*"},
        {"[digest\n", "1: a heading must look like*"},
        {"[buildbot]\nwatch = *", "1: *watch needs a url"},
        {"[smtp]\nhunter2", "2: expected \"key = value\"*"},
        {"[digest]\nat = 25:00", "2: at in [digest]: *write 08:30"},
        {"[digest]\ntimezone = Mars/Base", "2: *unknown time zone \"Mars/Base\"*"},
        {"[digest]\nformat = pdf", "2: *choose from text, html, both"},
        {"[digest]\nto = nobody", "2: *\"nobody\" is not a mail address*"},
        {"[digest]\nat = 1:00\n\nat = 2:00", "4: *already set on line 2*"},
        {"[digest]\nmax_size = 90", "2: *too small*"},
        {"[store]\nretention = 365", "2: *write 30s, 12h or 7d"},
        {"[source a]\n[source A]", "2: *already on line 1*"},
        {"[source a]\nurl = pop3://h/", "2: *choose from imaps, imap*"},
        {"[source a]\nurl = imaps://me:hunter2@h/", "2: *must not hold a password*"},
        {"\n[source a]\nurl = imaps://h/", "2: [source a]: no login name*"},
        {"[source a]\nsince = 3d\nuser = me", "1: [source a]: no url*"},
        {"[smtp]\nurl = smtp://h\nsendmail = x", "1: *only one of url and sendmail"},
        {"[rule a]\npattern = (\nkind = infra", "2: pattern in [rule a]: *"},
        {"[rule a]\npattern = x", "1: *no kind*"},
        {"[source a]\nurl = a\n[project]\nrepository = a/b", "1: [source a]: *add \"trust = URL*"},
        {"[subscriptions]\nsource = x", "1: *names no [source NAME]*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(config_parse(cases[i][0], PATH, &error));
        g_test_message("%s", error->message);
        g_autofree char *expected = g_strconcat(PATH ":", cases[i][1], NULL);
        g_assert_true(g_pattern_match_simple(expected, error->message));
        g_assert_null(strstr(error->message, "hunter2"));
    }
}

static void the_sample_is_valid_and_names_no_host_to_contact(void)
{
    g_autofree char *text = setting_sample_config();
    g_autoptr(Config) config = config_parse(text, PATH, NULL);
    g_assert_nonnull(config);
    g_assert_cmpuint(config->sources->len, ==, 0);
    g_assert_false(config_can_send(config));
    g_assert_null(config->buildbot.url);
}

static void every_default_and_example_is_valid(void)
{
    for (const Setting *setting = setting_table; setting->key; setting++) {
        g_autofree Config *record = g_new0(Config, 1); /* larger than the other records */
        g_autoptr(GError) error = NULL;
        value_set(setting, record, setting->fallback ? setting->fallback : setting->example, "/",
                  &error);
        g_assert_no_error(error);
        value_clear_all(setting->section, record);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/config/as-people-type-it", reads_a_config_as_people_type_it);
    g_test_add_func("/config/huge-timeout", a_huge_timeout_is_a_week_and_other_spans_are_not_cut);
    g_test_add_func("/config/mistakes", a_mistake_names_file_line_and_remedy_but_no_secret);
    g_test_add_func("/config/sample", the_sample_is_valid_and_names_no_host_to_contact);
    g_test_add_func("/config/defaults", every_default_and_example_is_valid);
    return g_test_run();
}
