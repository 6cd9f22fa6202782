/* The tables of the evidence. All is static. */
#pragma once

#include "inspector/sql/table.h"

/* In hardware.c. */
extern const SqlTable TABLE_DEVICES, TABLE_HOSTS, TABLE_PORTS, TABLE_LINKS, TABLE_MODULES,
    TABLE_LANES;

/* In past.c and papers.c. */
extern const SqlTable TABLE_FABRIC, TABLE_HISTORY, TABLE_INCIDENTS, TABLE_DESIGN, TABLE_SCHEDULE;

#define EVIDENCE_TABLES                                                                            \
    &TABLE_DEVICES, &TABLE_HOSTS, &TABLE_PORTS, &TABLE_LINKS, &TABLE_MODULES, &TABLE_LANES,        \
        &TABLE_FABRIC, &TABLE_HISTORY, &TABLE_INCIDENTS, &TABLE_DESIGN, &TABLE_SCHEDULE

/* The row of TABLE_LINKS for the link at a port. */
PortId sql_link_row(const Layout *layout, PortId port);
