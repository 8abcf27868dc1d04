#include "server/players/bans.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/system/text_file.h"

#define FORMAT_PREFIX "tickwarp-bans-"
#define FORMAT FORMAT_PREFIX "1"
#define HEADER FORMAT "\n# A line is a key, an address or ADDRESS/BITS, and then any note.\n"
enum { FILE_SIZE_MAX = 16 << 20, LINE_SIZE = 256, ITEMS_STEP = 1024 };

// The length of the prefix that an address stands for when it is written without one.
static uint8_t default_bits(Ip ip) {
    return ip_is_v4(ip) || ip_is_loopback(ip) ? IP_BITS : IPV6_GROUP_BITS;
}

bool ban_parse(const char *text, Ban *ban, Error *error) {
    *ban = (Ban){.kind = BAN_KEY};
    if (public_key_parse(text, &ban->key)) return true;
    char copy[sizeof(AddressText)], *bits = copy;
    Ip ip;
    if (!text_copy(copy, sizeof copy, text) || !ip_parse(strsep(&bits, "/"), &ip))
        return FAIL(error, "'%s' is not a key, an IP address or ADDRESS/BITS", text);
    const int unwritten_bits = ip_is_v4(ip) ? IPV4_PREFIX_BITS : 0;
    int64_t written_bits = default_bits(ip) - unwritten_bits;
    if (bits && !text_parse_integer(bits, 1, IP_BITS - unwritten_bits, &written_bits, error))
        return FAIL(error, "'%s' is not ADDRESS/BITS (1 to %d)", text, IP_BITS - unwritten_bits);
    *ban = (Ban){.kind = BAN_ADDRESSES, .prefix_bits = (uint8_t)(unwritten_bits + written_bits)};
    ban->prefix = ip_prefix(ip, ban->prefix_bits);
    return true;
}

KeyText ban_text(const Ban *ban) {
    if (ban->kind == BAN_KEY) return public_key_text(&ban->key);
    KeyText out;
    text_copy(out.text, sizeof out.text, ip_text(ban->prefix).text);
    const bool v4 = ip_is_v4(ban->prefix);
    if (!v4 || ban->prefix_bits < IP_BITS)
        snprintf(strchr(out.text, '\0'), 8, "/%d", ban->prefix_bits - (v4 ? IPV4_PREFIX_BITS : 0));
    return out;
}

// An IPv6 range covers no IPv4 caller, even if it contains the mapped addresses.
bool ban_covers(const Ban *ban, const PublicKey *identity, Address address) {
    return ban->kind == BAN_KEY ? public_key_equal(&ban->key, identity)
                                : ip_equal(ip_prefix(address.ip, ban->prefix_bits), ban->prefix) &&
                                      ip_is_v4(address.ip) == ip_is_v4(ban->prefix);
}

static bool ban_equal(const Ban *a, const Ban *b) {
    return a->kind == b->kind && public_key_equal(&a->key, &b->key) &&
           ip_equal(a->prefix, b->prefix) && a->prefix_bits == b->prefix_bits;
}

typedef enum { LINE_BLANK, LINE_BAN, LINE_WRONG } LineKind;

static LineKind take_line(const char **unread, Ban *ban, Error *error) {
    char line[LINE_SIZE];
    text_take_line(unread, line, sizeof line);
    text_make_spaces_ascii(line);
    char *note = text_trim(line);
    if (*note == '\0' || *note == '#' || strcasecmp(note, FORMAT) == 0) return LINE_BLANK;
    if (strncasecmp(note, FORMAT_PREFIX, strlen(FORMAT_PREFIX)) == 0) {
        error_format(error, "it is %s, and this version reads " FORMAT, note);
        return LINE_WRONG;
    }
    if (!ban_parse(strsep(&note, " \t"), ban, error)) return LINE_WRONG;
    text_copy(ban->note, sizeof ban->note, note ? text_trim(note) : "");
    return LINE_BAN;
}

static const char *text_of(Bytes text) { return text.data ? (const char *)text.data : ""; }

static void append_item(Ban **items, uint32_t *count, Ban ban, uint32_t line_offset) {
    if (*count % ITEMS_STEP == 0) *items = memory_resize(*items, *count + ITEMS_STEP, sizeof(Ban));
    ban.line_offset = line_offset;
    (*items)[(*count)++] = ban;
}

// Parses `text` and makes it the ban list. On failure the old list stays.
static bool adopt(Bans *bans, Bytes text, Error *error) {
    Ban *items = NULL, ban;
    uint32_t count = 0, line = 0;
    for (const char *unread = text_of(text); *unread != '\0';) {
        line++;
        const uint32_t line_offset = (uint32_t)(unread - text_of(text));
        const LineKind kind = take_line(&unread, &ban, error);
        if (kind == LINE_BLANK) continue;
        if (count == BANS_MAX) error_format(error, "the limit is %d bans", BANS_MAX);
        if (kind == LINE_WRONG || count == BANS_MAX) {
            memory_free(items);
            return FAIL(error, "%s:%u: %s", bans->file.text, line, error->text);
        }
        append_item(&items, &count, ban, line_offset);
    }
    bans_close(bans);
    bans->text = text;
    bans->items = items;
    bans->count = count;
    return true;
}

static bool read_file(Bans *bans, Error *error) {
    if (bans->file.text[0] == '\0') return true;
    bans->seen = file_version(bans->file.text);
    Bytes text = {0};
    const bool read = file_is_missing(bans->file.text) ||
                      text_file_read(bans->file.text, FILE_SIZE_MAX, &text, error);
    bans->damaged = !read || !adopt(bans, text, error);
    if (bans->damaged) bytes_free(&text);
    return !bans->damaged;
}

bool bans_open(Bans *bans, const char *folder, const Log *log, Error *error) {
    *bans = (Bans){.log = log};
    if (folder) bans->file = path_format("%s/bans.txt", folder);
    return read_file(bans, error);
}

void bans_close(Bans *bans) {
    bytes_free(&bans->text);
    memory_free(bans->items);
}

static bool file_has_changed(const Bans *bans) {
    const FileVersion now = file_version(bans->file.text);
    return memcmp(&now, &bans->seen, sizeof now) != 0;
}

void bans_refresh(Bans *bans) {
    Error error;
    if (file_has_changed(bans) && !read_file(bans, &error))
        log_warning(bans->log, "The bans stay as they were: %s", error.text);
}

bool bans_keep_out(const Bans *bans, const PublicKey *identity, Address address) {
    for (uint32_t i = 0; i < bans->count; i++)
        if (ban_covers(&bans->items[i], identity, address)) return true;
    return false;
}

bool bans_have(const Bans *bans, const Ban *ban) {
    for (uint32_t i = 0; i < bans->count; i++)
        if (ban_equal(&bans->items[i], ban)) return true;
    return false;
}

// Takes every line for `ban` out of the text and the items. No other line is parsed again, since
// parsing a full list takes longer than a tick.
static void remove_lines(Bans *bans, const Ban *ban) {
    char *const text = (char *)bans->text.data, *end = text;
    const char *unread = text;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < bans->count; i++) {
        Ban item = bans->items[i];
        if (ban_equal(&item, ban)) {
            const size_t size = (size_t)(text + item.line_offset - unread);
            end = (char *)memmove(end, unread, size) + size;
            unread += size;
            text_take_line(&unread, (char[1]){0}, 1);
        } else {
            item.line_offset -= (uint32_t)(unread - end);
            bans->items[kept_count++] = item;
        }
    }
    memmove(end, unread, strlen(unread) + 1);
    bans->text.size -= (size_t)(unread - end);
    bans->count = kept_count;
}

static void append_line(Bans *bans, const Ban *ban) {
    bans->text.data =
        memory_resize(bans->text.data, bans->text.size + sizeof HEADER + LINE_SIZE, 1);
    char *const text = (char *)bans->text.data, *end = text + bans->text.size;
    if (end == text) end = stpcpy(end, HEADER);
    if (end[-1] != '\n') *end++ = '\n';
    append_item(&bans->items, &bans->count, *ban, (uint32_t)(end - text));
    end +=
        snprintf(end, LINE_SIZE, "%s%s%s\n", ban_text(ban).text, *ban->note ? " " : "", ban->note);
    bans->text.size = (size_t)(end - text);
}

static bool edit(Bans *bans, const Ban *ban, bool wanted, Error *error) {
    if ((bans->damaged || file_has_changed(bans)) && !read_file(bans, error)) return false;
    if (bans_have(bans, ban))
        remove_lines(bans, ban);
    else if (!wanted)
        return FAIL(error, "%s is not banned", ban_text(ban).text);
    if (wanted && bans->count == BANS_MAX) return FAIL(error, "the limit is %d bans", BANS_MAX);
    if (wanted) append_line(bans, ban);
    const Bytes text = bans->text;
    if (bans->file.text[0] != '\0' &&
        !file_write(bans->file.text, text.data, text.size, WRITE_DURABLE, error))
        return FAIL(error, "it holds for now, but was not stored: %s", error->text);
    bans->seen = file_version(bans->file.text);
    return true;
}

// Another server may be changing the same file.
static bool edit_under_lock(Bans *bans, const Ban *ban, bool wanted, Error *error) {
    const int lock = file_lock_for_edit(bans->file.text);
    const bool edited = edit(bans, ban, wanted, error);
    file_unlock(lock);
    return edited;
}

bool bans_add(Bans *bans, const Ban *ban, Error *error) {
    return edit_under_lock(bans, ban, true, error);
}

bool bans_remove(Bans *bans, const Ban *ban, Error *error) {
    return edit_under_lock(bans, ban, false, error);
}
