#include "model/metadata.h"

const char *const PD_COMMON_KEYS[] = {PD_KEY_EVENT, PD_KEY_HOST, PD_KEY_COMMAND, PD_KEY_URL};

static struct pd_metadata_entry *find(const pd_metadata *metadata, const char *key) {
    PD_EACH (entry, *metadata) {
        if (strcmp(entry->key, key) == 0) {
            return entry;
        }
    }
    return NULL;
}

void pd_metadata_set(pd_metadata *metadata, const char *key, struct pd_text value) {
    char *copy = pd_text_copy(pd_text_trim(value));
    struct pd_metadata_entry *entry = find(metadata, key);
    if (entry) {
        free(entry->value);
        entry->value = copy;
    } else {
        PD_PUSH(*metadata, (struct pd_metadata_entry){pd_text_copy(pd_text_of(key)), copy});
    }
}

struct pd_text pd_metadata_get(const pd_metadata *metadata, const char *key) {
    const struct pd_metadata_entry *entry = find(metadata, key);
    return pd_text_of(entry ? entry->value : "");
}

pd_metadata pd_metadata_copy(const pd_metadata *metadata) {
    pd_metadata copy = {0};
    PD_EACH (entry, *metadata) {
        pd_metadata_set(&copy, entry->key, pd_text_of(entry->value));
    }
    return copy;
}

void pd_metadata_release(pd_metadata *metadata) {
    PD_EACH (entry, *metadata) {
        free(entry->key);
        free(entry->value);
    }
    PD_RELEASE(*metadata);
}
