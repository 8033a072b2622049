/* The options that several commands share. Each `_init` fills `entries` for cli_parse. */
#pragma once

#include "cli/cli.h"
#include "model/window.h"

typedef struct {
    WindowWords words;
    GOptionEntry entries[5];
} WindowOptions;

void options_window_init(WindowOptions *options);
void options_window_clear(WindowOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WindowOptions, options_window_clear)

/* After cli_configure. */
gboolean options_window(const WindowOptions *options, const Cli *cli, gboolean all_by_default,
                        Window *window, GError **error);

typedef struct {
    char **values[FILTER_KEY_COUNT];
    GOptionEntry entries[FILTER_KEY_COUNT + 1];
} FilterOptions;

void options_filter_init(FilterOptions *options);
void options_filter_clear(FilterOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FilterOptions, options_filter_clear)

Filter *options_filter(const FilterOptions *options, GError **error);

/* Warns of each author, builder, worker, path, project or PR in `filter` that matches nothing in
 * the whole store. Call it once the store is open. */
void options_warn_unmatched(const Cli *cli, const Filter *filter);

/* An option that takes one value, as a char * that the caller frees. */
#define OPTION_TEXT(name, body, target, help, placeholder)                                         \
    {                                                                                              \
        (name), (body), 0, G_OPTION_ARG_FILENAME, (target), (help), (placeholder)                  \
    }

#define OPTION_FLAG(name, target, help)                                                            \
    {                                                                                              \
        (name), 0, 0, G_OPTION_ARG_NONE, (target), (help), NULL                                    \
    }

/* Sets *index to the place of `value` in the NULL-terminated `choices`, unless `value` is NULL. */
gboolean options_choice(const char *option, const char *value, const char *const *choices,
                        int *index, GError **error);
