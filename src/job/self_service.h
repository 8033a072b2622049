/* Subscribers' commands and bounces, from the command mailbox. */
#pragma once

#include "job/job.h"

/* The step of `run`; does nothing unless a mailbox is configured. Replies go into the outbox. */
gboolean self_service_read_mailbox(const Job *job, GError **error);
