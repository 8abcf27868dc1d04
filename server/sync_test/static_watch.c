#include "server/sync_test/static_watch.h"

#include <elf.h>
#include <string.h>

#include "shared/sim/game.h"
#include "shared/system/files.h"

enum { WATCHED_SIZE_MAX = 1024 }; // Of each variable, so that large tables cost little.

typedef struct {
    const char *name;
    uint64_t address, size; // The address is the one in the file.
    uint64_t hash;
    uint32_t change_count;
} Variable;

struct StaticWatch {
    Bytes program;
    uint64_t games_address; // Of GAMES, which tells where the file has been loaded.
    Variable *variables;
    size_t count;
};

// Constants that hold addresses are in a section that only the loader writes to.
static bool holds_variables(const StaticWatch *watch, const Elf64_Shdr *sections, size_t index) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)watch->program.data;
    const char *names = (const char *)watch->program.data + sections[header->e_shstrndx].sh_offset;
    return index < SHN_LORESERVE && sections[index].sh_flags & SHF_WRITE &&
           strcmp(names + sections[index].sh_name, ".data.rel.ro") != 0;
}

static void add_symbols(StaticWatch *watch, const Elf64_Shdr *sections, const Elf64_Shdr *table) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(watch->program.data + table->sh_offset);
    const char *names = (const char *)watch->program.data + sections[table->sh_link].sh_offset;
    const size_t count = table->sh_size / sizeof *symbols;
    watch->variables = memory_resize(watch->variables, watch->count + count, sizeof(Variable));
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + count; symbol++) {
        const char *name = names + symbol->st_name;
        if (strcmp(name, "GAMES") == 0) watch->games_address = symbol->st_value;
        // A leading underscore marks a variable of the compiler's or of a sanitizer's.
        if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
            holds_variables(watch, sections, symbol->st_shndx) && name[0] != '_')
            watch->variables[watch->count++] =
                (Variable){name, symbol->st_value, MIN(symbol->st_size, WATCHED_SIZE_MAX), 0, 0};
    }
}

StaticWatch *static_watch_create(void) {
    StaticWatch *watch = NEW(StaticWatch, 1);
    if (!file_read(PATH_OF_THIS_PROGRAM, INT32_MAX, &watch->program, &(Error){""}) ||
        watch->program.data[EI_CLASS] != ELFCLASS64)
        return watch;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)watch->program.data;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(watch->program.data + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB) add_symbols(watch, sections, &sections[i]);
    if (watch->games_address == 0) watch->count = 0;
    return watch;
}

void static_watch_destroy(StaticWatch *watch) {
    bytes_free(&watch->program);
    memory_free(watch->variables);
    memory_free(watch);
}

// A symbol's size may include a sanitizer's guard zone.
__attribute__((no_sanitize("address", "thread", "undefined"))) static uint64_t
hash_variable(const StaticWatch *watch, const Variable *variable) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const uint8_t *bytes =
        (const uint8_t *)((uintptr_t)GAMES + (uintptr_t)(variable->address - watch->games_address));
    uint64_t hash = 0;
    for (size_t i = 0; i < variable->size; i++)
        hash = hash * 33 + bytes[i];
    return hash;
}

void static_watch_begin(StaticWatch *watch) {
    for (size_t i = 0; i < watch->count; i++)
        watch->variables[i].hash = hash_variable(watch, &watch->variables[i]);
}

void static_watch_end(StaticWatch *watch) {
    for (size_t i = 0; i < watch->count; i++) {
        Variable *variable = &watch->variables[i];
        variable->change_count += hash_variable(watch, variable) != variable->hash;
    }
}

const char *static_watch_suspect(const StaticWatch *watch) {
    const Variable *suspect = &(Variable){0};
    for (size_t i = 0; i < watch->count; i++)
        if (watch->variables[i].change_count > suspect->change_count)
            suspect = &watch->variables[i];
    return suspect->name;
}
