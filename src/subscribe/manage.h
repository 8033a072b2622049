/* The page on which a subscriber sees and edits their rules: "?manage=TOKEN". */
#pragma once

#include "subscribe/visit.h"

void manage_serve(Visit *visit);
