/* Tells authors apart. One PR may show a person's login, another only the name or address. */
#pragma once

#include "model/evidence.h"

/* Maps each of the evidence's pulls to a number that is equal for one author under several names.
 * An unknown author has 0. */
GHashTable *identity_table(const Evidence *evidence);
