#pragma once

#define BUILDBOT_TABLES ""
