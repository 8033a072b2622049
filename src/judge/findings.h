/* Says why a sighting has its verdict. */
#pragma once

#include "judge/evidence.h"

/* Fills in the findings of a sighting that has been judged. */
void findings_add(Evidence *evidence, Sighting *sighting);
