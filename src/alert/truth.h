/* Works out what is true now of each change or breakage that concerns a reader. */
#pragma once

#include "alert/news.h"
#include "model/recipient.h"

typedef struct {
    char *topic;        /* as in AlertRecord */
    const Pull *change; /* the one that it names; may be NULL */
    AlertRole role;
    AlertWord word;
    GPtrArray *incidents; /* const Incident *: those that give the word; none for a mere revert */
    GPtrArray *doubtful;  /* its other open breakages, which are too unclear for a mail */
    const Revert *revert; /* the change's last revert, if that is recent; may be NULL */
    gboolean is_news;     /* a reader who was told nothing should hear of it */
    AlertRecord *told;    /* the last of its thread; NULL if there is none */
} Truth;

/* Returns Truth *, the reader's own first. `records` holds the reader's AlertRecord *. */
GPtrArray *truth_list(const News *news, const Recipient *reader, const GPtrArray *records);

/* The incident that a mail would describe, or NULL. */
const Incident *truth_lead(const Truth *truth);
