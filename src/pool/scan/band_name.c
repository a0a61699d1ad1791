#include "pool/scan/band_name.h"

enum {
    DECIMAL = 10,
    MAX_DIGITS = 3,
    FIRST_WORD_ORDER = 10000,
};

static const char *const words[] = {
    "coastal", "blue",  "green", "red",  "rededge", "rededge1", "rededge2", "rededge3",
    "nir",     "nir08", "nir09", "swir", "swir1",   "swir16",   "swir2",    "swir22",
};

/* Patterns are tried in order on the whole path. */
static const struct {
    const char *pattern;
    const char *colours[FM_COLOURS];
} sensors[] = {
    {"(^|[/_])L[COT]0?[89][0-9_][^/]*$", {"B4", "B3", "B2"}},  /* Landsat 8 and 9 */
    {"(^|[/_])L[TE]?0?[457][0-9_][^/]*$", {"B3", "B2", "B1"}}, /* Landsat 4, 5 and 7 */
    {"(^|[/_.])(S2[A-D]?[_.]|T[0-9]{2}[A-Z]{3}[_.]|HLS\\.|sentinel)|B0[234][^/]*$",
     {"B4", "B3", "B2"}}, /* Sentinel-2, and its harmonised product with Landsat */
};

/* Reads B4, b04, B8A or band4 from a word in lower case. */
static bool parse_number(const char *word, FmBandName *name)
{
    if (*word != 'b')
        return false;
    const char *digits = word + (g_str_has_prefix(word, "band") ? strlen("band") : 1);
    const size_t count = strspn(digits, "0123456789");
    const bool narrow = strcmp(digits + count, "a") == 0;
    if (count == 0 || count > MAX_DIGITS || (digits[count] && !narrow))
        return false;
    const unsigned number = (unsigned)g_ascii_strtoull(digits, NULL, DECIMAL);
    name->order = 2 * number + narrow;
    g_snprintf(name->label, sizeof name->label, "B%u%s", number, narrow ? "A" : "");
    return true;
}

static bool parse_word(const char *start, size_t length, FmBandName *name)
{
    g_autofree char *word = g_ascii_strdown(start, (gssize)length);
    for (unsigned i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcmp(word, words[i]) == 0) {
            name->order = FIRST_WORD_ORDER + i;
            g_strlcpy(name->label, word, sizeof name->label);
            return true;
        }
    return parse_number(word, name);
}

/* The length of what belongs to the band after its word: "_20m", or Landsat 7's "_VCID_1". */
static size_t suffix_length(const char *text, FmBandName *name)
{
    if (g_str_has_prefix(text, "_VCID_") && g_ascii_isdigit(text[strlen("_VCID_")])) {
        name->order += text[strlen("_VCID_")] != '1';
        return strlen("_VCID_1");
    }
    const size_t digits = *text == '_' ? strspn(text + 1, "0123456789") : 0;
    return digits && text[digits + 1] == 'm' ? digits + 2 : 0;
}

bool fm_band_name_find(const char *path, FmBandName *name)
{
    const char *slash = strrchr(path, '/'), *first = slash ? slash + 1 : path;
    for (const char *end = first + strlen(first); end > first; end--) {
        const char *start = end;
        while (start > first && g_ascii_isalnum(start[-1]))
            start--;
        if (start < end && parse_word(start, (size_t)(end - start), name)) {
            name->start = (size_t)(start - path);
            name->end = (size_t)(end - path) + suffix_length(end, name);
            return true;
        }
        if (start == first)
            break;
        end = start;
    }
    return false;
}

char *fm_band_name_product(const char *path)
{
    static const char pattern[] = "^(L[COTEM][0-9]{14}[A-Z]{3}[0-9]{2}"           /* a scene id */
                                  "|L[COTEM]0[0-9]_[A-Z0-9]{4}_[0-9]{6}_[0-9]{8}" /* a product id */
                                  "|T[0-9]{2}[A-Z]{3}_[0-9]{8}T[0-9]{6})";        /* a granule */
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, name, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

const char *const *fm_band_name_colours(const char *path)
{
    static const char *const by_word[FM_COLOURS] = {"red", "green", "blue"};
    FmBandName name;
    if (fm_band_name_find(path, &name) && name.order >= FIRST_WORD_ORDER)
        return by_word;
    for (size_t i = 0; i < G_N_ELEMENTS(sensors); i++)
        if (g_regex_match_simple(sensors[i].pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return sensors[i].colours;
    return NULL;
}
