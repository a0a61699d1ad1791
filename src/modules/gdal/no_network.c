/* No input may open a network connection, though a VRT can name a URL, an XML file can be a map
 * service, and PROJ can fetch grids. So GDAL loses its network drivers, file systems and HTTP
 * client, which gives such files a clear error; and since the libraries under GDAL have clients of
 * their own (netCDF does), the kernel is told to refuse this process any but local sockets. */
#include "modules/gdal/module_private.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *const refusal = "fieldmark opens no network connection";

/* The drivers for services and databases that do not say so by a connection prefix. */
static const char *const remote_drivers[] = {
    "HTTP", "WMS",      "WMTS",     "WCS",      "WFS",    "OAPIF",  "OGCAPI",
    "CSW",  "DAAS",     "EEDA",     "NGW",      "STACIT", "STACTA", "PostGISRaster",
    "ODBC", "OGR_OGDI", "PLMOSAIC", "PLSCENES", NULL,
};

/* Unless sockets are refused, netCDF goes too. */
static void drop_remote_drivers(bool sockets_refused)
{
    for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
        GDALDriverH driver = GDALGetDriver(i);
        const char *name = GDALGetDriverShortName(driver);
        if (g_strv_contains(remote_drivers, name) ||
            (!sockets_refused && g_str_equal(name, "netCDF")) ||
            GDALGetMetadataItem(driver, GDAL_DMD_CONNECTION_PREFIX, NULL)) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
}

static CPLHTTPResult *refuse_fetch(G_GNUC_UNUSED const char *url,
                                   G_GNUC_UNUSED CSLConstList options,
                                   G_GNUC_UNUSED GDALProgressFunc progress,
                                   G_GNUC_UNUSED void *progress_data,
                                   G_GNUC_UNUSED CPLHTTPFetchWriteFunc write,
                                   G_GNUC_UNUSED void *write_data, G_GNUC_UNUSED void *data)
{
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup(refusal);
    return result;
}

/* False under an emulator, which has no seccomp. */
static bool refuse_sockets(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {G_N_ELEMENTS(filter), filter};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                   SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
}

void fm_gdal_go_offline(void)
{
    drop_remote_drivers(refuse_sockets());
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    /* /vsicurl/, /vsis3/ and the like open only the file of this name, which is none. */
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "");
    OSRSetPROJEnableNetwork(false);
}
