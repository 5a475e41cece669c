/* What the options say about the store. Texts are borrowed, and NULL if not given. */
#ifndef PD_STORE_SETTINGS_H
#define PD_STORE_SETTINGS_H

struct pd_store_settings {
    const char *place;
};

#endif
