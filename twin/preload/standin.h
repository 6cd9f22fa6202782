/* What the stand-ins for libibumad's calls share. With no twin they forward to the real library,
 * so one program serves both twins and hardware. */
#pragma once

#include "twin/hardware/state.h"

#include <infiniband/umad.h>

/* Borrowed: the attached twin; else the one that TWIN_STATE_VARIABLE names; else NULL. If that
 * variable is set and the twin is gone, the process ends: its MADs must not reach real hardware
 * instead. */
TwinState *standin_twin(void);

typedef void (*AnyFunction)(void);
AnyFunction standin_real(const char *name);

/* The real library's function of this name. */
#define REAL(function) ((__typeof__(&(function)))standin_real(#function))
