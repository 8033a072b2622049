#include "model/relation.h"

#include <stdlib.h>

void relation_free(Relation *relation)
{
    g_free(relation->name);
    g_free(relation);
}

Relation *relation_copy(const Relation *relation)
{
    Relation *copy = g_memdup2(relation, sizeof *relation);
    copy->name = g_strdup(relation->name);
    return copy;
}

char *relation_to_text(const Relation *relation)
{
    char score[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf("%s %d %d %d %d %s",
                           g_ascii_dtostr(score, sizeof score, relation->score),
                           relation->stands_out, relation->type, relation->together,
                           relation->changes, relation->name ? relation->name : "");
}

Relation *relation_from_text(const char *text)
{
    Relation *relation = g_new0(Relation, 1);
    char *rest = NULL;
    relation->score = g_ascii_strtod(text, &rest);
    relation->stands_out = strtol(rest, &rest, 10) != 0;
    relation->type = (RelationType)strtol(rest, &rest, 10);
    relation->together = (int)strtol(rest, &rest, 10);
    relation->changes = (int)strtol(rest, &rest, 10);
    relation->name = g_strdup(rest + (*rest == ' '));
    return relation;
}
