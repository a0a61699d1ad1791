/* Files that hold several rasters, seen as folders:
 *
 *     product.zip/bands/B02.jp2   a file in an archive
 *     stack.tif/2                 a page after the first
 *     cube.nc/red                 a variable
 *     cube.nc/0003@red            its third step in time
 */
#include "base/file.h"
#include "base/limits.h"
#include "base/sorted.h"
#include "modules/gdal/module_private.h"

#include <cpl_string.h>
#include <stdlib.h>

enum {
    DECIMAL = 10,
    TAR_NAME_SIZE = 100,
};

/* GDAL's name for the inside of an archive, followed by `rest`. */
static char *inside_archive(const char *archive, const char *rest)
{
    g_autofree char *local = fm_gdal_local_path(archive);
    return g_strdup_printf("/vsi%s/{%s}%s", fm_path_ends_in(archive, ".zip .npz") ? "zip" : "tar",
                           local, rest);
}

/* GDAL's name for a file on disk or in an archive. NULL for anything else in a file. */
static char *name_of_file(const char *path)
{
    const size_t length = fm_file_stat(path, &(struct stat){0});
    if (length == 0 || !path[length])
        return fm_gdal_local_path(path);
    g_autofree char *holder = g_strndup(path, length);
    g_autofree char *name =
        fm_path_ends_in(holder, FM_ARCHIVES) ? inside_archive(holder, path + length) : NULL;
    VSIStatBufL status;
    return name && VSIStatL(name, &status) == 0 ? g_steal_pointer(&name) : NULL;
}

static const char *subdataset(GDALDatasetH dataset, int number)
{
    g_autofree char *key = g_strdup_printf("SUBDATASET_%d_NAME", number);
    return CSLFetchNameValue((CSLConstList)GDALGetMetadata(dataset, "SUBDATASETS"), key);
}

/* What follows the file in a subdataset's name, as in NETCDF:"cube.nc":red; else its number. */
static char *member_name(GDALDatasetH dataset, int number)
{
    const char *file = GDALGetDescription(dataset),
               *rest = strstr(subdataset(dataset, number), file);
    rest = rest ? rest + strlen(file) : "";
    rest += strspn(rest, "\":/");
    return *rest ? g_strdelimit(g_strdup(rest), "\":/@", '_') : g_strdup_printf("%d", number);
}

char *fm_gdal_find_member(const char *path, int *step, GError **error)
{
    *step = 0;
    char *name = name_of_file(path);
    if (name)
        return name;
    g_autofree char *parent = g_path_get_dirname(path), *file = name_of_file(parent);
    const char *member = strrchr(path, '/') + 1, *at = strchr(member, '@');
    if (file && fm_path_ends_in(file, ".tif .tiff") && g_ascii_isdigit(*member))
        return g_strdup_printf("GTIFF_DIR:%s:%s", member, file); /* spares reading every page */
    if (at)
        *step = (int)MIN(g_ascii_strtoull(member, NULL, DECIMAL), INT_MAX);
    GDALDatasetH dataset = file ? fm_gdal_open_name(file, parent, GDAL_OF_RASTER, NULL) : NULL;
    for (int i = 1; dataset && !name && subdataset(dataset, i); i++) {
        g_autofree char *own = member_name(dataset, i);
        if (g_str_equal(own, at ? at + 1 : member))
            name = g_strdup(subdataset(dataset, i));
    }
    if (dataset)
        GDALClose(dataset);
    if (!name)
        fm_fail(error, FM_ERROR_INPUT, "%s: %s holds nothing of this name", path, parent);
    return name;
}

/* 1 unless the variable's bands are steps in time. */
static int count_steps(const char *name)
{
    GDALDatasetH variable = fm_gdal_open_name(name, name, GDAL_OF_RASTER, NULL);
    if (!variable)
        return 1;
    const char *axes = GDALGetMetadataItem(variable, "NETCDF_DIM_EXTRA", NULL);
    const int steps =
        axes && !strchr(axes, ',') && (strstr(axes, "time") || g_str_equal(axes, "{t}"))
            ? GDALGetRasterCount(variable)
            : 1;
    GDALClose(variable);
    return steps;
}

char **fm_gdal_list_subdatasets(GDALDatasetH dataset)
{
    if (!subdataset(dataset, 1))
        return NULL;
    g_autoptr(GStrvBuilder) members = g_strv_builder_new();
    const bool pages = GDALGetRasterCount(dataset) > 0;
    for (int i = 1 + pages; subdataset(dataset, i); i++) {
        g_autofree char *name = member_name(dataset, i);
        const int steps = pages ? 1 : count_steps(subdataset(dataset, i));
        for (int step = 1; step <= steps; step++) {
            g_autofree char *dated = g_strdup_printf("%04d@%s", step, name);
            g_strv_builder_add(members, steps > 1 ? dated : name);
        }
    }
    return g_strv_builder_end(members);
}

char **fm_gdal_list_archive(const char *path, GError **error)
{
    g_autofree char *name = inside_archive(path, "");
    char **entries = VSIReadDirRecursive(name);
    if (!entries) {
        fm_fail(error, FM_ERROR_INPUT, "%s: the archive is empty or damaged; download it again",
                path);
        return NULL;
    }
    qsort(entries, (size_t)CSLCount((CSLConstList)entries), sizeof *entries, fm_compare_strings);
    g_autoptr(GStrvBuilder) members = g_strv_builder_new();
    bool cut_short = false;
    for (char **entry = entries; *entry; entry++) {
        const size_t length = strlen(*entry);
        if (g_str_has_suffix(*entry, "/"))
            continue;
        g_strv_builder_add(members, *entry);
        /* GDAL does not read the long names of a tar in pax format. It takes off any "./". */
        cut_short |= g_str_has_prefix(name, "/vsitar") &&
                     (length == TAR_NAME_SIZE || length + 2 == TAR_NAME_SIZE) &&
                     !strchr(*entry + length - strlen(".json"), '.');
    }
    CSLDestroy(entries);
    if (cut_short) {
        fm_fail(error, FM_ERROR_INPUT,
                "%s: its names are too long to be read in place; unpack it with `tar -xf`", path);
        return NULL;
    }
    return g_strv_builder_end(members);
}

GBytes *fm_gdal_read_member(const char *path, GError **error)
{
    g_autofree char *name = name_of_file(path);
    GByte *data = NULL;
    vsi_l_offset size = 0;
    CPLErrorReset();
    if (name && VSIIngestFile(NULL, name, &data, &size, (GIntBig)FM_MAX_UNPACKED_GIB << 30))
        return g_bytes_new_with_free_func(data, size, VSIFree, data);
    fm_gdal_set_error(error, path, "it cannot be unpacked");
    return NULL;
}
