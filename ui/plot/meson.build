ui_files += files('axis.c', 'svg.c', 'text.c')
