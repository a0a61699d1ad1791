/* Numbers as text, in any locale. printf would take most of a table's time. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Room for one number. Both functions return a pointer into it. */
typedef struct {
    char room[G_ASCII_DTOSTR_BUF_SIZE];
} FmNumberText;

/* units / 10^decimals, with that many decimals. */
const char *fm_number_fixed(FmNumberText *text, int64_t units, int decimals);

/* A finite number to 15 digits, less the zeros at its end. */
const char *fm_number_real(FmNumberText *text, double value);
