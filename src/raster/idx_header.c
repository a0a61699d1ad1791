/* The header of IDX: two zeros, a type, the rank, and each dimension in 32 bits, big-endian. */
#include "raster/array.h"

static const struct {
    uint8_t code;
    FmNumberKind kind;
    size_t size;
} types[] = {
    {0x08, FM_NUMBER_UNSIGNED, 1}, {0x09, FM_NUMBER_SIGNED, 1}, {0x0b, FM_NUMBER_SIGNED, 2},
    {0x0c, FM_NUMBER_SIGNED, 4},   {0x0d, FM_NUMBER_FLOAT, 4},  {0x0e, FM_NUMBER_FLOAT, 8},
};

const char *fm_idx_parse_header(const uint8_t *bytes, size_t size, FmArray *array)
{
    const size_t word = sizeof(uint32_t);
    if (size < word || bytes[0] != 0 || bytes[1] != 0)
        return "it is neither a .npy nor an IDX file";

    size_t type = 0;
    while (type < G_N_ELEMENTS(types) && types[type].code != bytes[2])
        type++;
    if (type == G_N_ELEMENTS(types))
        return "it is neither a .npy nor an IDX file";
    array->kind = types[type].kind;
    array->size = types[type].size;
    array->big_endian = true;

    array->rank = bytes[3];
    if (array->rank > FM_ARRAY_MAX_RANK)
        return "it has more than four dimensions";
    if (size < word * (1 + array->rank))
        return "it is cut short";
    for (size_t axis = 0; axis < array->rank; axis++) {
        uint32_t length;
        memcpy(&length, bytes + word * (1 + axis), word);
        array->shape[axis] = GUINT32_FROM_BE(length);
    }
    array->data = bytes + word * (1 + array->rank);
    return NULL;
}
