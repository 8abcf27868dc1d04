// The saves in tests/fixtures/, as they are or edited. `fixture` is the name of a file there.
#pragma once

#include "server/save/format.h"

Bytes save_fixture_read(const char *fixture);
Save *save_fixture_open(const char *fixture);
// These two replace the first `old` in the file's text.
Save *save_fixture_open_edited(const char *fixture, const char *old, const char *new);
void assert_edited_save_refused(const char *fixture, const char *old, const char *new,
                                const char *cause);
void assert_save_encodes_as(const char *fixture, Save *save); // Destroys the save.
