/* What a row of a table labels. */
#include "base/text.h"
#include "import/readers.h"
#include "pool/item_geometry.h"

#include <math.h>

double fm_parse_real(const char *cell)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE], *end;
    g_strlcpy(number, cell, sizeof number);
    const double value = g_ascii_strtod(g_strchomp(g_strdelimit(number, ",", '.')), &end);
    return end > number && !*end && isfinite(value) ? value : NAN;
}

/* The numbers in a cell and the next. False unless both have one. */
static bool read_pair(const FmEntry *entry, FmCell first, FmPoint *pair)
{
    *pair = (FmPoint){fm_parse_real(entry->cells[first]), fm_parse_real(entry->cells[first + 1])};
    return !isnan(pair->x) && !isnan(pair->y);
}

static const char *name_in(const FmEntry *entry)
{
    return entry->cells[*entry->cells[FM_CELL_ITEM] ? FM_CELL_ITEM : FM_CELL_NAME];
}

static bool read_id(const FmEntry *entry, uint64_t *id)
{
    const char *cell = entry->cells[FM_CELL_ID];
    g_autofree char *digits = *cell ? fm_text_clean_name(cell, "id", NULL) : NULL;
    return digits && fm_parse_whole_number(digits, id);
}

bool fm_row_source_find(const FmRowCollector *collector, const FmEntry *entry, size_t *source,
                        GError **error)
{
    *source = 0;
    const char *name = name_in(entry);
    const bool names_file = *entry->cells[FM_CELL_ITEM] || fm_cell_names_image(name);
    if (fm_pool_source_count(collector->pool) == 1 && !names_file)
        return true;
    return *name ? fm_item_names_find_source(collector->names, name, source, error)
                 : fm_fail(error, FM_ERROR_INPUT,
                           "its place is in pixels, but of which image? Add a column headed image");
}

FmSceneName fm_row_scene_name(const FmRowCollector *collector, const FmEntry *entry)
{
    const char *name = name_in(entry);
    const bool is_scene =
        !*entry->cells[FM_CELL_ITEM] && g_str_equal(collector->columns.name[FM_CELL_NAME], "scene");
    size_t source;
    /* Under another heading, the site "7" is not the file 7.tif, and a photograph is no scene. */
    const bool is_ours = *name && (is_scene || fm_cell_names_image(name)) &&
                         fm_item_names_find_source(collector->names, name, &source, NULL);
    return (FmSceneName){is_ours || (is_scene && *name) ? name : NULL,
                         is_ours ? source : FM_NO_SCENE};
}

static void set_box(FmRowPlace *place, FmPoint at, FmPoint size)
{
    for (size_t i = 0; i <= FM_CORNERS; i++)
        place->points[i] =
            (FmPoint){at.x + size.x * (i == 1 || i == 2), at.y + size.y * (i == 2 || i == 3)};
    place->path.count = FM_CORNERS + 1;
}

/* An export's row for "scene#x,y", whose box shows that it is no item here. A row lacks the outline
 * of a region, so a square of half its area stands for that, around the pixel that names it. */
static bool find_other_cut(const FmRowCollector *collector, const FmEntry *entry, FmRowPlace *place)
{
    const char *name = entry->cells[FM_CELL_ITEM], *mark = strrchr(name, '#');
    const char *comma = mark ? strchr(mark, ',') : NULL;
    FmPoint at, size;
    if (!comma || !read_pair(entry, FM_CELL_X, &at) || !read_pair(entry, FM_CELL_WIDTH, &size))
        return false;
    const FmRect box =
        place->item == FM_NO_ITEM ? (FmRect){0} : fm_pool_item_box(collector->pool, place->item);
    if (box.x == at.x && box.y == at.y && box.width == size.x && box.height == size.y)
        return false;
    g_autofree char *file = g_strndup(name, (size_t)(mark - name));
    if (!fm_item_names_find_source(collector->names, file, &place->scene.source, NULL))
        return false;
    place->scene.path = g_string_chunk_insert_const(collector->labels->text, file);
    const FmPoint named = {g_ascii_strtod(mark + 1, NULL), g_ascii_strtod(comma + 1, NULL)};
    const double pixels = fm_parse_real(entry->cells[FM_CELL_PIXELS]);
    place->support = pixels > 0 ? (uint32_t)MIN(pixels, INT32_MAX) : 0;
    if (pixels > 0 || named.x != at.x || named.y != at.y) {
        size.x = size.y = sqrt(place->support / 2.0);
        at = (FmPoint){named.x + (1 - size.x) / 2, named.y + (1 - size.y) / 2};
    }
    set_box(place, at, size);
    place->item = FM_NO_ITEM;
    return place->is_other_cut = true;
}

static bool is_inside(const FmSource *scene, FmPoint pixel)
{
    return pixel.x >= 0 && pixel.x < scene->width && pixel.y >= 0 && pixel.y < scene->height;
}

/* A pixel or a box in a scene. Small coordinates on the map, such as degrees, are not pixels. */
static bool find_pixels(const FmSource *scene, const FmEntry *entry, FmRowPlace *place)
{
    FmPoint at, size;
    if (!read_pair(entry, FM_CELL_COLUMN, &at) &&
        (!read_pair(entry, FM_CELL_X, &at) ||
         (scene->geo && is_inside(scene, fm_geo_to_pixels(scene->geo, at)))))
        return false;
    place->points[0] = at;
    if (read_pair(entry, FM_CELL_WIDTH, &size) && is_inside(scene, at) &&
        (size.x < scene->width || size.y < scene->height)) /* else it is the image's size */
        set_box(place, at, size);
    return is_inside(scene, at);
}

/* A row with the name of an item, or of a scene and a place in it. */
static bool find_named(const FmRowCollector *collector, const FmEntry *entry, FmRowPlace *place,
                       GError **error)
{
    const char *name = name_in(entry);
    /* Beside another heading for the file, an id is another tool's, or may be. */
    const bool has_our_id = g_str_equal(collector->columns.name[FM_CELL_ITEM], "item");
    const bool has_id = g_str_equal(collector->columns.name[FM_CELL_CLASS], "class") &&
                        read_id(entry, &place->id) && place->id < fm_pool_size(collector->pool);
    const uint32_t numbered = has_id ? (uint32_t)place->id : FM_NO_ITEM;

    if (!strchr(name, '#') && !*entry->cells[FM_CELL_ORIGIN] &&
        fm_headings_have_coordinates(&collector->columns) &&
        fm_item_names_find_source(collector->names, name, &place->scene.source, NULL) &&
        find_pixels(fm_pool_source(collector->pool, place->scene.source), entry, place))
        return true;
    g_autoptr(GError) cause = NULL;
    if (!fm_item_names_find(collector->names, name, has_our_id ? numbered : FM_NO_ITEM,
                            &place->item, &cause))
        place->item = FM_NO_ITEM;
    if (find_other_cut(collector, entry, place))
        return true;
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return !has_our_id || !has_id || numbered == place->item || *entry->cells[FM_CELL_WIDTH] ||
           fm_fail(error, FM_ERROR_INPUT,
                   "'%.300s' has the id %u here, not %u; if the file is from another session, add "
                   "--item-field item",
                   name, place->item, numbered);
}

/* Whether the row's id is that of the item at its x and y, as in an export. */
static bool has_place_of_id(const FmPool *pool, const FmEntry *entry, FmRowPlace *place)
{
    FmPoint at;
    if (!read_id(entry, &place->id) || place->id >= fm_pool_size(pool) ||
        !read_pair(entry, FM_CELL_X, &at))
        return false;
    const FmRect box = fm_pool_item_box(pool, place->id);
    const FmPoint middle = fm_rect_centre(fm_pool_item_pixel(pool, place->id));
    const FmGeo *geo = fm_geo_of_item(pool, place->id);
    const FmPoint on_map = geo ? fm_geo_to_pixels(geo, at) : (FmPoint){NAN, NAN};
    return (at.x == box.x && at.y == box.y) || hypot(on_map.x - middle.x, on_map.y - middle.y) < 1;
}

/* Whether two cells could be coordinates, in degrees or metres, under unknown headings. */
static bool has_measurements(const FmEntry *entry)
{
    size_t found = 0;
    for (size_t i = 0; entry->count > 3 && i < entry->count; i++) {
        const double value = fabs(fm_parse_real(entry->all[i]));
        found += entry->all[i] != entry->cells[FM_CELL_ID] && value > 1 &&
                 (value != floor(value) || value > 1e4);
    }
    return found > 1;
}

bool fm_row_place_find(const FmRowCollector *collector, const FmEntry *entry, FmRowPlace *place,
                       GError **error)
{
    *place = (FmRowPlace){FM_NO_ITEM, .path = {.points = place->points, .count = 1},
                          .support = UINT32_MAX};
    g_autoptr(GError) unnamed = NULL;
    const bool on_map = fm_pool_source(collector->pool, 0)->geo != NULL;
    FmPoint *point = place->points;
    /* Beside a place on the map, the site "7" is not the file 7.tif. */
    const bool names_site = on_map && !*entry->cells[FM_CELL_ITEM] &&
                            !fm_cell_names_image(name_in(entry)) &&
                            (read_pair(entry, FM_CELL_LONGITUDE, point) ||
                             (read_pair(entry, FM_CELL_X, point) &&
                              g_str_equal(collector->columns.name[FM_CELL_NAME], "name")));
    if (*name_in(entry) && !names_site && find_named(collector, entry, place, &unnamed)) {
        place->is_named = !*entry->cells[FM_CELL_ITEM];
        return true;
    }
    if (!unnamed && has_place_of_id(collector->pool, entry, place)) {
        place->item = (uint32_t)place->id;
        return true;
    }
    const bool names_item = strchr(entry->cells[FM_CELL_ITEM], '#') != NULL;
    if (!names_item && (on_map || !unnamed) && read_pair(entry, FM_CELL_LONGITUDE, point)) {
        place->path.crs = fm_wgs84;
        place->scene = fm_row_scene_name(collector, entry);
        return true;
    }
    /* Beside a place on the map, a row and a column may be a plot's, or another raster's. */
    const bool in_pixels =
        !(on_map && read_pair(entry, FM_CELL_X, point)) && read_pair(entry, FM_CELL_COLUMN, point);
    if (!names_item && (in_pixels || read_pair(entry, FM_CELL_X, point))) {
        place->path.crs = on_map && !in_pixels ? "" : NULL;
        place->scene = fm_row_scene_name(collector, entry);
        return place->path.crs || fm_row_source_find(collector, entry, &place->scene.source, error);
    }

    if (!names_item && fm_headings_have_coordinates(&collector->columns) &&
        !read_pair(entry, FM_CELL_LONGITUDE, point))
        return fm_fail(error, FM_ERROR_INPUT, "its coordinates are not two decimal numbers");
    const char *id = entry->cells[FM_CELL_ID];
    if (unnamed && (*entry->cells[FM_CELL_ITEM] || !*id || fm_cell_names_image(name_in(entry)))) {
        g_propagate_error(error, g_steal_pointer(&unnamed));
        return false;
    }
    if (!*id)
        return fm_fail(error, FM_ERROR_INPUT, "there is a class but no id, item or place; add one");
    place->is_bare_id = read_id(entry, &place->id);
    if (place->is_bare_id && fm_pool_source(collector->pool, 0)->patch &&
        !fm_headings_claim_ids(&collector->columns) && has_measurements(entry))
        return fm_fail(error, FM_ERROR_INPUT,
                       "its id may be a site's; head its coordinates lon and lat, or x and y, or "
                       "else head the ids fieldmark_id if they are this session's");
    return place->is_bare_id ||
           fm_item_names_find(collector->names, id, FM_NO_ITEM, &place->item, NULL) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "the id '%.40s' is neither a whole number from 0 nor the name of one file", id);
}
