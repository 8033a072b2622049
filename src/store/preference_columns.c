#include "store/preference_columns.h"

PreferenceColumns preference_columns_of(const Preferences *preferences)
{
    PreferenceColumns columns;
    for (int i = 0; i < (int)G_N_ELEMENTS(columns.texts); i++)
        columns.texts[i] = recipient_preference_text(preferences, i);
    return columns;
}

void preference_columns_clear(PreferenceColumns *columns)
{
    for (gsize i = 0; i < G_N_ELEMENTS(columns->texts); i++)
        g_free(columns->texts[i]);
}

void preference_columns_read(const Query *row, int first_column, Preferences *preferences)
{
    for (int i = 0; recipient_preference_names[i]; i++) {
        const char *value = sql_peek(row, first_column + i);
        g_autoptr(GError) error = NULL;
        if (*value &&
            !recipient_set_preference(preferences, recipient_preference_names[i], value, &error))
            g_warning("a subscriber gets the default: %s", error->message);
    }
}
