// From a running match to a save. It only copies, since it runs on the tick.
#pragma once

#include "server/save/save.h"
#include "server/server.h"

Save *save_capture(Server *server);
