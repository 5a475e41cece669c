#include "formats/opreport/opreport.h"

static bool probe_opreport(struct pd_text start) {
    return pd_opreport_probe_xml(start) || pd_opreport_probe_text(start);
}

static bool read_opreport(struct pd_reading *reading) {
    bool is_xml = pd_opreport_probe_xml(pd_source_peek(reading->source));
    return is_xml ? pd_opreport_read_xml(reading) : pd_opreport_read_text(reading);
}

const struct pd_format pd_format_opreport = {
    .name = "opreport", .has_parameters = true, .probe = probe_opreport, .read = read_opreport};
