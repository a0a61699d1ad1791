ui_files += files('axis.c', 'svg.c', 'terminal.c')
