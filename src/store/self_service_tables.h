#pragma once

#define SELF_SERVICE_TABLES ""
