#include "twin/assembly/recorded.h"

#include "models/base/words.h"
#include "models/fabric/applies.h"
#include "twin/hardware/identity.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/sensors.h"

static void adopt_text(char *buffer, size_t size, const Snapshot *recording, Field field,
                       size_t row)
{
    if (snapshot_known(recording, field, row))
        g_strlcpy(buffer, snapshot_text(recording, field, row), size);
}

static void adopt_node(TwinNode *node, const Snapshot *recording, NodeId row)
{
    adopt_text(node->psid, sizeof node->psid, recording, FIELD_PSID, row);
    adopt_text(node->serial, sizeof node->serial, recording, FIELD_DEVICE_SERIAL, row);
    adopt_text(node->part, sizeof node->part, recording, FIELD_DEVICE_PART, row);
    if (snapshot_known(recording, FIELD_FIRMWARE, row) &&
        snapshot_known(recording, FIELD_PSID, row))
        identity_firmware(node, snapshot_text(recording, FIELD_FIRMWARE, row));
    node->booted_s = -(int64_t)MIN(snapshot_number(recording, FIELD_UPTIME_S, row), INT32_MAX);
    node->failed_power_supplies =
        MIN(snapshot_number(recording, FIELD_FAILED_POWER_SUPPLIES, row), 1);
    node->failed_fans = MIN(snapshot_number(recording, FIELD_FAILED_FANS, row), 8);
}

static void adopt_lanes(const TwinState *state, TwinPort *port, const Snapshot *recording,
                        PortId row)
{
    double rx_dbm[LANES];
    lanes_rx_dbm(state, port, 0, lanes_warming_c(state, 0), rx_dbm);
    for (unsigned lane = 0; lane < LANES; lane++) {
        double ber = snapshot_real(recording, FIELD_LANE_RAW_BER, lane_row(row, lane));
        ber = isnan(ber) ? snapshot_real(recording, FIELD_RAW_BER, row) : ber;
        if (ber >= 0)
            port->lanes[lane].floor_ber = (float)MIN(ber, 0.5);
        /* Some modules report no light on a link that works, which is no level to copy. */
        double seen_dbm = snapshot_real(recording, FIELD_RX_POWER_DBM, lane_row(row, lane));
        if (seen_dbm > DARK_DBM && rx_dbm[lane] > DARK_DBM)
            port->lanes[lane].path_loss_db += (float)(rx_dbm[lane] - seen_dbm);
    }
}

static void adopt_configuration(TwinPort *port, const Snapshot *recording, PortId row)
{
    uint64_t mtu_bytes = snapshot_link_number(recording, FIELD_MTU_BYTES, row);
    if (mtu_bytes >= 256 && mtu_bytes < port->mtu_bytes)
        port->mtu_bytes = mtu_bytes;
    if (!snapshot_known(recording, FIELD_PKEYS, row))
        return;
    g_auto(GStrv) keys = g_strsplit(snapshot_text(recording, FIELD_PKEYS, row), ",", -1);
    for (size_t slot = 0; slot < TWIN_PKEYS && keys[slot]; slot++)
        port->pkeys[slot] = g_ascii_strtoull(keys[slot], NULL, 16);
}

static void adopt_port(TwinState *state, const Snapshot *recording, PortId row)
{
    TwinPort *port = state_port(state, row);
    TwinModule *module = state_module(state, port);
    /* Errors and drops are adopted. Waits and traffic start at zero. */
    for (Field field = FIELD_SYMBOL_ERRORS; field <= FIELD_XMIT_DISCARDS; field++)
        *sensors_counter_slot(&port->counters, field) =
            (double)snapshot_number(recording, field, row);
    double uptime_s = (double)-state_node(state, port->node)->booted_s;
    if (uptime_s > 0)
        port->error_rates = (TwinErrorRates){(float)(port->counters.symbol_errors / uptime_s),
                                             (float)(port->counters.rcv_errors / uptime_s),
                                             (float)(port->counters.link_downed / uptime_s)};
    adopt_configuration(port, recording, row);
    if (snapshot_known(recording, FIELD_FEC, row) &&
        fec_code(snapshot_number(recording, FIELD_FEC, row)))
        port->best_fec = snapshot_number(recording, FIELD_FEC, row);
    if (!module)
        return;
    adopt_text(module->serial, sizeof module->serial, recording, FIELD_MODULE_SERIAL, row);
    adopt_text(module->label.part, sizeof module->label.part, recording, FIELD_MODULE_PART, row);
    adopt_text(module->label.vendor, sizeof module->label.vendor, recording, FIELD_MODULE_VENDOR,
               row);
    const char *made = snapshot_text(recording, FIELD_MODULE_DATE, row);
    if (made && strlen(made) == strlen("2024-01-18"))
        identity_set_date(&module->label, made);
    adopt_lanes(state, port, recording, row);
}

void recorded_adopt(TwinState *state, const Snapshot *as_built)
{
    for (NodeId node = 0; node < state->size.nodes; node++)
        adopt_node(state_node(state, node), as_built, node);
    for (PortId port = 0; port < state->size.ports; port++)
        adopt_port(state, as_built, port);
    /* A link that flaps is counted at both ends; a host that restarts only at the switch. */
    for (PortId port = 0; port < state->size.ports; port++) {
        TwinPort *self = state_port(state, port);
        if (self->cable != NO_ID)
            self->error_rates.link_downed_per_s =
                MIN(self->error_rates.link_downed_per_s,
                    state_port(state, self->cable)->error_rates.link_downed_per_s);
    }
}

static void assume(GPtrArray *notes, const char *assumption)
{
    words_add_once(notes, words_intern("The twin assumes that %s.", assumption));
}

void recorded_assumptions(const Snapshot *recording, GPtrArray *notes)
{
    static const struct {
        Field lacking;
        Applies applies;
        const char *assumption;
    } ASSUMPTIONS[] = {
        {FIELD_WHOLE_FABRIC, ON_ANY_FABRIC, "there is nothing beyond what its source lists"},
        {FIELD_SPEED, ON_INFINIBAND, "links run at NDR"},
        {FIELD_WIDTH, ON_INFINIBAND, "links are 4x"},
        {FIELD_MEDIUM, ON_ANY_FABRIC, "every link is optical, with invented serials"},
        {FIELD_FIRMWARE, ON_ANY_FABRIC, "all devices of a model run the same firmware"},
        {FIELD_RAW_BER, ON_ANY_FABRIC, "error ratios are those of a healthy fleet"},
        {FIELD_LINK_DOWNED, ON_ANY_FABRIC, "counters start at zero"},
        {FIELD_SM_STATE, ON_INFINIBAND, "there is a master subnet manager and a standby"},
        {FIELD_SPEED, ON_ETHERNET, "links run at 400 Gb/s"},
        {FIELD_PFC_PRIORITIES, ON_ETHERNET,
         "PFC, ECN and the watchdog are set as is usual for RoCE"},
    };
    bool ethernet = topology_is_ethernet(recording->topology);
    if (g_hash_table_size(recording->topology->by_guid) == 0)
        assume(notes,
               ethernet
                   ? "devices are the usual models for their speed, with invented addresses"
                   : "devices are the usual models for their speed, with invented GUIDs and LIDs");
    for (size_t i = 0; i < G_N_ELEMENTS(ASSUMPTIONS); i++)
        if (!snapshot_has(recording, ASSUMPTIONS[i].lacking) &&
            applies_to(ASSUMPTIONS[i].applies, recording->topology->protocol))
            assume(notes, ASSUMPTIONS[i].assumption);
}
