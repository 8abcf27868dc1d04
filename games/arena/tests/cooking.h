// The cook fixture, set up to cook the arena's maps.
#pragma once

#include "games/arena/rules/state.h"
#include "tests/support/cook_fixture.h"

static inline int arena_cook_setup(void **state) {
    const int status = cook_fixture_setup(state);
    ((CookFixture *)*state)->game = &arena_game;
    return status;
}

#define ARENA_COOK_TEST(test)                                                                      \
    cmocka_unit_test_setup_teardown(test, arena_cook_setup, cook_fixture_teardown)
