#include "server/web/access.h"

#include <strings.h>

#include "shared/base/text.h"
#include "shared/system/files.h"
#include "shared/system/lan.h"

bool web_access_is_proxy(const WebAccess *access, Ip ip) {
    Path list = path_format("%s", access->proxies);
    Ip proxy;
    for (char *rest = list.text, *item; (item = text_next_item(&rest));)
        if (ip_parse(item, &proxy) && ip_equal(proxy, ip)) return true;
    return false;
}

// Any site can point a name of its own at this server (DNS rebinding), and its pages then have the
// same origin as ours. So only addresses, and names that are known to be ours, are served.
static bool is_our_host(const WebAccess *access, const char *host) {
    const size_t length = host[0] == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    const Path name = path_format("%.*s", (int)length, host);
    if (ip_parse(name.text, &(Ip){0})) return true;
    const AddressText own = machine_name();
    Path list = path_format("localhost,%s,%s.local,%s", own.text, own.text, access->names);
    for (char *rest = list.text, *item; (item = text_next_item(&rest));)
        if (strcasecmp(item, name.text) == 0) return true;
    return false;
}

// A browser sends Origin with every WebSocket request, and no page can change it.
static bool is_same_origin(const WebHeaders *headers) {
    const char *host = strstr(headers->origin, "://");
    return headers->origin[0] == '\0' || (host && strcasecmp(host + 3, headers->host) == 0);
}

static bool find_caller(const WebAccess *access, const char *forwarded_for, Address *caller,
                        Error *error) {
    // Loopback is exempt from limits, so an unlisted proxy there would exempt all of its callers.
    if (!web_access_is_proxy(access, caller->ip))
        return *forwarded_for == '\0' || !address_is_loopback(*caller) ||
               FAIL(error, "this proxy is not in server.web_proxies");
    // The proxy adds the last entry. Any before it came from its caller, who may have made them up.
    const char *comma = strrchr(forwarded_for, ',');
    Path last = path_format("%s", comma ? comma + 1 : forwarded_for);
    *caller = (Address){0};
    return ip_parse(text_trim(last.text), &caller->ip) ||
           FAIL(error, "a proxy in server.web_proxies must put its caller in X-Forwarded-For");
}

bool web_access_check(const WebAccess *access, const WebHeaders *headers, Address *caller,
                      Error *error) {
    if (!is_our_host(access, headers->host))
        return FAIL(error, "this name is not in server.web_names: use the server's IP address");
    if (!is_same_origin(headers)) return FAIL(error, "the request comes from another site's page");
    return find_caller(access, headers->forwarded_for, caller, error);
}
