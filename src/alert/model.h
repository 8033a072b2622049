/* What the mails of alerts say. docs/alerts.md lists the templates and their variables. */
#pragma once

#include "alert/truth.h"
#include "base/json.h"

typedef struct {
    const Context *context;
    const News *news;
    const Recipient *reader;
    GTimeZone *zone;
    Window today; /* within it, times are given without their date */
} AlertWriter;

AlertWriter alert_model_writer(const Context *context, const News *news, const Recipient *reader);

typedef struct {
    const char *template;
    cJSON *model; /* the caller frees it */
} AlertContent;

/* `told` is what the thread's mails have said, or NULL for its first. `together` holds the truths
 * (const Truth *) whose reverts share the mail. */
AlertContent alert_model_truth(const AlertWriter *writer, const Truth *truth,
                               const AlertRecord *told, const GPtrArray *together);

/* `shown` is a report on one of the reader's `own` builders, which is a set of names. */
AlertContent alert_model_machine(const AlertWriter *writer, const Incident *incident,
                                 const Report *shown, GHashTable *own);

/* For a builder that has stopped. `workers` holds the names (char *) of its workers. */
AlertContent alert_model_builder(const AlertWriter *writer, const BuilderState *builder,
                                 const GPtrArray *workers);
