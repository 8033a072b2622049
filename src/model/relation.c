#include "model/relation.h"

void relation_free(Relation *relation)
{
    g_free(relation->name);
    g_free(relation);
}
