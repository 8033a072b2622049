#include "view/privacy.h"

#include "model/address.h"

void privacy_mask(cJSON *model)
{
    for (cJSON *item = model->child; item; item = item->next) {
        if (item->child)
            privacy_mask(item);
        else if (item->valuestring)
            address_mask(item->valuestring);
    }
}
