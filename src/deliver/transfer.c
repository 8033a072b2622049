#include "deliver/transfer.h"

G_DEFINE_QUARK(botdigest_send_error, transfer_error)
