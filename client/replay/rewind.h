// `rewind`: makes a recording of a live match's last moments, for the viewer to play.
#pragma once

#include "client/world/replica.h"
#include "shared/record/recording.h"

// `argument` is a time, or "catch-up". It reaches back as far as the tick log and the present map
// do.
Recording *rewind_record(const Replica *replica, const char *argument, Error *error);
