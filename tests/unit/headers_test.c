#include "base/list.h"
#include "mail/headers.h"
#include "model/person.h"

#include <gmime/gmime.h>
#include <string.h>

static char *people_in(const char *value)
{
    g_autofree char *mail = g_strconcat("From: ", value, "\n\n", NULL);
    Headers headers = headers_of(mail, strlen(mail));
    g_autoptr(GPtrArray) people = headers_people(&headers, "From");
    GString *text = g_string_new(NULL);
    EACH (const Person, person, people)
        g_string_append_printf(text, "%s|%s;", person->name ? person->name : "", person->address);
    return g_string_free(text, FALSE);
}

static void every_form_of_address_gives_the_same_person(void)
{
    static const char *const forms[] = {
        "Zoë J. O'Example <zoe+ci@example.org>",
        "Zoë  J.\n\tO'Example<zoe+ci@example.org>",
        "\"Zoë J. O'Example\" <zoe+ci@example.org>",
        "=?utf-8?q?Zo=C3=AB?= J. O'Example <zoe+ci@example.org>",
        "=?utf-8?b?Wm/Dqw==?= =?iso-8859-1?q?_J=2E_O'Example?= <zoe+ci@example.org>",
        "zoe+ci@example.org (Zoë J. O'Example)",
        "zoe+ci at example.org (Zoë J. O'Example)",
        "Zoë J. O'Example <zoe+ci at example.org>",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *found = people_in(forms[i]);
        g_assert_cmpstr(found, ==, "Zoë J. O'Example|zoe+ci@example.org;");
    }
    g_autofree char *both = people_in("ada@example.org, Bo <bo@example.org>");
    g_assert_cmpstr(both, ==, "|ada@example.org;Bo|bo@example.org;");
}

static void the_first_field_of_a_name_is_found_in_any_case(void)
{
    static const char *const names[] = {"To",       "Cc",          "Content-Type", "Content-Length",
                                        "Received", "Return-Path", "Reply-To",     "X-Botdigest"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        const char *end = g_rand_boolean(random) ? "\r\n" : "\n";
        g_autoptr(GString) mail = g_string_new(NULL);
        int first[G_N_ELEMENTS(names)] = {0};
        for (int line = 1, lines = g_rand_int_range(random, 0, 9); line <= lines; line++) {
            int which = g_rand_int_range(random, 0, G_N_ELEMENTS(names));
            first[which] = first[which] ? first[which] : line;
            for (const char *at = names[which]; *at; at++)
                g_string_append_c(mail,
                                  g_rand_int_range(random, 0, 9) ? *at : g_ascii_toupper(*at));
            g_string_append_printf(mail, ":%s %d%s", g_rand_boolean(random) ? end : "", line, end);
        }
        gsize length = g_string_append(mail, end)->len;
        g_string_append(mail, "To: 99\n");

        Headers headers = headers_of(mail->str, mail->len);
        g_assert_cmpuint(headers.length, ==, length);
        for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *value = headers_raw(&headers, names[i]);
            g_assert_cmpint(value ? g_ascii_strtoll(value, NULL, 10) : 0, ==, first[i]);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_mime_init();
    g_test_add_func("/headers/people", every_form_of_address_gives_the_same_person);
    g_test_add_func("/headers/fields", the_first_field_of_a_name_is_found_in_any_case);
    return g_test_run();
}
