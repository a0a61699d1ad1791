#include "session/item_claims.h"

#include "store/event.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Well clear of SQLite's own locks, which lie at 1 GiB. */
#define FIRST_BYTE ((off_t)1 << 40)

static struct flock range(short type, off_t first, off_t end)
{
    return (struct flock){
        .l_type = type, .l_whence = SEEK_SET, .l_start = FIRST_BYTE + first, .l_len = end - first};
}

bool fm_claims_open(FmClaims *claims, const char *path, GError **error)
{
    *claims = (FmClaims){open(path, O_RDWR | O_CLOEXEC)};
    return claims->file >= 0 || fm_fail_errno(error, path);
}

void fm_claims_close(FmClaims *claims)
{
    if (claims->file >= 0)
        close(claims->file);
    claims->file = -1;
}

bool fm_claims_add(const FmClaims *claims, uint32_t item)
{
    struct flock lock = range(F_WRLCK, item, (off_t)item + 1);
    return claims->file < 0 || item == FM_NO_ITEM || fcntl(claims->file, F_OFD_SETLK, &lock) == 0 ||
           (errno != EAGAIN && errno != EACCES);
}

bool fm_claims_take(const FmClaims *claims, uint32_t item)
{
    if (!fm_claims_add(claims, item))
        return false;
    struct flock rest[] = {range(F_UNLCK, -1, item), range(F_UNLCK, (off_t)item + 1, FIRST_BYTE)};
    for (size_t i = 0; i < G_N_ELEMENTS(rest) && claims->file >= 0; i++)
        fcntl(claims->file, F_OFD_SETLK, &rest[i]);
    return true;
}

/* The kernel names one lock in a range, and any one: look again on both sides of it. */
static void find_locks(int file, off_t first, off_t end, GArray *items)
{
    struct flock lock = range(F_WRLCK, first, end);
    if (first >= end || fcntl(file, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
        return;
    const off_t from = MAX(lock.l_start - FIRST_BYTE, first);
    const off_t to = lock.l_len ? MIN(lock.l_start + lock.l_len - FIRST_BYTE, end) : end;
    find_locks(file, first, from, items);
    for (uint32_t item = (uint32_t)from; item < to; item++)
        g_array_append_val(items, item);
    find_locks(file, to, end, items);
}

GArray *fm_claims_of_others(const FmClaims *claims, size_t item_count)
{
    GArray *items = g_array_new(false, false, sizeof(uint32_t));
    if (claims->file >= 0)
        find_locks(claims->file, 0, (off_t)item_count, items);
    return items;
}
