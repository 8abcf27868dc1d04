#pragma once

#include "server/server.h"

// A CommandHandler, whose `program` is the Server.
bool server_run_command(void *program, CommandId id, const char *argument, Error *error);
