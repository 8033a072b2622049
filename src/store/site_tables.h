#pragma once

#define SITE_TABLES ""
