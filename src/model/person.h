/* Someone who wrote a PR or a commit. Any part may be unknown, and is then NULL. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    char *login;
    char *address; /* for matching only: never published */
} Person;

/* Copies the parts. A GitHub noreply address also gives the login. */
Person *person_new(const char *name, const char *login, const char *address);
void person_free(Person *person);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Person, person_free)

/* Fills in what `person` lacks from `other`, which may be NULL. */
void person_complete(Person *person, const Person *other);

/* Whether the two share a login or an address, or else a name that neither of those contradicts. */
gboolean person_same(const Person *a, const Person *b);

/* Adds the borrowed texts by which a filter can choose the person. A name of one word may be
 * someone else's login, so it counts only if nothing else is known. */
void person_add_names(const Person *person, GPtrArray *names);

gboolean person_matches(const Person *person, const char *pattern);

/* The name, else the login, else NULL. Borrowed. */
const char *person_label(const Person *person);
