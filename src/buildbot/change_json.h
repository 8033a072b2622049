/* Reads Buildbot's changes, and stores those on the project's branch as commits. */
#pragma once

#include "buildbot/stream.h"

extern const StreamType change_json_stream;

/* Sets *is_older if Buildbot had `revision` before `other`. */
gboolean change_json_is_older(Api *api, const char *revision, const char *other,
                              gboolean *is_older);
