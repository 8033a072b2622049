#include "judge/identity.h"

/* A union-find over identities, which start at 1. */
static int root_of(GArray *parents, int identity)
{
    int *parent = (int *)(void *)parents->data;
    while (parent[identity] != identity)
        identity = parent[identity] = parent[parent[identity]];
    return identity;
}

/* Pipermail's spelling, so that a name meets its damaged twin. */
static char *key_of(const char *kind, const char *value)
{
    GString *key = g_string_new(kind);
    for (const char *at = value; *at; at = g_utf8_next_char(at))
        g_string_append_c(key, (guchar)*at < 0x80 ? g_ascii_tolower(*at) : '?');
    return g_string_free(key, FALSE);
}

static int identify(const Person *person, GHashTable *known, GArray *parents)
{
    /* A name that pipermail reduced to question marks could be anyone's; taking two people for one
     * only withholds a "recurring", which is the safe side. */
    const char *parts[][2] = {
        {"login ", person->login}, {"address ", person->address}, {"name ", person->name}};
    int identity = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!parts[i][1])
            continue;
        if (!identity) {
            identity = (int)parents->len;
            g_array_append_val(parents, identity);
        }
        char *key = key_of(parts[i][0], parts[i][1]);
        int earlier = GPOINTER_TO_INT(g_hash_table_lookup(known, key));
        if (earlier)
            g_array_index(parents, int, root_of(parents, earlier)) = identity;
        g_hash_table_insert(known, key, GINT_TO_POINTER(identity));
    }
    return identity;
}

GHashTable *identity_table(const Evidence *evidence)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) parents = g_array_new(FALSE, TRUE, sizeof(int));
    g_array_set_size(parents, 1);
    GHashTable *identities = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) pulls = g_hash_table_get_keys(evidence->pulls);
    for (GList *item = pulls; item; item = item->next) {
        const Pull *pull = item->data;
        g_hash_table_insert(identities, item->data,
                            GINT_TO_POINTER(identify(pull->author, known, parents)));
    }
    for (GList *item = pulls; item; item = item->next) {
        int identity = GPOINTER_TO_INT(g_hash_table_lookup(identities, item->data));
        g_hash_table_insert(identities, item->data, GINT_TO_POINTER(root_of(parents, identity)));
    }
    return identities;
}
