/* Puts together what the stored mails say of one PR. */
#pragma once

#include "model/evidence.h"
#include "store/store.h"

/* The evidence's Pull with this number, which is loaded with its commits on first use. */
Pull *pulls_load(Store *store, Evidence *evidence, int number);
