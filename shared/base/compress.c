#include "shared/base/compress.h"

#include <assert.h>
#include <zstd.h>

Bytes compress_bytes(const uint8_t *data, size_t size, CompressEffort effort) {
    Bytes out = bytes_alloc(ZSTD_compressBound(size));
    out.size = ZSTD_compress(out.data, out.size, data, size, (int)effort);
    assert(!ZSTD_isError(out.size));
    out.data = memory_resize(out.data, out.size, 1);
    return out;
}

bool decompress_bytes(const uint8_t *data, size_t size, size_t size_max, Bytes *out, Error *error) {
    const unsigned long long claimed = ZSTD_getFrameContentSize(data, size);
    if (claimed == ZSTD_CONTENTSIZE_ERROR || claimed == ZSTD_CONTENTSIZE_UNKNOWN)
        return FAIL(error, "it is not zstd data of a known size");
    if (claimed > size_max)
        return FAIL(error, "it unpacks to %llu bytes, and the limit is %zu", claimed, size_max);
    *out = bytes_alloc((size_t)claimed);
    const size_t result = ZSTD_decompress(out->data, out->size, data, size);
    if (!ZSTD_isError(result)) return true;
    bytes_free(out);
    return FAIL(error, "it does not unpack: %s", ZSTD_getErrorName(result));
}
