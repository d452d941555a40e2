/* The variables of runtime/common/meter.h, as settings.c has read them. */
#ifndef QOSPROF_METER_SETTINGS_H
#define QOSPROF_METER_SETTINGS_H

/* Any may be NULL. */
struct meter_settings {
    const char *folder;
    const char *mode;
    const char *choice;
    const char *events;
    const char *ratio;
};

#endif
