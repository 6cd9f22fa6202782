/* What an Ethernet site hands over: each device's outputs, in a folder of its name. */
#pragma once

#include "scenarios/paths/handover.h"

/* Adds them as loose files, or for PATH_KIT as one tar archive. */
bool devices_hand_over(const Handover *handover, GError **error);
