/* What a walk of the fabric could not read. libibnetdisc warns of each request that fails, asks
 * no second time if the device was only busy, and then prints zeros or leaves the port out:
 *
 *     src/query_smp.c:195; umad (DR path slid 0; dlid 0; 0,1,19 Attr 0x11:0) bad status 110 */
#pragma once

#include "models/evidence/snapshot.h"
#include "replay/io/text_file.h"

/* Takes back what the tool printed in place of the answers that its warnings name. `origin` is the
 * node that it ran on, or NO_ID if the output does not say; then all that they could have touched
 * is taken back. Returns whether a link may be missing. */
bool failed_requests_apply(const TextFile *file, NodeId origin, Snapshot *snapshot);
