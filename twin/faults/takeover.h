/* The kinds that stop a document of the takeover package from being refreshed. */
#pragma once

#include "twin/faults/fault.h"

extern const FaultKind FAULT_STALE_RUNBOOK, FAULT_STALE_TAKEOVER;
