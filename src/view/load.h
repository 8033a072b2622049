/* Loads some reports with the evidence on them, and has them judged. Every output starts here. The
 * cost depends on the reports that are asked for, not on the size of the store. */
#pragma once

#include "judge/analysis.h"
#include "store/context.h"
#include "store/evidence.h"

Analysis *load_analysis(const Context *context, const EvidenceQuery *query, GError **error);
