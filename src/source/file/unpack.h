/* Takes off what may be wrapped around a file's text: gzip, UTF-16 and bare CR line ends. */
#pragma once

#include "source/file/input.h"

/* The text in `input`, which it takes. Damage and broken limits end the result with ERROR_DATA. */
Input *unpack(Input *input);
