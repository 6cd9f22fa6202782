/* What the cabling checks share: their coverage, the walk over the rails of each unit, and how a
 * moved cable is checked again. */
#pragma once

#include "inspector/findings/check.h"

/* Sets the population and the coverage of a check on cables, which is whole only with a design
 * that covers the fabric. False if the evidence holds no topology to judge. */
bool cabling_begin(const Survey *survey, Finding *finding);

/* Records the cables that could not be read, and those that the design does not cover. */
void cabling_note_gaps(const Survey *survey, Finding *finding);

/* What one unit has on one rail. */
typedef struct {
    const Host *first; /* the unit's hosts, compute or not */
    const Host *end;
    unsigned unit;
    unsigned rail;
    unsigned hosts;    /* compute hosts */
    unsigned attached; /* those of them with an adapter on this rail */
    NodeId leaf;       /* NO_ID if there is none that most of them use */
} UnitRail;

typedef void (*UnitRailVisitor)(const Survey *survey, const UnitRail *rail, Finding *finding);

/* Visits each rail of each unit, if hosts have several rails: in the design, and in the fabric
 * where the design does not cover it. */
void cabling_infer(const Survey *survey, Finding *finding, UnitRailVisitor visit);

/* Marks the items from `first` on as faults of design and fabric alike. */
void cabling_blame_design(Finding *finding, unsigned first);

bool cabling_host_is_planned(const Survey *survey, const Host *host);

/* For a host of a design, whether the fabric has it too, and with no adapter that the design leaves
 * out. So a partial design makes nothing dark. In the survey of a fabric, whether no design covers
 * the host. */
bool cabling_fabric_has_no_more(const Survey *survey, const Host *host);

/* From a planned port without a link, by way of each miswired cable that has taken the place of the
 * planned one, to the port at which they run out. NO_ID if that is no planned port. */
PortId cabling_end_of_cycle(const Match *match, PortId start);

/* How many of the switch's cables lead to adapters. */
unsigned cabling_host_links(const Topology *topology, NodeId leaf);

/* What to call a leaf that is known only by its absence. Interned. */
const char *cabling_leaf_name(unsigned unit, unsigned rail);

/* A Doubt: each port of the item holds its planned cable, or is empty and meant to be. */
const char *cabling_recheck_as_planned(const Recheck *recheck, const Item *item);

/* A Doubt: that, and the cable is not the one that was reported. */
const char *cabling_recheck_moved(const Recheck *recheck, const Item *item);

/* Why a cable may be left without a repair. */
#define NO_PORT_FOR_CABLES "the evidence shows no port that the cables could go to"
