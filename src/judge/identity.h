/* Tells authors apart. One PR may show a person's login, another only the name or address. */
#pragma once

#include "model/evidence.h"

/* Sets author_identity on each of the evidence's pulls. */
void identity_assign(Evidence *evidence);
