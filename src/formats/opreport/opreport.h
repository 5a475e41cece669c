/* The two forms of OProfile's reports. */
#ifndef PD_OPREPORT_H
#define PD_OPREPORT_H

#include "read/reading.h"

bool pd_opreport_probe_text(struct pd_text start);
bool pd_opreport_read_text(struct pd_reading *reading);

bool pd_opreport_probe_xml(struct pd_text start);
bool pd_opreport_read_xml(struct pd_reading *reading);

#endif
