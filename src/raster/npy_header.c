/* The header of .npy: a magic string, a version, a length, and that much Python:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (9298, 16, 16), }
 */
#include "raster/array.h"

enum {
    VERSION_AT = 6,
    LENGTH_AT = 8,
    MAX_HEADER = 1 << 16,
    DECIMAL = 10,
};

static const char *const damaged = "its header is damaged";

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\n");
}

/* Where the value of a key starts, or NULL. */
static const char *find_value(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found)
        return NULL;
    found += strlen(key);
    if (*found != '\'' && *found != '"')
        return NULL;
    found = skip_spaces(found + 1);
    return *found == ':' ? skip_spaces(found + 1) : NULL;
}

static const char *parse_type(const char *text, FmArray *array)
{
    static const char letters[] = "uifbU"; /* in the order of FmNumberKind */
    static const char *const foreign = "it holds neither integers nor floats of up to 64 bits";
    const char quote = *text++;
    if (quote != '\'' && quote != '"')
        return foreign;
    array->big_endian = *text == '>';
    if (*text && strchr("<>|=", *text))
        text++;

    const char *letter = *text ? strchr(letters, *text) : NULL;
    if (!letter || !g_ascii_isdigit(text[1]))
        return foreign;
    array->kind = (FmNumberKind)(letter - letters);
    char *end;
    const uint64_t size = g_ascii_strtoull(text + 1, &end, DECIMAL);
    if (*end != quote || size == 0 || size > MAX_HEADER)
        return damaged;

    if (array->kind == FM_NUMBER_TEXT) {
        array->size = size * sizeof(gunichar);
        return NULL;
    }
    array->size = size;
    const size_t largest = array->kind == FM_NUMBER_BOOL ? 1 : sizeof(uint64_t);
    const size_t smallest = array->kind == FM_NUMBER_FLOAT ? 2 : 1;
    return size < smallest || size > largest || (size & (size - 1)) ? foreign : NULL;
}

static const char *parse_shape(const char *text, FmArray *array)
{
    if (*text != '(')
        return damaged;
    for (text = skip_spaces(text + 1); *text != ')';) {
        if (!g_ascii_isdigit(*text))
            return damaged;
        if (array->rank == FM_ARRAY_MAX_RANK)
            return "it has more than four dimensions";
        char *end;
        array->shape[array->rank++] = g_ascii_strtoull(text, &end, DECIMAL);
        text = skip_spaces(end + (*end == 'L')); /* as Python 2 wrote it */
        if (*text == ',')
            text = skip_spaces(text + 1);
        else if (*text != ')')
            return damaged;
    }
    return NULL;
}

const char *fm_npy_parse_header(const uint8_t *bytes, size_t size, FmArray *array)
{
    if (size < LENGTH_AT + sizeof(uint32_t))
        return "it is cut short";
    const uint8_t version = bytes[VERSION_AT];
    if (version < 1 || version > 3)
        return "its version of the .npy format is unknown";

    const size_t length_size = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    const size_t start = LENGTH_AT + length_size;
    uint32_t length = 0;
    memcpy(&length, bytes + LENGTH_AT, length_size);
    if (length > MAX_HEADER)
        return damaged;
    if (length > size - start)
        return "it is cut short";
    array->data = bytes + start + length;

    g_autofree char *header = g_strndup((const char *)bytes + start, length);
    const char *type = find_value(header, "descr"), *shape = find_value(header, "shape");
    const char *order = find_value(header, "fortran_order");
    if (!type || !shape || !order)
        return damaged;
    array->fortran_order = g_str_has_prefix(order, "True");
    if (!array->fortran_order && !g_str_has_prefix(order, "False"))
        return damaged;
    const char *fault = parse_type(type, array);
    return fault ? fault : parse_shape(shape, array);
}
