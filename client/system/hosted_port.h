// The UDP port of a hosted game. A server resumes only a match of its own port, so hosting again
// after a crash must choose the same one, even if that was not the port of the settings.
#pragma once

#include <stdint.h>

#include "shared/system/address.h"
#include "shared/system/files.h"

// `wanted` or a free port just above it, preferring one whose marker a crash has left.
// Returns 0, for any free port, if `wanted` is 0 or none is free.
uint16_t hosted_port_choose(Ip ip, uint16_t wanted);
// An empty file that exists from a hosted game's start to its orderly end. Empty for port 0, or
// with no home folder.
Path hosted_port_marker(Ip ip, uint16_t port);
