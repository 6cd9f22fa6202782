/* Which node of one topology is which of another: a design and a fabric, two files, two days. */
#pragma once

#include "models/fabric/node_index.h"

typedef enum { MATCH_NONE, MATCH_GIVEN, MATCH_GUID, MATCH_NAME, MATCH_NEIGHBOURS } MatchBasis;

typedef struct {
    const Topology *from; /* both are borrowed, and must not gain nodes while the match is used */
    const Topology *to;
    NodeId *forward;   /* by node of `from`: its counterpart, or NO_ID */
    NodeId *backward;  /* by node of `to` */
    MatchBasis *basis; /* by node of `from` */
} Match;

/* Starts with nothing matched; free it with match_free. Each step below leaves earlier matches as
 * they are. */
Match *match_new(const Topology *from, const Topology *to);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* Does nothing, and returns false, if either node is taken or they are of different kinds. */
bool match_pair(Match *match, NodeId from, NodeId to, MatchBasis basis);
void match_undo(Match *match, NodeId from);

/* By node GUID, or by port GUID for the tools that print no other. */
void match_by_guid(Match *match);

/* By a name that is unique on both sides, ignoring case and domain. */
void match_by_name(Match *match);

/* The same two with a roster of `to`, so that they cost only a pass over `from`. */
void match_by_guid_in(Match *match, NodeIndex *theirs);
void match_by_name_in(Match *match, NodeIndex *theirs);

/* By where most of a node's cables lead. With no switch matched yet, it starts from the pair that
 * makes most cables agree. */
void match_by_neighbours(Match *match);

/* The counterpart of a port of `from`, or NO_ID. */
PortId match_port(const Match *match, PortId port);

/* The counterpart of a port of `to`, or NO_ID. */
PortId match_port_back(const Match *match, PortId port);
