/* GMime, with g_autoptr for the types that we hold. */
#pragma once

#include "build-config.h"

#include <gmime/gmime.h>

#ifndef HAVE_GMIME_AUTOPTR
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeMessage, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeObject, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeParser, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeStream, g_object_unref)
#endif
