// The list of bans, in a text file that a host may edit and several servers may share.
#pragma once

#include "protocol/identity.h"
#include "protocol/transport.h"
#include "shared/log/log.h"
#include "shared/settings/settings.h"

enum { BANS_MAX = 50000 };

typedef enum { BAN_KEY, BAN_ADDRESSES } BanKind;

typedef struct {
    BanKind kind;
    PublicKey key;
    Ip prefix;
    uint8_t prefix_bits;  // Out of 128, also for IPv4.
    char note[NAME_SIZE]; // The player's name, or whatever the host wrote.
    uint32_t line_offset; // Where its line begins in Bans.text, if it is one of Bans.items.
} Ban;

// A key, an address, or a range written ADDRESS/BITS. An IPv6 address alone means its /64.
bool ban_parse(const char *text, Ban *ban, Error *error);
KeyText ban_text(const Ban *ban);
bool ban_covers(const Ban *ban, const PublicKey *identity, Address address);

typedef struct {
    Path file; // Empty if bans last for this run only.
    const Log *log;
    FileVersion seen; // The file, when it was last read.
    bool damaged;     // The last read of the file failed.
    Bytes text;       // Kept as it was written, so that a change leaves the host's comments alone.
    uint32_t count;
    Ban *items;
} Bans;

// `folder` may be NULL. A damaged file is refused, and left as it is.
bool bans_open(Bans *bans, const char *folder, const Log *log, Error *error);
void bans_close(Bans *bans);
void bans_refresh(Bans *bans); // Rereads a changed file. If it is damaged, the old list holds.

bool bans_keep_out(const Bans *bans, const PublicKey *identity, Address address);
bool bans_have(const Bans *bans, const Ban *ban); // Whether exactly that ban is listed.
// A change that cannot be written still applies in memory, and is stored with the next change.
bool bans_add(Bans *bans, const Ban *ban, Error *error);
bool bans_remove(Bans *bans, const Ban *ban, Error *error);
