#include "twin/hardware/optics.h"

#include "models/base/noise.h"
#include "models/fabric/devices.h"
#include "twin/hardware/identity.h"

/* Assumptions: 20 years of life at 50 C, and 0.7 eV over Boltzmann's constant. */
static const double LIFE_YEARS = 20;
static const double RATED_K = 323.15;
static const double ACTIVATION_K = 8123;

/* Raw BER of the 30,458 ports of a recorded NDR fleet: quantiles, and the decade at each. */
static const struct {
    double share;
    double log_ber;
} FLEET[] = {{0, -11.5}, {0.001, -11},  {0.01, -10.3}, {0.05, -10},  {0.1, -9.52},
             {0.25, -9}, {0.5, -8.4},   {0.75, -8},    {0.9, -7.52}, {0.95, -7.22},
             {0.99, -7}, {0.993, -6.7}, {0.995, -6.3}, {1, -5.15}};

static double fleet_ber(double share)
{
    size_t high = 1;
    while (FLEET[high].share < share)
        high++;
    double along = (share - FLEET[high - 1].share) / (FLEET[high].share - FLEET[high - 1].share);
    return pow(10, FLEET[high - 1].log_ber * (1 - along) + FLEET[high].log_ber * along);
}

/* A healthy port stays a decade under NVIDIA's warning level for its kind of link. */
static double healthy_ceiling(const TwinState *state, const TwinPort *port)
{
    const DeviceModel *model = device_by_id(state_node(state, port->node)->device_id);
    if (port->best_speed < SPEED_HDR)
        return 1e-16; /* two-level signalling is all but free of errors */
    if (port->best_speed == SPEED_HDR)
        return model && model->process_nm == 16 ? 5e-7 : 5e-9;
    bool optical = state_module(state, port)->medium == MEDIUM_OPTICAL;
    return optical && port->best_speed == SPEED_NDR ? 5e-7 : 5e-8;
}

static void draw_lanes(const TwinState *state, TwinPort *port, uint64_t key)
{
    double ber =
        fmin(fleet_ber(noise_unit(noise_key_text(key, "ber"))), healthy_ceiling(state, port));
    double connector_db = noise_between(noise_key_text(key, "connector"), 0.1, 0.5);
    double weights[LANES];
    double total = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint64_t draw = noise_key(key, lane);
        port->lanes[lane].launch_dbm = (float)noise_between(noise_key(draw, 0), 1.6, 2.4);
        port->lanes[lane].bias_ma = (float)noise_between(noise_key(draw, 1), 7.0, 8.6);
        port->lanes[lane].path_loss_db =
            (float)(connector_db + noise_between(noise_key(draw, 2), 0, 0.2));
        weights[lane] = pow(10, noise_unit(noise_key(draw, 3))); /* lanes differ up to tenfold */
        total += weights[lane];
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        port->lanes[lane].floor_ber = (float)(ber * weights[lane] * LANES / total);
}

static const char *part_number(Speed speed, Medium medium, bool twin_port)
{
    if (medium == MEDIUM_COPPER)
        return speed >= SPEED_NDR ? "MCP4Y10-N001" : "MCP1650-H001E30";
    if (speed == SPEED_XDR)
        return twin_port ? "MMS4A00-XM" : "MMS4A20-XM800";
    if (speed == SPEED_NDR)
        return twin_port ? "MMA4Z00-NS" : "MMA4Z00-NS400";
    return speed == SPEED_HDR ? "MMA1T00-HS" : "MMA1B00-E100";
}

/* The port before this one in its cage, or NO_ID. */
static PortId previous_in_cage(const Topology *topology, PortId port)
{
    const Port *self = &topology->ports[port];
    const Node *node = &topology->nodes[self->node];
    bool shared =
        self->number > 1 && device_cage(node, self->number) == device_cage(node, self->number - 1);
    return shared ? topology_find_port(topology, self->node, self->number - 1) : NO_ID;
}

/* The port after this one in its cage, or NO_ID. */
static PortId next_in_cage(const Topology *topology, PortId port)
{
    const Port *self = &topology->ports[port];
    PortId next = topology_next_port(topology, self->node, self->number);
    return next != NO_ID && previous_in_cage(topology, next) != NO_ID ? next : NO_ID;
}

/* Whether the port is the first of a cage that has a cable in any of its ports. */
static bool opens_used_cage(const Topology *topology, PortId port)
{
    if (previous_in_cage(topology, port) != NO_ID)
        return false;
    while (port != NO_ID && !topology_is_cabled(topology, port))
        port = next_in_cage(topology, port);
    return port != NO_ID;
}

static void make_module(TwinState *state, const Snapshot *as_built, PortId port, bool twin_port)
{
    const TwinPort *self = state_port(state, port);
    TwinModule *module = state_module(state, self);
    bool copper = false; /* only the cage's second port may have a cable */
    for (PortId mate = port; mate != NO_ID; mate = next_in_cage(as_built->topology, mate))
        copper |= snapshot_link_number(as_built, FIELD_MEDIUM, mate) == MEDIUM_COPPER;
    module->medium = topology_is_backplane(as_built->topology, port) ? MEDIUM_EMPTY
                     : copper                                        ? MEDIUM_COPPER
                                                                     : MEDIUM_OPTICAL;
    g_strlcpy(module->label.part, part_number(self->best_speed, module->medium, twin_port),
              sizeof module->label.part);
    identity_serial(module->serial, sizeof module->serial, state->seed, 'F', self->module);
    g_strlcpy(module->label.vendor, "NVIDIA", sizeof module->label.vendor);
    identity_date_code(&module->label, module->serial);
    /* A twin-port module burns nearly twice the power. */
    uint64_t key = noise_key(noise_key_text(state->seed, "module"), self->module);
    module->idle_temperature_c = (float)noise_between(key, 0, 7) + (twin_port ? 44.0F : 40.0F);

    /* Lasers wear out faster when hot, by Arrhenius' law. */
    double kelvin = module->idle_temperature_c + 273.15;
    module->wear_per_year = (float)(exp(ACTIVATION_K * (1 / RATED_K - 1 / kelvin)) / LIFE_YEARS);
    module->wear = module->wear_per_year * (float)noise_between(noise_key(key, 1), 0.5, 2);
}

static void fit_port(TwinState *state, PortId port, uint32_t module, unsigned module_lane)
{
    TwinPort *self = state_port(state, port);
    self->module = module;
    self->module_lane = module_lane;
    draw_lanes(state, self, noise_key(noise_key_text(state->seed, "lanes"), port));
}

static uint32_t fit_module(TwinState *state, const Snapshot *as_built, PortId port, bool twin_port)
{
    uint32_t module = state_port(state, port)->module = state->module_count++;
    make_module(state, as_built, port, twin_port);
    fit_port(state, port, module, 0);
    return module;
}

/* `first` is the cage's first port. */
static void fit_cage(TwinState *state, const Snapshot *as_built, PortId first)
{
    const Topology *topology = as_built->topology;
    uint32_t module =
        fit_module(state, as_built, first, device_cage(topology_owner(topology, first), 2) == 1);
    for (PortId port = next_in_cage(topology, first); port != NO_ID;
         port = next_in_cage(topology, port))
        fit_port(state, port, module, LANES);
}

/* The port of another adapter of the host that has no module yet and shares this port's, or NO_ID.
 * A recording shows that by its serials. */
static PortId host_mate(const TwinState *state, const Snapshot *as_built, const Layout *layout,
                        const uint8_t *rail_mates, PortId port)
{
    const Position *position = &layout->positions[as_built->topology->ports[port].node];
    const char *serial = snapshot_text(as_built, FIELD_MODULE_SERIAL, port);
    if (position->host == NO_ID || position->rail == NO_RAIL)
        return NO_ID;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        PortId other = layout_adapter_port(layout, layout->hosts[position->host].adapters[rail]);
        if (other == NO_ID || other == port || state_port(state, other)->module != NO_ID)
            continue;
        if (serial ? serial == snapshot_text(as_built, FIELD_MODULE_SERIAL, other)
                   : rail_mates && rail_mates[position->rail] == rail)
            return other;
    }
    return NO_ID;
}

void optics_fit(TwinState *state, const Snapshot *as_built, const Layout *layout,
                const uint8_t *rail_mates)
{
    const Topology *topology = as_built->topology;
    for (PortId port = 0; port < topology->port_count; port++)
        state_port(state, port)->module = NO_ID;
    for (NodeId node = 0; node < topology->node_count; node++)
        FOR_EACH_PORT (port, topology, node) {
            if (state_port(state, port)->module != NO_ID || !opens_used_cage(topology, port))
                continue;
            PortId mate = host_mate(state, as_built, layout, rail_mates, port);
            if (mate == NO_ID)
                fit_cage(state, as_built, port);
            else
                fit_port(state, mate, fit_module(state, as_built, port, true), LANES);
        }
}

void optics_fit_spare(TwinState *state, const Snapshot *as_built, PortId port)
{
    while (previous_in_cage(as_built->topology, port) != NO_ID)
        port = previous_in_cage(as_built->topology, port);
    fit_cage(state, as_built, port);
}
