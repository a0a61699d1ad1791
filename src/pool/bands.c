/* Which of a source's bands are its colours, and which are shown. */
#include "pool/bands.h"

#include "base/limits.h"
#include "base/text.h"
#include "pool/scan/band_name.h"

enum {
    DECIMAL = 10
};

static bool parse_position(const char *word, size_t bands, uint32_t *band)
{
    guint64 position;
    if (!g_ascii_string_to_unsigned(word, DECIMAL, 1, bands, &position, NULL))
        return false;
    *band = (uint32_t)position - 1;
    return true;
}

/* One word stands for all three colours. NULL unless there are one or three. */
static char **split_shown(const char *shown)
{
    g_auto(GStrv) words = g_strsplit(shown, ",", -1);
    const size_t count = g_strv_length(words);
    if (count != 1 && count != FM_COLOURS)
        return NULL;
    char **three = g_new0(char *, FM_COLOURS + 1);
    for (size_t i = 0; i < FM_COLOURS; i++)
        three[i] = g_strstrip(g_strdup(words[i % count]));
    return three;
}

bool fm_bands_check(const char *shown, GError **error)
{
    if (!shown)
        return true;
    g_auto(GStrv) words = split_shown(shown);
    bool sound = words != NULL;
    for (size_t i = 0; sound && i < FM_COLOURS; i++)
        sound = parse_position(words[i], FM_MAX_BANDS, &(uint32_t){0}) ||
                fm_band_name_find(words[i], &(FmBandName){0});
    return sound || fm_fail(error, FM_ERROR_USAGE,
                            "--bands takes one band or three, counted from 1, such as 4,3,2; not "
                            "`%s`",
                            shown);
}

static FmBandName name_of_band(const FmSource *source, size_t band)
{
    FmBandName name = {0};
    fm_band_name_find(source->files[band].path, &name);
    return name;
}

/* Finds three bands by the names of their files, where "4" means "B4". All or nothing. */
static bool find_by_name(const FmSource *source, const FmReadSettings *settings,
                         const char *const *words, uint32_t *bands)
{
    uint32_t found[FM_COLOURS];
    if (!words || settings->band_files == 1)
        return false;
    for (size_t i = 0; i < FM_COLOURS; i++) {
        g_autofree char *word = g_strconcat(g_ascii_isdigit(*words[i]) ? "B" : "", words[i], NULL);
        FmBandName wanted;
        if (!fm_band_name_find(word, &wanted))
            return false;
        for (found[i] = 0; name_of_band(source, found[i]).order != wanted.order;)
            if (++found[i] == settings->band_files)
                return false;
    }
    memcpy(bands, found, sizeof found);
    return true;
}

static bool find_true_colours(const FmSource *source, const FmReadSettings *settings,
                              uint32_t *bands)
{
    return settings->band_files > 1 &&
           find_by_name(source, settings, fm_band_name_colours(source->files[0].path), bands);
}

bool fm_bands_choose(const FmSource *source, const FmRaster *raster, const char *shown,
                     const char *path, FmReadSettings *settings, GError **error)
{
    for (uint32_t i = 0; i < FM_COLOURS; i++)
        settings->colours[i] = raster->has_colours          ? raster->colours[i]
                               : source->bands < FM_COLOURS ? 0
                                                            : i;
    find_true_colours(source, settings, settings->colours);
    memcpy(settings->shown, settings->colours, sizeof settings->shown);
    if (!shown)
        return true;

    g_auto(GStrv) words = split_shown(shown);
    if (find_by_name(source, settings, (const char *const *)words, settings->shown))
        return true;
    /* A grey image may lie among colour ones, and is the same in every colour. */
    const size_t bands = source->bands == 1 ? FM_COLOURS : source->bands;
    for (size_t i = 0; i < FM_COLOURS; i++) {
        if (!parse_position(words[i], bands, &settings->shown[i]))
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s: it has %u band%s, and no band %s; change --bands", path,
                           source->bands, fm_text_plural(source->bands), words[i]);
        settings->shown[i] = MIN(settings->shown[i], source->bands - 1);
    }
    return true;
}

char *fm_bands_describe(const FmSource *source, const FmReadSettings *settings)
{
    const char *path = source->files[0].path;
    const FmBandName first = name_of_band(source, 0);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.*s*%s: one scene of %u bands (", (int)first.start, path,
                    path + first.end, source->bands);
    for (size_t band = 0; band < settings->band_files; band++)
        g_string_append_printf(text, "%s%s", band ? " " : "", name_of_band(source, band).label);
    g_string_append_printf(text, "), %u x %u pixels, shown as", source->width, source->height);
    for (size_t i = 0; i < FM_COLOURS; i++)
        g_string_append_printf(text, " %s", name_of_band(source, settings->shown[i]).label);

    uint32_t colours[FM_COLOURS];
    if (find_true_colours(source, settings, colours) &&
        memcmp(colours, settings->shown, sizeof colours) == 0)
        g_string_append(text, " (true colour)");
    return g_string_free(text, false);
}
