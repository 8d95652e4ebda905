#include "output/export/protobuf.h"

enum wire_type { VARINT = 0, SIZED = 2 };

void jfrf_proto_varint(struct jfrf_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        jfrf_put_char(out, (char)(value | 0x80));
    jfrf_put_char(out, (char)value);
}

static size_t varint_size(uint64_t value)
{
    size_t size = 1;
    while (value >>= 7)
        size++;
    return size;
}

static uint64_t tag(unsigned field, enum wire_type type)
{
    return (uint64_t)field << 3 | type;
}

void jfrf_proto_number(struct jfrf_buffer *out, unsigned field, uint64_t value)
{
    if (value) {
        jfrf_proto_varint(out, tag(field, VARINT));
        jfrf_proto_varint(out, value);
    }
}

void jfrf_proto_bytes(struct jfrf_buffer *out, unsigned field, struct jfrf_bytes bytes)
{
    jfrf_proto_varint(out, tag(field, SIZED));
    jfrf_proto_varint(out, bytes.size);
    jfrf_put(out, bytes.bytes, bytes.size);
}

void jfrf_proto_numbers(struct jfrf_buffer *out, unsigned field, const uint64_t *values,
                        size_t count)
{
    size_t size = 0;
    for (unsigned i = 0; i < count; i++)
        size += values[i] ? varint_size(tag(i + 1, VARINT)) + varint_size(values[i]) : 0;
    jfrf_proto_varint(out, tag(field, SIZED));
    jfrf_proto_varint(out, size);
    for (unsigned i = 0; i < count; i++)
        jfrf_proto_number(out, i + 1, values[i]);
}
