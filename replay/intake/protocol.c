/* A site's files may be of both protocols: an InfiniBand fabric has Ethernet beside it for its
 * front end and its management, and an Ethernet fabric may have InfiniBand for storage. */
#include "replay/intake/intake.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/ethernet/notation.h"

typedef struct {
    bool designed, recorded, glimpsed;
} Signs;

static bool is_of_a_switch(const DeviceRecord *record)
{
    FOR_EACH_POINTER (const PortRecord, port, record->ports)
        if (record->kind == NODE_UNKNOWN && ethernet_port_kind(port->name) == NODE_SWITCH)
            return true;
    return record->kind == NODE_SWITCH;
}

static void gather_signs(const Intake *intake, Signs signs[2])
{
    for (LinkProtocol protocol = 0; protocol <= PROTOCOL_ETHERNET; protocol++)
        signs[protocol].designed = intake->sheets[protocol].snapshot->topology->node_count > 0;
    FOR_EACH (const Part, part, intake->design_parts)
        signs[part->snapshot->topology->protocol].designed = true;
    FOR_EACH (const Part, part, intake->parts) {
        signs[PROTOCOL_INFINIBAND].recorded |=
            topology_census(part->snapshot->topology).switches > 0;
        signs[PROTOCOL_INFINIBAND].glimpsed |= part->snapshot->topology->node_count > 0;
    }
    FOR_EACH (const DeviceOutput, output, intake->outputs)
        FOR_EACH_POINTER (const DeviceRecord, record, output->records) {
            signs[PROTOCOL_ETHERNET].designed |= output->as_design;
            signs[PROTOCOL_ETHERNET].recorded |= !output->as_design && is_of_a_switch(record);
            signs[PROTOCOL_ETHERNET].glimpsed |= record->tells != TELLS_LITTLE;
        }
}

static LinkProtocol choose(const Intake *intake, const Signs *infiniband, const Signs *ethernet)
{
    const Evidence *evidence = intake->evidence;
    if (evidence->latest)
        return evidence->latest->topology->protocol;
    if (infiniband->recorded)
        return PROTOCOL_INFINIBAND;
    bool is_ethernet = infiniband->designed ? ethernet->recorded && ethernet->designed
                                            : ethernet->recorded || ethernet->designed ||
                                                  (ethernet->glimpsed && !infiniband->glimpsed);
    return is_ethernet ? PROTOCOL_ETHERNET : PROTOCOL_INFINIBAND;
}

/* Takes one output off its file's entry, which is skipped once it has none left. */
static void leave_out(Intake *intake, unsigned file, const char *reason)
{
    SourceFile *listed = &g_array_index(intake->evidence->files, SourceFile, file);
    if (listed->outputs > 1)
        listed->outputs--;
    else
        listed->skipped = reason;
}

static void leave_ethernet_out(Intake *intake)
{
    FOR_EACH (const DeviceOutput, output, intake->outputs) {
        if (output->stands_alone)
            leave_out(intake, output->file, NOTHING_OF_INFINIBAND);
        const SourceFile *listed =
            &g_array_index(intake->evidence->files, SourceFile, output->file);
        FOR_EACH_POINTER (const DeviceRecord, record, output->records)
            if (record->lists_modes || (record->tells != TELLS_LITTLE && !listed->skipped))
                evidence_note(intake->evidence,
                              "%s: ports in Ethernet mode are left out, as no part of the fabric.",
                              record->path);
    }
    g_array_set_size(intake->outputs, 0);
}

static void leave_infiniband_out(Intake *intake)
{
    g_autoptr(GHashTable) mixed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const DeviceOutput, output, intake->outputs)
        g_hash_table_add(mixed, GUINT_TO_POINTER(output->file));
    FOR_EACH (const Part, part, intake->parts)
        if (!g_hash_table_contains(mixed, GUINT_TO_POINTER(part->file)))
            leave_out(intake, part->file, "it is of InfiniBand, and the fabric is Ethernet");
    g_array_set_size(intake->parts, 0);
}

static void leave_designs_out(Intake *intake, LinkProtocol other, const char *reason)
{
    FOR_EACH_VALUE (unsigned, file, intake->sheet_files[other])
        if (file < intake->evidence->files->len)
            leave_out(intake, file, reason);
    for (unsigned i = intake->design_parts->len; i-- > 0;) {
        const Part *part = &g_array_index(intake->design_parts, Part, i);
        if (part->snapshot->topology->protocol != other)
            continue;
        if (part->reader)
            leave_out(intake, part->file, reason);
        g_array_remove_index(intake->design_parts, i);
    }
}

/* Sheets that name no protocol plan the Ethernet fabric, if that is the only one in sight. */
static void adopt_silent_sheets(Intake *intake, Signs *infiniband, Signs *ethernet)
{
    GArray *files = intake->sheet_files[PROTOCOL_INFINIBAND];
    const Snapshot *traced = intake->evidence->latest;
    bool in_sight = traced ? topology_is_ethernet(traced->topology)
                           : ethernet->recorded && !infiniband->glimpsed;
    if (!in_sight || ethernet->designed || files->len == 0 || intake->silent_sheets < files->len ||
        intake->design_parts->len > 0)
        return;
    Recording silent = intake->sheets[PROTOCOL_INFINIBAND];
    silent.snapshot->topology->protocol = PROTOCOL_ETHERNET;
    intake->sheets[PROTOCOL_INFINIBAND] = intake->sheets[PROTOCOL_ETHERNET];
    intake->sheets[PROTOCOL_ETHERNET] = silent;
    g_array_set_size(files, 0);
    ethernet->designed = infiniband->designed;
    infiniband->designed = false;
}

bool intake_keep_one_protocol(Intake *intake, GError **error)
{
    static const char *const NAMES[] = {"InfiniBand", "Ethernet"};
    Signs signs[2] = {0};
    gather_signs(intake, signs);
    adopt_silent_sheets(intake, &signs[PROTOCOL_INFINIBAND], &signs[PROTOCOL_ETHERNET]);
    LinkProtocol protocol = choose(intake, &signs[PROTOCOL_INFINIBAND], &signs[PROTOCOL_ETHERNET]);
    const char *reason = words_intern("it plans an %s network, and the fabric is %s",
                                      NAMES[!protocol], NAMES[protocol]);
    if (intake->paths->designs && signs[!protocol].designed && !signs[protocol].designed)
        return error_at(error, intake->paths->designs[0], 0, "%s", reason);
    intake->protocol = protocol;
    leave_designs_out(intake, !protocol, reason);
    (protocol == PROTOCOL_ETHERNET ? leave_infiniband_out : leave_ethernet_out)(intake);
    return true;
}
