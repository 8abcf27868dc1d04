#include "tests/support/save_fixture.h"

#include <stdio.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

Bytes save_fixture_read(const char *fixture) {
    return read_whole_file(path_of_content(path_format("../tests/fixtures/%s", fixture).text).text);
}

static Save *decode_edited(const char *fixture, const char *old, const char *new, Error *error) {
    Bytes text = save_fixture_read(fixture);
    const char *start = (const char *)text.data, *found = strstr(start, old);
    assert_non_null(found);
    const size_t capacity = text.size + strlen(new) + 1;
    char *edited = NEW(char, capacity);
    snprintf(edited, capacity, "%.*s%s%s", (int)(found - start), start, new, found + strlen(old));
    Save *save = save_decode(edited, strlen(edited), error);
    memory_free(edited);
    bytes_free(&text);
    return save;
}

Save *save_fixture_open(const char *fixture) { return save_fixture_open_edited(fixture, "", ""); }

Save *save_fixture_open_edited(const char *fixture, const char *old, const char *new) {
    Error error;
    Save *save = decode_edited(fixture, old, new, &error);
    if (!save) fail_msg("%s", error.text);
    return save;
}

void assert_edited_save_refused(const char *fixture, const char *old, const char *new,
                                const char *cause) {
    Error error;
    assert_null(decode_edited(fixture, old, new, &error));
    assert_text_contains(error.text, cause);
}

void assert_save_encodes_as(const char *fixture, Save *save) {
    Bytes original = save_fixture_read(fixture), again;
    Error error;
    assert_true(save_encode(save, &again, &error));
    assert_int_equal(again.size, original.size);
    assert_memory_equal(again.data, original.data, again.size);
    bytes_free(&original);
    bytes_free(&again);
    save_destroy(save);
}
