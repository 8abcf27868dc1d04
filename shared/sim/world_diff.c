#include "shared/sim/world_diff.h"

#include <inttypes.h>
#include <string.h>

static FieldText value_text(FieldRef ref) {
    const uint8_t *address = field_address(ref);
    FieldText value;
    if (ref.field->type == TYPE_TEXT) {
        snprintf(value.text, sizeof value.text, "\"%.*s\"", (int)ref.field->size,
                 (const char *)address);
    } else if (ref.field->size == sizeof(uint64_t)) {
        uint64_t number;
        memcpy(&number, address, sizeof number);
        snprintf(value.text, sizeof value.text, "0x%016" PRIx64, number);
    } else {
        snprintf(value.text, sizeof value.text, "%" PRId64, field_read_number(ref.field, address));
    }
    return value;
}

typedef bool ValueVisitor(FieldRef ref, void *context); // False stops the visit.

// Visits every value, row by row. False if the visitor stopped it.
static bool visit_values(const World *world, ValueVisitor *visit, void *context) {
    for (FieldRef ref = {.table = world->tables}; ref.table < world->tables + world->table_count;
         ref.table++)
        for (ref.row = 0; ref.row < table_row_count(ref.table, world); ref.row++)
            for (ref.field = ref.table->fields; ref.field->name; ref.field++)
                for (ref.index = 0; ref.index < ref.field->length; ref.index++)
                    if (!visit(ref, context)) return false;
    return true;
}

static bool print_value(FieldRef ref, void *out) {
    fprintf(out, "%s = %s\n", field_name(ref).text, value_text(ref).text);
    return true;
}

void world_dump(const World *world, FILE *out) { visit_values(world, print_value, out); }

typedef struct {
    const World *here, *there;
    WorldDifference *difference;
} Comparison;

// A count comes before its rows, so `there` has every row that this reaches.
static bool value_agrees(FieldRef here, void *context) {
    const Comparison *comparison = context;
    FieldRef there = here;
    there.table = &comparison->there->tables[here.table - comparison->here->tables];
    if (memcmp(field_address(here), field_address(there), here.field->size) == 0) return true;
    snprintf(comparison->difference->text, sizeof comparison->difference->text,
             "%s: %s here, %s there", field_name(here).text, value_text(here).text,
             value_text(there).text);
    return false;
}

bool world_differs(const World *here, const World *there, WorldDifference *difference) {
    if (memcmp(&here->level->hash, &there->level->hash, sizeof(Hash)) == 0)
        return !visit_values(here, value_agrees, &(Comparison){here, there, difference});
    snprintf(difference->text, sizeof difference->text, "level: %s here, %s there",
             here->level->name, there->level->name);
    return true;
}
