#include "client/system/hosted_port.h"

#include "shared/system/udp.h"

enum { PORTS_TRIED = 16 };

uint16_t hosted_port_choose(Ip ip, uint16_t wanted) {
    if (wanted == 0) return 0;
    uint16_t first_free = 0;
    for (int32_t number = wanted; number < wanted + PORTS_TRIED && number <= UINT16_MAX; number++) {
        const uint16_t port = (uint16_t)number;
        const bool marked = file_exists(hosted_port_marker(ip, port).text);
        if ((!marked && first_free != 0) || !udp_port_is_free(ip, port)) continue;
        if (marked) return port;
        first_free = port;
    }
    return first_free;
}

Path hosted_port_marker(Ip ip, uint16_t port) {
    const Path folder = path_of_user_folder(FOLDER_STATE);
    if (port == 0 || folder.text[0] == '\0') return (Path){0};
    return path_format("%s/hosting/%s:%u", folder.text, ip_text(ip_is_any(ip) ? IPV4_ANY : ip).text,
                       port);
}
