/* The commented config that `init` writes. It is valid as it stands, and contacts no host. */
#pragma once

char *sample_config(void);
