/* g_autoptr for the library types that several folders hold. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
