// Where shots are drawn. A player's own come from the predicted world. Another player's must leave
// a muzzle that is drawn in the past, and must also be where they will hit this player, who is
// drawn in the present. So they start at the muzzle and fly faster until they have made up the
// difference.
#pragma once

#include "client/scene.h"
#include "games/arena/rules/state.h"

typedef void ShotVisitor(void *context, const Projectile *shot, Vec place);

// Visits every shot that this frame shows within `reach_subpx` of `centre`.
void shots_visit(const Scene *scene, Vec centre, int32_t reach_subpx, ShotVisitor *visit,
                 void *context);
