#include "twin/mad/attributes.h"

bool attributes_find_port(const Request *request, unsigned number, NamedPort *named)
{
    bool is_switch = request_is_to_switch(request);
    *named = (NamedPort){.plane_port = request->arrival,
                         .is_zero = is_switch && number == 0,
                         .has_address = !is_switch || number == 0};
    if (number > 0 && !planes_find(request->state, request->arrival, number, &named->plane_port))
        return false;
    if (named->is_zero) {
        named->settings = &request_node(request)->as_switch.settings;
        named->pkeys = request_node(request)->as_switch.pkeys;
    } else if (named->plane_port.port != NO_ID) {
        named->port = state_port(request->state, named->plane_port.port);
        named->settings = &named->port->settings;
        named->pkeys = named->port->pkeys;
    }
    return true;
}

/* Port 0 has no cable. It shows the best rate of the port by which it was reached. */
TwinPort attributes_shown_port(const Request *request, const NamedPort *named)
{
    TwinPort shown = planes_port(request->state, named->plane_port);
    if (!named->is_zero)
        return shown;
    const TwinNode *node = request_node(request);
    return (TwinPort){.lid = planes_lid(request->state, node->lid, named->plane_port.plane),
                      .lmc = node->lmc,
                      .best_width = shown.best_width,
                      .best_speed = shown.best_speed,
                      .mtu_bytes = FULL_MTU_BYTES,
                      .width = shown.best_width,
                      .speed = shown.best_speed,
                      .armed = node->as_switch.armed,
                      .active = node->as_switch.active};
}
